"""Pairing the rows of two translation directions, and scoring them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch

from harness.jobs import Context, Output
from harness.measure.similarity.layout import Indices, Layout, TokenDraw
from harness.measure.similarity.scores import score_pairs
from harness.measure.similarity.sentences import read_sentences
from harness.measure.similarity.tokens import UNMATCHED
from harness.measure.translation.jobs import Comparison

Artefacts = Mapping[str, Any]


def run(jobs: Sequence[Comparison], context: Context) -> Iterator[Output]:
    (job,) = jobs
    sample = read_sentences(job.sentences, context)
    layout = Layout.of(sample.articles, fits=job.scoring.fits)
    sides = [context.output(reading).artefacts for reading in job.states]
    if job.pairing == "pooled":
        views = [_pooled(side) for side in sides]
    else:
        links = [context.output(reading).artefacts for reading in job.links]
        shared_source = len({reading.direction.source for reading in job.states}) == 1
        tokens, layout = paired_tokens(sides, links, shared_source, layout, job.scoring.seed)
        views = [side["values"][own] for side, own in zip(sides, tokens, strict=True)]
    (score,) = score_pairs([torch.from_numpy(view) for view in views], layout, job.scoring)
    fit, article = np.nonzero(~np.isnan(score.held_out))
    held_out = score.held_out[fit, article]
    yield Output(
        rows={
            "fit": fit,
            "article": layout.names[layout.held_out_articles][article].tolist(),
            "held_out": held_out,
            "distance": 1 - held_out,
            **{name: [value] * len(fit) for name, value in score.in_sample.items()},
        },
        tallies=sample.tallies,
    )


def paired_tokens(
    sides: Sequence[Artefacts],
    links: Sequence[Artefacts],
    shared_source: bool,
    layout: Layout,
    seed: int,
) -> tuple[list[Indices], Layout]:
    """Each side's tokens, row by row.

    Without links, both sides hold the same tokens. With them, two source tokens make a row when
    they are linked to the same target token or, if the source is shared, when they are the same
    token and each side's translation has a token linked to it.
    """
    linked = [_linked_sources(side, own) for side, own in zip(sides, links, strict=False)]
    if links and not shared_source:
        both = (linked[0] != UNMATCHED) & (linked[1] != UNMATCHED)
        targets, layout = TokenDraw(layout, links[0]["lengths"], seed)(both)
        return [sources[targets] for sources in linked], layout
    tokens = np.arange(len(sides[0]["values"]))
    eligible = np.isin(tokens, linked[0]) & np.isin(tokens, linked[1]) if links else None
    tokens, layout = TokenDraw(layout, sides[0]["lengths"], seed)(eligible)
    return [tokens, tokens], layout


def _linked_sources(states: Artefacts, links: Artefacts) -> Indices:
    """Links count source tokens within a sentence. These count through all sentences."""
    starts = np.repeat(_starts(states), links["lengths"])
    return np.where(links["values"] == UNMATCHED, UNMATCHED, links["values"] + starts)


def _pooled(states: Artefacts) -> Any:
    totals = np.add.reduceat(states["values"], _starts(states))
    return totals / states["lengths"][:, None].astype(np.float32)


def _starts(states: Artefacts) -> Indices:
    return np.cumsum(states["lengths"]) - states["lengths"]
