"""How many units it would take to settle an open question."""

import bisect
import math

from scipy import special

from harness.stats.bootstrap import student

MOST_UNITS = 100_000
WANTED_POWER = 0.8


def power(effect: float, units: int, tail: float) -> float:
    """Of a one-sided t test at level `tail`, for an effect in standard deviations."""
    missed = special.nctdtr(units - 1, effect * math.sqrt(units), student(units - 1, tail))
    # Far in its tail the noncentral t underflows to NaN.
    return 1.0 if math.isnan(missed) else 1 - float(missed)


def units_to_settle(distance: float, reach: float, units: int, alpha: float) -> int | None:
    """The total that would probably clear a margin `distance` away, were the estimate the truth.

    `reach` is how far the present interval extends toward that margin. None means more than
    MOST_UNITS, and than ten times `units`.
    """
    spread = reach / student(units - 1, alpha / 2) * math.sqrt(units)
    effect = distance / spread if spread > 0 else 0.0
    totals = range(units + 1, max(MOST_UNITS, 10 * units) + 1)
    place = bisect.bisect_left(totals, WANTED_POWER, key=lambda n: power(effect, n, alpha / 2))
    return totals[place] if place < len(totals) else None
