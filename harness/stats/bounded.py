"""Intervals that rest on a measure's bounds, and so allow for outcomes that never came up."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import betaincinv, ndtri

from harness.stats.bootstrap import Part
from harness.stats.estimands import Floats

# Wilson's 95% interval errs on one side up to 16% of the time. An exact end caps that at 4%.
WILSON_CAP = 1.6
# The share of collapsing seeds that 10 units rule out at the 95% level.
COMMON_COLLAPSE = 0.3


def bounded_reach(parts: Sequence[Part], tail: float) -> Floats:
    """Gaffke's bound: a Bayesian bootstrap of each group's units and one more, on the bound.

    For outcomes of 0 or 1 it is Clopper-Pearson, and follows McNemar's and Fisher's exact tests.
    """
    return np.array([_one_way(parts, side, tail) for side in (0, 1)])


def _one_way(parts: Sequence[Part], side: int, tail: float) -> float:
    scale = max((part.room[side] for part in parts), default=0.0)
    if not 0 < scale < math.inf:
        return max(scale, 0.0)
    mean = variance = third = 0.0
    points = 0
    for part in parts:
        sign = 0 if part.is_constant else 2 * side - 1
        values = np.append(sign * part.influence, part.room[side]) / scale
        size = len(values)
        centred = values - values[-1] / size
        squares = centred * centred
        mean += values[-1] / size
        variance += squares.sum() / (size * (size + 1))
        third += 2 * (squares * centred).sum() / (size * (size + 1) * (size + 2))
        points += size
    # The Beta distribution with these three moments is exact for one group on two values.
    skew = third / variance**1.5 * (points + 2) / (2 * math.sqrt(points + 1))
    upper = (1 - skew / math.sqrt(skew * skew + 4)) / 2
    share = 1 - betaincinv(points * (1 - upper), points * upper, tail)
    stretch = np.sqrt(variance * (points + 1) / (upper * (1 - upper)))
    return scale * max(mean + (share - upper) * stretch, 0)


def wilson_reach(parts: Sequence[Part], tail: float) -> Floats:
    """Wilson's interval, or Newcombe's sum of several, where each part is one proportion."""
    z, reach = -ndtri(tail), np.zeros(2)
    for part in parts:
        if width := sum(part.room):
            share, size = min(max(part.room[0] / width, 0), 1), part.units
            centre = (share * size + z * z / 2) / (size + z * z)
            half = z * math.sqrt(share * (1 - share) * size + z * z / 4) / (size + z * z)
            reach = np.hypot(reach, width * (half + np.array([share - centre, centre - share])))
    return np.maximum(reach, bounded_reach(parts, min(WILSON_CAP * tail, 0.5)))


def with_unseen_collapse(
    ends: tuple[float, float], value: float, limits: tuple[float, float], units: int, alpha: float
) -> tuple[float, float]:
    """At a high level, a few tight units cannot rule out that many others would sit on a bound."""
    unseen = 1 - alpha ** (1 / units)  # the largest share that all of them could have missed
    if unseen <= COMMON_COLLAPSE or not np.isfinite(limits).all():
        return ends
    low, high = (value + unseen * (limit - value) for limit in limits)
    return min(ends[0], low), max(ends[1], high)
