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


def unit_values(sample: Sample) -> tuple[Codes, Floats, Floats | None]:
    """Each unit's code, its mean or own fit (NaN if undefined), and its covariate's mean.

    The covariate is None where there is none, or where the fit within units has used it up.
    """
    cells = cells_of(sample)
    return cells.codes, cells.values, cells.covariate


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


def _distinct(units: Codes) -> tuple[Codes, Codes]:
    if units.ndim == 1:
        return np.unique(units, return_inverse=True)
    (firsts, first), (seconds, second) = (np.unique(c, return_inverse=True) for c in units.T)
    keys, cell = np.unique(first * len(seconds) + second, return_inverse=True)
    return np.column_stack([firsts[keys // len(seconds)], seconds[keys % len(seconds)]]), cell
