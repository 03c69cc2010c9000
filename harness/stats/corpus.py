"""Corpus metrics: functions of summed counts, recomputed with each unit left out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harness.stats.estimands import Codes, Floats
from harness.stats.rounding import precision, total, totals

SUMS_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Counts:
    """Row i adds `amounts[i, j]` to the sum numbered `places[i, j]`."""

    amounts: Floats
    places: Codes
    formula: Callable[[Floats], Floats]  # sums on the last axis in, the metric out
    limits: tuple[float, float]
    # What the worst and the best row that could have come up would add to each sum.
    extremes: Floats | None = None
    exponentiated: bool = False  # whether the metric is e to the power of `formula`
    discrete: bool = False  # whether rows are just right or wrong, so that a bootstrap is lumpy

    @cached_property
    def sums(self) -> Floats:
        size = int(self.places.max()) + 1 if self.extremes is None else self.extremes.shape[1]
        return totals(self.places.ravel(), self.amounts.ravel(), size)

    @cached_property
    def value(self) -> float:
        return float(self._of(self.sums))

    @property
    def noise(self) -> float:
        # The jackknife multiplies the rounding of the sums by the number of units.
        share = precision(self.amounts.ravel()) + 1e-15 * len(self.amounts)
        sizes = totals(self.places.ravel(), np.abs(self.amounts.ravel()), len(self.sums))
        size = abs(float(self.formula(sizes)))
        return share * (self.value * (1 + size) if self.exponentiated else size)

    def _of(self, sums: Floats) -> Floats:
        return np.exp(self.formula(sums)) if self.exponentiated else self.formula(sums)

    def shifts(self, units: Codes, count: int) -> Floats:
        """How the metric moves without each of `count` units, given the unit of each row."""
        order = np.argsort(units, kind="stable")
        ordered, width = units[order], len(self.sums)
        step = max(1, SUMS_AT_ONCE // width)
        found = []
        for first in range(0, count, step):
            size = min(step, count - first)
            rows = order[slice(*np.searchsorted(ordered, [first, first + size]))]
            places = (units[rows, None] - first) * width + self.places[rows]
            present, place = np.unique(places.ravel(), return_inverse=True)
            left = np.tile(self.sums, size)
            left[present] -= totals(place, self.amounts[rows].ravel(), len(present))
            found.append(self._of(left.reshape(size, width)))
        shifts = np.concatenate(found) - self.value
        if self.exponentiated:
            # The error grows with the true value, so it is taken two standard errors up.
            shifts *= np.exp(2 * np.sqrt(total(np.log1p(shifts / self.value) ** 2)))
        return np.where(np.isfinite(shifts), shifts, np.nan)

    def room(self, units: int) -> tuple[float, float]:
        """How far down and up the pseudo-value of a unit that never came up could lie."""
        if self.extremes is None:
            return np.inf, np.inf
        worst, best = self._of(self.sums + self.extremes * len(self.amounts) / units)
        return (units + 1) * max(self.value - worst, 0), (units + 1) * max(best - self.value, 0)


def dense(amounts: Floats) -> tuple[Floats, Codes]:
    """Amounts and places where every row adds to every sum."""
    return amounts, np.broadcast_to(np.arange(amounts.shape[1]), amounts.shape)
