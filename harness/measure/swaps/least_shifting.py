"""Which tokens move the embedding least when swapped for their nearest neighbour."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from harness.jobs import Context, Output
from harness.measure.encoders.loading import read
from harness.measure.encoders.packed import Encoder
from harness.measure.encoders.rows import Rows
from harness.measure.encoders.tokens import Tokenised, length_tallies
from harness.measure.swaps.jobs import NORMS, PickCounts, TokenShifts
from harness.measure.swaps.vocabulary import minimal_shifts, vocabulary_of

NUMBER_WORDS = {
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"),
    *("hundred", "thousand", "million", "billion"),
}
SHIFTS = [f"shift_{norm}" for norm in NORMS]
PICKED = [f"picked_{norm}" for norm in NORMS]
PICKS = [f"picks_{norm}" for norm in NORMS]


def token_shifts(jobs: Sequence[TokenShifts], context: Context) -> Iterator[Output]:
    encoder, texts = read(jobs[0], "encoder", context)
    for job in jobs:
        rows = _position_rows(encoder, texts, job)
        yield Output(rows, tallies=length_tallies(texts))


def pick_counts(jobs: Sequence[PickCounts], context: Context) -> Iterator[Output]:
    encoder, texts = read(jobs[0], "encoder", context)
    for job in jobs:
        by_token = pd.DataFrame(_position_rows(encoder, texts, job)).groupby("token")
        picks = by_token[PICKED].sum().set_axis(PICKS, axis=1)
        total = picks.sum(axis=1)
        table = picks.assign(
            occurrences=by_token.size(),
            picked=total > 0,
            place=total.rank(method="first", ascending=False).astype(int),
            pick_rate=picks["picks_l2"] / by_token.size(),
            sample=job.sample,
        ).reset_index()
        rows = {name: table[name].tolist() for name in table.columns}
        yield Output(rows, tallies=length_tallies(texts))


def _position_rows(
    encoder: Encoder, texts: Sequence[Tokenised], job: TokenShifts
) -> dict[str, np.ndarray]:
    tokenizer = encoder.model.tokenizer
    present = set(chain.from_iterable(text.content for text in texts))
    neighbours = vocabulary_of(encoder, job.search_position).neighbours(present, "cosine")
    kinds = {token: token_kind(tokenizer, token) for token in present}
    rows = Rows(
        text=str,
        position=int,
        token=str,
        neighbour=str,
        kind=str,
        punctuation_or_number=int,
        **dict.fromkeys(SHIFTS, float),
        **dict.fromkeys(PICKED, int),
    )
    for text in texts:
        if not (content := text.content):
            continue
        shifts = minimal_shifts(encoder, content, neighbours, NORMS.values())
        picked = shifts.argsort(axis=1, kind="stable").argsort(axis=1) < job.picks
        rows.add(
            text=text.id,
            position=np.arange(1, len(content) + 1),
            token=tokenizer.convert_ids_to_tokens(list(content)),
            neighbour=tokenizer.convert_ids_to_tokens([neighbours[token] for token in content]),
            kind=[kinds[token] for token in content],
            punctuation_or_number=[kinds[token] != "word" for token in content],
            **dict(zip(SHIFTS, shifts, strict=True)),
            **dict(zip(PICKED, picked, strict=True)),
        )
    return rows.columns()


def token_kind(tokenizer: Any, token: int) -> str:
    spelling = tokenizer.decode([token]).strip().lower()
    # WordPiece marks the inside of a word with ##.
    spelling = spelling.removeprefix("##") or spelling
    if spelling.isdigit() or spelling in NUMBER_WORDS:
        return "number"
    # Half of a multi-byte letter decodes to the replacement character, which is a symbol.
    marks = [unicodedata.category(c)[0] in "PS" and c != "\ufffd" for c in spelling]
    return "punctuation" if marks and all(marks) else "word"
