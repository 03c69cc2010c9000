"""Intervals that rest on a measure's bounds, and so allow for outcomes that never came up."""

import math

import numpy as np
from scipy.special import betaincinv, ndtri

from harness.stats.bootstrap import Part
from harness.stats.estimands import Floats

# Wilson's one-sided error reaches 16% near 0 and 1. An exact end caps it at this many tails.
WILSON_CAP = 1.6


def bounded_reach(part: Part, tail: float) -> Floats:
    """Gaffke's bound: a Bayesian bootstrap of the units and one more that sits on the bound.

    It is Clopper-Pearson for one proportion, and agrees with McNemar's exact test for a pair.
    """
    influence = np.zeros_like(part.influence) if part.is_constant else part.influence
    down, up = part.room
    return np.array([_upward(-influence, down, tail), _upward(influence, up, tail)])


def _upward(influence: Floats, room: float, tail: float) -> float:
    if room <= 0 or room == math.inf:
        return max(room, 0.0)
    # Two points with the same three moments turn the Dirichlet-weighted mean into a Beta variable.
    size = len(influence) + 1
    centred = np.append(influence / room, 1.0) - 1 / size
    squares = centred * centred
    variance = squares.sum() / size
    skew = (squares * centred).sum() / size / variance**1.5
    upper = (1 - skew / math.sqrt(skew * skew + 4)) / 2
    share = 1 - betaincinv(size * (1 - upper), size * upper, tail)
    return room * max(1 / size + (share - upper) * math.sqrt(variance / (upper * (1 - upper))), 0)


def wilson_reach(part: Part, tail: float) -> Floats:
    """Wilson's interval, for a part whose units all sit on one bound or the other."""
    width, size = sum(part.room), part.units
    if width == 0:
        return np.zeros(2)
    share, z = min(max(part.room[0] / width, 0), 1), -ndtri(tail)
    centre = (share * size + z * z / 2) / (size + z * z)
    half = z * math.sqrt(share * (1 - share) * size + z * z / 4) / (size + z * z)
    wilson = width * np.array([share - centre + half, centre + half - share])
    return np.maximum(wilson, bounded_reach(part, min(WILSON_CAP * tail, 0.5)))
