"""The embedding shift of tokens drawn evenly from rare to common."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from harness.access.corpus import TextBlock
from harness.access.sampling import content_order, stream
from harness.access.texts import Text, read_block, read_corpus
from harness.jobs import Context, ExperimentError, Output
from harness.measure.encoders.loading import load_encoder
from harness.measure.encoders.tokens import require_positions, word_pieces
from harness.measure.swaps.jobs import Commonness
from harness.measure.swaps.vocabulary import Vocabulary, embedding_shifts, vocabulary_of

TEXTS_AT_ONCE = 500


def shifts_by_commonness(jobs: Sequence[Commonness], context: Context) -> Iterator[Output]:
    shared = jobs[0]
    encoder = load_encoder(shared.model, "encoder", context)
    require_positions(encoder, shared.tokens, "tokens")
    tokenizer, seed = encoder.model.tokenizer, shared.corpus.seed
    counts = _count_tokens(tokenizer, _texts(shared, context))
    commonness = _commonness(counts)
    tokens = _spread_sample(commonness, shared)
    # The shift depends on a token's position, but not on the sentence around it.
    positions = [int(stream(seed, "position", t).integers(1, shared.tokens - 1)) for t in tokens]
    for job in jobs:
        vocabulary = vocabulary_of(encoder, job.search_position)
        if job.entries == "attested":
            attested = torch.zeros_like(vocabulary.allowed)
            attested[list(counts)] = True
            vocabulary = Vocabulary(vocabulary.vectors, attested)
        neighbours = vocabulary.neighbours(tokens, "cosine")
        replacements = [neighbours[token] for token in tokens]
        shifts = embedding_shifts(encoder, tokens, replacements, positions)
        yield Output(
            {
                "token": tokenizer.convert_ids_to_tokens(tokens),
                "count": [counts[token] for token in tokens],
                "commonness": [commonness[token] for token in tokens],
                "bin": [_bin(commonness[token], job.bins) for token in tokens],
                "position": positions,
                "neighbour": tokenizer.convert_ids_to_tokens(replacements),
                "junk_neighbour": [int(entry not in counts) for entry in replacements],
                "shift": shifts.norm(dim=1).tolist(),
            }
        )


def _texts(job: Commonness, context: Context) -> Sequence[Text]:
    if job.texts is None:
        return read_corpus(job.corpus, context)
    return read_block(TextBlock(job.corpus, 0, job.texts), context)


def _count_tokens(tokenizer: Any, texts: Sequence[Text]) -> dict[int, int]:
    counts: Counter[int] = Counter()
    for start in range(0, len(texts), TEXTS_AT_ONCE):
        for pieces in word_pieces(tokenizer, texts[start : start + TEXTS_AT_ONCE]):
            counts.update(pieces)
    special = set(tokenizer.all_special_ids)
    return {token: count for token, count in counts.items() if token not in special}


def _commonness(counts: dict[int, int]) -> dict[int, float]:
    """log(1 + count), scaled so that the rarest token has 0 and the commonest 1."""
    if len(set(counts.values())) < 2:
        raise ExperimentError("No token in these texts is commoner than another. Count more texts.")
    logs = np.log1p(list(counts.values()))
    return dict(zip(counts, ((logs - logs.min()) / np.ptp(logs)).tolist(), strict=True))


def _bin(commonness: float, bins: int) -> int:
    return min(int(commonness * bins), bins - 1)


def _spread_sample(commonness: dict[int, float], job: Commonness) -> list[int]:
    tokens = list(commonness)
    bins: list[list[int]] = [[] for _ in range(job.bins)]
    for place in content_order(map(str, tokens), job.corpus.seed):
        bins[_bin(commonness[tokens[place]], job.bins)].append(tokens[place])
    return [token for members in bins for token in members[: job.per_bin]]
