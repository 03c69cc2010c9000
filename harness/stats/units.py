"""From rows to one number for each unit, or for each cell of a pair or crossed design."""

from dataclasses import dataclass

import numpy as np

from harness.stats.estimands import Codes, Floats, Sample
from harness.stats.moments import FITS, Moments, ranks
from harness.stats.rounding import dust, precision, totals


@dataclass(frozen=True)
class Cells:
    codes: Codes  # ascending, with as many columns as the sample's `units`
    values: Floats
    covariate: Floats | None
    noise: float  # how far rounding can have moved a value


def cell_of_rows(sample: Sample) -> Codes:
    return _distinct(np.asarray(sample.units, dtype=np.int64))[1]


def fitted_within(sample: Sample) -> bool:
    return sample.within and sample.statistic in FITS


@np.errstate(all="ignore")
def cells_of(sample: Sample) -> Cells:
    codes, cell = _distinct(np.asarray(sample.units, dtype=np.int64))
    y = np.asarray(sample.values, dtype=np.float64)
    x = None if sample.covariate is None else np.asarray(sample.covariate, dtype=np.float64)
    if x is not None and fitted_within(sample):
        moments = moments_of(sample, cell, y, x)
        return Cells(codes, moments.of(moments.sums), None, moments.noise())
    return Cells(codes, _means(cell, y), None if x is None else _means(cell, x), dust(y))


def moments_of(sample: Sample, groups: Codes, y: Floats, x: Floats | None) -> Moments:
    """Moments of the sample's rows or cells, aware of the rounding in its rows."""
    if x is None or sample.covariate is None:
        return Moments(sample.statistic, groups, y, np.zeros_like(y), (dust(sample.values), 0.0))
    if sample.statistic == "spearman":
        y = ranks(groups, y, precision(sample.values))
        x = ranks(groups, x, precision(sample.covariate))
        return Moments("spearman", groups, y, x, (0.0, 0.0))
    return Moments(sample.statistic, groups, y, x, (dust(sample.values), dust(sample.covariate)))


def _means(cell: Codes, values: Floats) -> Floats:
    counts = np.bincount(cell)
    if len(counts) == len(values):
        return np.bincount(cell, values).astype(np.float64)
    return totals(cell, values, len(counts)) / counts


def renumbered(codes: Codes) -> tuple[Codes, Codes]:
    """The distinct codes, and each row's place among them. Small codes need no sorting."""
    if not len(codes) or codes.min() < 0 or codes.max() > 4 * len(codes):
        return np.unique(codes, return_inverse=True)
    present = np.bincount(codes) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[codes]


def _distinct(units: Codes) -> tuple[Codes, Codes]:
    if units.ndim == 1:
        return renumbered(units)
    (firsts, first), (seconds, second) = map(renumbered, units.T)
    keys, cell = renumbered(first * len(seconds) + second)
    return np.column_stack([firsts[keys // len(seconds)], seconds[keys % len(seconds)]]), cell
