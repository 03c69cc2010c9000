"""The jackknife: each sample becomes its value and how that moves when a unit is left out.

Every design and statistic is reduced to this one form, from which all intervals are built.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from harness.stats.estimands import Codes, Design, Floats, Sample, Statistic
from harness.stats.moments import NATURAL_BOUNDS, sums_by
from harness.stats.rounding import precision, total
from harness.stats.units import Cells, cell_of_rows, cells_of, fitted_within, moments_of


@dataclass(eq=False)
class Term:
    """One sample's statistic. A mean of fits within units counts as a mean."""

    statistic: Statistic
    value: float
    noise: float  # how far rounding can have moved the value
    bounds: tuple[float, float]  # of a cell's value
    cells: Cells
    design: Design
    quantile: float
    # Both are keyed by independent group of units.
    shifts: dict[int, Floats] = field(default_factory=dict)
    counts: dict[int, int] = field(default_factory=dict)
    # Of a corpus metric, which counts as the mean of its pseudo-values: how far one may lie.
    room: tuple[float, float] | None = None
    discrete: bool = False

    @property
    def units(self) -> int:
        return min(self.counts.values())

    @property
    def limits(self) -> tuple[float, float]:
        """What the statistic itself cannot leave."""
        return NATURAL_BOUNDS.get(self.statistic, self.bounds)

    @cached_property
    def is_proportion(self) -> bool:
        values, (low, high) = self.cells.values, self.bounds
        plain_mean = self.statistic == "mean" and self.design == "simple" and not self.room
        return plain_mean and high - low < np.inf and ((values == low) | (values == high)).all()

    @property
    def proportions(self) -> int:
        """How many it is made of. F1 has two, precision and recall."""
        return 2 if self.discrete else int(self.is_proportion)

    def influence(self, group: int, scale: Callable[[Floats], Floats] | None = None) -> Floats:
        """Centred pseudo-values, of the statistic or of `scale(statistic)`."""
        shifts = self.shifts[group]
        if scale is not None:
            shifts = scale(self.value + shifts)
        return (len(shifts) - 1) * (shifts.sum() / len(shifts) - shifts)


def terms_of(samples: Sequence[Sample], design: Design) -> list[Term]:
    all_cells = [cells_of(sample) for sample in samples]
    binary = all(((s.values == 0) | (s.values == 1)).all() for s in samples)
    terms = [
        _recomputed(sample, cells, design, groups)
        if sample.counts
        else _jackknife(sample, cells, design, groups, _bounds(sample, cells, binary))
        for sample, cells, groups in zip(
            samples, all_cells, _groups(all_cells, design), strict=True
        )
    ]
    # Units are put in the order of their data, so that their names cannot reach any sum.
    for group in {group for term in terms for group in term.shifts}:
        members = [term for term in terms if group in term.shifts]
        order = np.lexsort([term.shifts[group] for term in members])
        for term in members:
            term.shifts[group] = term.shifts[group][order]
    return terms


@dataclass(frozen=True)
class _Membership:
    """Which cells go when a unit of one group is left out: `cell[i]` goes with `unit[i]`."""

    unit: Codes
    cell: Codes
    size: int


def _groups(all_cells: list[Cells], design: Design) -> list[dict[int, _Membership]]:
    found: list[dict[int, _Membership]] = []
    if design == "simple":
        numbers: dict[bytes, int] = {}
        for cells in all_cells:
            each = np.arange(len(cells.codes))
            group = numbers.setdefault(cells.codes.tobytes(), len(numbers))
            found.append({group: _Membership(each, each, len(each))})
        return found
    every = np.concatenate([cells.codes for cells in all_cells])
    factors = [np.unique(every)] if design == "pair" else [np.unique(c) for c in every.T]
    for cells in all_cells:
        each = np.arange(len(cells.codes))
        first, second = cells.codes.T
        links = [(first, each), (second, each)]
        if design == "pair":
            other = first != second
            links = [(np.append(first, second[other]), np.append(each, each[other]))]
        found.append(
            {
                group: _Membership(np.searchsorted(names, codes), cell, len(names))
                for group, (names, (codes, cell)) in enumerate(zip(factors, links, strict=True))
            }
        )
    return found


def _bounds(sample: Sample, cells: Cells, binary: bool) -> tuple[float, float]:
    if fitted_within(sample):
        return NATURAL_BOUNDS[sample.statistic]
    low, high = sample.bounds
    if binary and (low, high) == (-np.inf, np.inf):
        return 0.0, 1.0
    return min(low, float(cells.values.min())), max(high, float(cells.values.max()))


def _recomputed(
    sample: Sample, cells: Cells, design: Design, groups: dict[int, _Membership]
) -> Term:
    counts, cell = sample.counts, cell_of_rows(sample)
    assert counts and design != "pair"
    term = Term("mean", counts.value, counts.noise, counts.limits, cells, design, sample.quantile)
    for group, member in groups.items():
        term.shifts[group] = counts.shifts(member.unit[cell], member.size)
        term.counts[group] = len(np.unique(member.unit))
    seen = np.concatenate([term.influence(group) for group in groups])
    down, up = counts.room(term.units)
    term.room = max(down, -seen.min()), max(up, seen.max())
    term.discrete = counts.discrete
    return term


def _jackknife(
    sample: Sample,
    cells: Cells,
    design: Design,
    groups: dict[int, _Membership],
    bounds: tuple[float, float],
) -> Term:
    statistic = "mean" if fitted_within(sample) else sample.statistic
    term = Term(statistic, 0.0, cells.noise, bounds, cells, design, sample.quantile)
    values, size = cells.values, len(cells.values)
    moments = None
    if statistic in NATURAL_BOUNDS:
        moments = moments_of(sample, np.zeros(size, np.int64), values, cells.covariate)
        products, whole = moments.products, moments.sums
        term.value, term.noise = float(moments.of(whole)[0]), moments.noise()
    else:
        term.value = mean = total(values) / size
        if statistic == "sum":
            term.value = total(sample.values)
            term.noise = total(np.abs(sample.values)) * precision(sample.values)
        elif statistic == "quantile":
            # A quantile's own jackknife is inconsistent; that of the share above it is not.
            term.value = float(np.quantile(values, sample.quantile))
            # A far outlier says nothing of the rounding here, but values up to 1 may leave dust.
            nearest = sample.values[cell_of_rows(sample) == np.abs(values - term.value).argmin()]
            sizes = abs(term.value), np.abs(nearest).max(), min(np.abs(sample.values).max(), 1)
            term.noise = max(sizes) * precision(sample.values)
            values = (values > term.value).astype(np.float64)
            mean = float(values.mean())
        products = np.array([np.ones(size), values - mean])
        whole = np.array([[size], [total(products[1])]])
    for group, member in groups.items():
        gone = products
        if design != "simple":
            gone = sums_by(member.unit, products[:, member.cell], member.size)
        left = whole - gone
        shifts = moments.of(left) - term.value if moments else left[1] / left[0]
        term.shifts[group] = np.where(left[0] > 0, shifts, np.nan)
        term.counts[group] = int(np.count_nonzero(gone[0]))
    return term
