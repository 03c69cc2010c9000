"""Every score of a pair of representations: in-sample, shuffled and held out.

In-sample SVCCA is no mean over sentences, so it has no interval. The held-out score fits the
principal and canonical directions on some articles. Each row of the other articles then scores
the cosine between its two sets of canonical coordinates. With many directions and rows, its mean
tends to the mean canonical correlation. On noise it is 0 however few the rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from harness.access.sampling import stream
from harness.jobs import ExperimentError
from harness.measure.similarity.jobs import Scoring
from harness.measure.similarity.layout import HELD_OUT, Layout
from harness.measure.similarity.svcca import all_pairs, principal_axes, require_rows, subspace


@dataclass(frozen=True)
class Score:
    in_sample: dict[str, float | int]
    held_out: NDArray[np.float64]  # (fits, held-out articles), NaN where an article has no rows


@dataclass(frozen=True)
class Whitened:
    """One side's rows, in the coordinates that one fit's rows give."""

    fitted: Tensor
    held_out: Tensor


def score_pairs(views: Sequence[Tensor], layout: Layout, scoring: Scoring) -> Iterator[Score]:
    """The scores of each pair of views (rows, width), in the order of `itertools.combinations`."""
    sides = [whiten_fits(view, layout, scoring) for view in views]
    spaces = [
        subspace(view, variance=scoring.variance, limit=scoring.max_directions) for view in views
    ]
    rows = len(layout.articles)
    shuffle = stream(scoring.seed, "floor").permutation(rows)
    for (first, second), (svcca, cka), (floor, _) in zip(
        combinations(range(len(views)), 2),
        all_pairs(spaces),
        all_pairs(spaces, shuffle=shuffle),
        strict=True,
    ):
        in_sample = {
            "svcca": svcca,
            "floor": floor,
            "cka": cka,
            "kept_first": spaces[first].kept,
            "kept_second": spaces[second].kept,
            "rows": rows,
        }
        yield Score(in_sample, held_out_scores(sides[first], sides[second], layout))


def whiten_fits(view: Tensor, layout: Layout, scoring: Scoring) -> list[Whitened]:
    held_out = view[layout.rows_in(HELD_OUT)].double()
    if not len(held_out):
        raise ExperimentError("No held-out article has a pair of rows. Use more sentences.")
    sides = []
    for fit in range(scoring.fits):
        rows = view[layout.rows_in(fit)]
        require_rows(len(rows), scoring.directions, "directions")
        axes = principal_axes(rows, limit=scoring.directions)
        sides.append(Whitened(axes.whiten(rows), axes.whiten(held_out)))
    return sides


def held_out_scores(
    first: Sequence[Whitened], second: Sequence[Whitened], layout: Layout
) -> NDArray[np.float64]:
    scores = []
    for one, other in zip(first, second, strict=True):
        left, _, right = torch.linalg.svd(one.fitted.T @ other.fitted, full_matrices=False)
        cosines = torch.cosine_similarity(one.held_out @ left, other.held_out @ right.T)
        scores.append(layout.article_means(cosines.numpy()))
    # Rounding makes identical views score exactly 1.
    return np.round(scores, 12)
