"""The scores of all pairs of languages at one layer."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
import torch

from harness.jobs import Context, Output
from harness.measure.similarity.jobs import LanguageScores, Scoring
from harness.measure.similarity.layout import Layout, TokenDraw
from harness.measure.similarity.scores import Score, score_pairs
from harness.measure.similarity.sentences import read_sentences


def run(jobs: Sequence[LanguageScores], context: Context) -> Iterator[Output]:
    """Each artefact but `articles` and `unknown_share` has one entry per pair."""
    (job,) = jobs
    layout = Layout.of(read_sentences(job.sentences, context).articles)
    languages = [context.output(states).artefacts for states in job.states]
    pairs = _aligned_pairs if job.states[0].alignment else _pooled_pairs
    scores = []
    for score in pairs(languages, layout, job.scoring):
        scores.append(score)
        context.progress(len(scores) / comb(len(languages), 2))
    yield Output(
        artefacts={
            **{
                name: np.array([score.in_sample[name] for score in scores])
                for name in scores[0].in_sample
            },
            "held_out": np.concatenate([score.held_out for score in scores]),
            "articles": layout.names[layout.held_out_articles],
            "unknown_share": np.concatenate([each["unknown_share"] for each in languages]),
        },
        tallies=read_sentences(job.sentences, context).tallies,
    )


def _pooled_pairs(
    languages: Sequence[Mapping[str, Any]], layout: Layout, scoring: Scoring
) -> Iterator[Score]:
    return score_pairs([torch.tensor(each["states"]) for each in languages], layout, scoring)


def _aligned_pairs(
    languages: Sequence[Mapping[str, Any]], layout: Layout, scoring: Scoring
) -> Iterator[Score]:
    """Two tokens make a row when both are aligned to the same token of the pivot."""
    draw = TokenDraw(layout, languages[0]["lengths"], scoring.seed)
    for pair in combinations(languages, 2):
        tokens, drawn = draw(pair[0]["matched"] & pair[1]["matched"])
        views = [
            torch.from_numpy(each["states"][np.searchsorted(each["matched"].nonzero()[0], tokens)])
            for each in pair
        ]
        yield from score_pairs(views, drawn, scoring)
