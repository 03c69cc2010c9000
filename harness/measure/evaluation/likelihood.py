"""How likely a language model finds each whole text, however long."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from harness.access.models import load_model
from harness.access.texts import read_block
from harness.jobs import Context, Output
from harness.measure.evaluation.jobs import Score
from harness.measure.evaluation.scoring import Span, losses, room_of, start_token, tokenise


def score(jobs: Sequence[Score], context: Context) -> Iterator[Output]:
    for job in jobs:
        texts = read_block(job.block, context)
        model = load_model(context.source(job.model), "causal")
        room, start = room_of(model, job.window), start_token(model)
        pieces = tokenise(model, [text.content for text in texts])
        spans = [list(windows([start, *ids], room, min(job.stride, room))) for ids in pieces]
        scored = iter(losses(model, [span for own in spans for span in own]))
        rows = {
            "text": [text.id for text in texts],
            "nll": [math.fsum(islice(scored, len(own))) for own in spans],
            "tokens": [len(ids) for ids in pieces],
            "words": [len(text.content.split()) for text in texts],
            "bytes": [len(text.content.encode()) for text in texts],
        }
        unknown = model.tokenizer.unk_token_id
        by_text = {text.id: ids for text, ids in zip(texts, pieces, strict=True)}
        tallies = {
            "texts read in several windows": [t for t, ids in by_text.items() if len(ids) > room],
            # One such token stands for any word, which flatters the model.
            "texts with unknown tokens": [t for t, ids in by_text.items() if unknown in ids],
        }
        yield Output(rows, tallies=tallies)


def windows(ids: Sequence[int], room: int, stride: int) -> Iterator[Span]:
    """Spans that score each token after the first once, with all the context that fits."""
    done = 1
    while done < len(ids):
        end = min(len(ids), done + (room if done == 1 else stride))
        yield Span(ids[max(0, end - room - 1) : end], end - done)
        done = end
