"""From selected rows to an estimand: units matched, missing values settled, bounds checked."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from harness.claims.checks import Estimate
from harness.claims.validation import partial_overlap
from harness.errors import ClaimError, KeyPath
from harness.stats.corpus import Counts
from harness.stats.estimands import Contrast, Estimand, Floats, Printed, Sample, Statistic
from harness.tables.table import Table
from harness.verdicts.absent import Absence, Mask, absent_cells, absent_levels, absent_seeds
from harness.verdicts.counting import complete, counts_of
from harness.verdicts.parts import Compared, Selected, Selection, selections
from harness.verdicts.rows import Rows, require_pooled, varies_within
from harness.verdicts.units import cells, unit_codes, unit_name

# A float32 cosine can land this far outside its bounds.
_ROUNDING = 1e-5


class BoundsError(ClaimError):
    """A fault of the rows, which no claim file could have foreseen."""


@dataclass(frozen=True)
class Evidence:
    estimand: Estimand | None  # None when `obstacle` says why there is none
    samples: Mapping[Selection, Sample]
    rows: int
    missing: int
    obstacle: str | None = None


@dataclass(eq=False)
class _Side:
    selection: Selection
    table: Table
    group: int  # sides of different groups are independent whatever their units are called
    units: Rows


def gather(
    check: Estimate, selected: Selected, at: KeyPath, tables: Mapping[str, Table]
) -> Evidence:
    sides = _sides(check, selected, tables)
    rows = sum(len(side.units) for side in sides)
    if not rows:
        fix = "Supply them, narrow `where`, or leave such levels out with `missing: drop`"
        return Evidence(None, {}, 0, 0, f"It has no rows. {fix}.")
    if not all(len(side.units) for side in sides):
        return Evidence(None, {}, rows, 0, "One side has no rows.")
    for side in sides:
        require_pooled(side.selection.query, side.table, side.selection.rows, cells(side.units))
    absences: list[Absence] = []
    for side in sides:
        partners = [each.selection for each in sides if each.group == side.group]
        absences += absent_seeds(side.selection, partners, side.table)
    if not absences or len({side.selection.query.experiment for side in sides}) > 1:
        _require_matched(check, selected, sides)

    values = {side: _values(check, side, at) for side in sides}
    covariates = {side: _column(check, side, check.covariate) for side in sides if check.covariate}
    usable = {
        side: np.isfinite(values[side]) & np.isfinite(covariates.get(side, 0.0)) for side in sides
    }
    missing = sum(int((~ok).sum()) for ok in usable.values())
    if missing and check.missing != "drop":
        fix = "Mend them, or declare `missing: drop` or a number to stand for them"
        obstacle = f"{missing} of {rows} values are missing or infinite. {fix}."
        return Evidence(None, {}, rows, missing, obstacle)
    units = {side.selection: side.units for side in sides}
    absences += absent_levels(units, {side.selection: usable[side] for side in sides}, tables)
    for first, second in combinations(sides if check.unit.design != "simple" else (), 2):
        if first.group == second.group and first.table.declared is None:
            absences += absent_cells({s.selection: s.units for s in (first, second)}, tables)
    missing += sum(absence.count for absence in absences)
    if absences and check.missing != "drop":
        fix = "Supply those rows, narrow `where`, or leave such units out with `missing: drop`"
        return Evidence(None, {}, rows, missing, f"{absences[0].text}. {fix}.")
    for absence in absences:
        for side in (side for side in sides if side.selection in absence.spoilt):
            usable[side] &= ~absence.spoilt[side.selection]
    if isinstance(check.missing, float):
        missing = sum(_count_filled(side) for side in sides)
    elif missing and not check.unit.pair:
        usable = _drop_from_partners(sides, usable)
    if not all(ok.any() for ok in usable.values()):
        return Evidence(None, {}, rows, missing, "No unit is left once missing values are dropped.")

    within = bool(covariates) and _is_within(check, at, covariates, usable)
    groups = 1 + max(side.group for side in sides)
    samples = {
        side.selection: Sample(
            values[side][ok],
            side.units[ok] * groups + side.group,
            statistic_of(check),
            covariates[side][ok] if covariates else None,
            within,
            check.quantile or 0.5,
            _bounds(check, side, logged=side.selection.query.measure in check.log),
            _counts(check, side, ok, at),
        )
        for side, ok in usable.items()
    }
    estimand = _assemble(selected, samples)
    if check.printed:
        estimand = Contrast("difference", estimand, Printed(**check.printed.model_dump()))
    return Evidence(estimand, samples, rows, missing)


def statistic_of(check: Estimate) -> Statistic:
    if check.correlation:
        return "spearman" if check.ranks else "pearson"
    if check.covariate:
        return "slope" if check.slope else "intercept" if check.intercept else "r_squared"
    if check.quantile or check.statistic == "median":
        return "quantile"
    return check.statistic or "mean"


def _sides(check: Estimate, selected: Selected, tables: Mapping[str, Table]) -> list[_Side]:
    def turns(node: Selected, taken: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        if isinstance(node, Selection):
            yield taken
        else:
            for turn, side in enumerate((node.first, node.second)):
                yield from turns(side, (*taken, turn) if node.paired is False else taken)

    leaves, paths = list(selections(selected)), list(turns(selected, ()))
    codes = unit_codes(check.unit, [(leaf.query, leaf.rows) for leaf in leaves], tables)
    groups = list(dict.fromkeys(paths))
    return [
        _Side(leaf, tables[leaf.query.experiment], groups.index(path), units)
        for leaf, path, units in zip(leaves, paths, codes, strict=True)
    ]


def _require_matched(check: Estimate, selected: Selected, sides: Sequence[_Side]) -> None:
    # The sides of a pair design are meant to cover different pairs of the same units.
    if not isinstance(selected, Compared) or check.unit.pair:
        return
    factors = (
        [[name] for name in check.unit.names] if check.unit.crossed else [list(check.unit.names)]
    )
    apart = set()
    for first, second in combinations(sides, 2):
        if first.group != second.group:
            apart.add((first.selection, second.selection))
            continue
        for place, names in enumerate(factors):
            ours, theirs = (
                side.units.reshape(len(side.units), -1)[:, place] for side in (first, second)
            )
            alone = {first: ~np.isin(ours, theirs), second: ~np.isin(theirs, ours)}
            if alone[first].all():
                apart.add((first.selection, second.selection))
            elif alone[first].any() or alone[second].any():
                unmatched = [
                    unit_name(side.table, names, row)
                    for side, mask in alone.items()
                    for row in side.selection.rows[mask][:5000]
                ]
                raise partial_overlap(selected.at, names, list(dict.fromkeys(unmatched)))
    _require_pairable(selected, apart)


def _require_pairable(node: Selected, apart: set[tuple[Selection, Selection]]) -> None:
    if isinstance(node, Compared):
        if node.paired and apart >= set(product(selections(node.first), selections(node.second))):
            raise ClaimError("The sides share no unit, so they cannot be paired.", node.at)
        _require_pairable(node.first, apart)
        _require_pairable(node.second, apart)


def _drop_from_partners(sides: Sequence[_Side], usable: Mapping[_Side, Mask]) -> dict[_Side, Mask]:
    """A unit that one side lost altogether leaves the sides paired with it too."""
    joint = cells(np.concatenate([side.units for side in sides]))
    ends = np.cumsum([len(side.units) for side in sides])[:-1]
    units = dict(zip(sides, np.split(joint, ends), strict=True))
    lost = {side: np.setdiff1d(units[side], units[side][usable[side]]) for side in sides}
    return {
        side: usable[side]
        & ~np.isin(units[side], np.concatenate([lost[s] for s in sides if s.group == side.group]))
        for side in sides
    }


def _bounds(check: Estimate, side: _Side, *, logged: bool = False) -> tuple[float, float]:
    query = side.selection.query
    low, high = check.bounds or ((None, None) if query.metric else side.table.bounds(query.measure))
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    if not logged:
        return low, high
    return math.log(low) if low > 0 else -math.inf, math.log(high) if high > 0 else math.inf


def _counts(check: Estimate, side: _Side, usable: Mask, at: KeyPath) -> Counts | None:
    if not (metric := side.selection.query.metric):
        return None
    rows = side.selection.rows[usable]
    return counts_of(metric, side.table, rows, _bounds(check, side), (*at, "measure"))


def _measured(side: _Side) -> Floats:
    return side.table.numbers(side.selection.query.measure)[side.selection.rows]


def _count_filled(side: _Side) -> int:
    return int((~np.isfinite(_measured(side))).sum())


def _values(check: Estimate, side: _Side, at: KeyPath) -> Floats:
    if metric := side.selection.query.metric:
        # Its rows have no values of their own, so these only mark the incomplete ones.
        return np.where(complete(metric, side.table, side.selection.rows), 0.0, np.nan)
    values, measure = _measured(side), side.selection.query.measure
    values[np.isinf(values)] = np.nan
    if isinstance(check.missing, float):
        values[np.isnan(values)] = check.missing
    low, high = _bounds(check, side)
    clipped = np.clip(values, low, high)
    if (outside := np.abs(values - clipped) > _ROUNDING * np.maximum(1, np.abs(clipped))).any():
        row = side.selection.rows[outside][0] + 1
        found = f"'{measure}' is {values[outside][0]:g} in data row {row}"
        raise BoundsError(f"{found}, outside its bounds of {low:g} to {high:g}.", (*at, "bounds"))
    return _logged(check, measure, clipped)


def _column(check: Estimate, side: _Side, name: str) -> Floats:
    return _logged(check, name, side.table.numbers(name)[side.selection.rows])


def _logged(check: Estimate, name: str, values: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log(values) if name in check.log else values


def _is_within(
    check: Estimate,
    at: KeyPath,
    covariates: Mapping[_Side, Floats],
    usable: Mapping[_Side, Mask],
) -> bool:
    if check.fit:
        return check.fit == "within"
    seen: set[bool] = set()
    for side, covariate in covariates.items():
        units = cells(side.units[usable[side]])
        varying = np.bincount(units, varies_within(units, covariate[usable[side]])) > 0
        seen |= set(np.unique(varying[units]).tolist())
    if len(seen) > 1:
        raise ClaimError(
            f"'{check.covariate}' varies within some units and not others. Say `fit: within` or"
            " `fit: across`.",
            at,
        )
    return seen.pop()


def _assemble(selected: Selected, samples: Mapping[Selection, Sample]) -> Estimand:
    if isinstance(selected, Selection):
        return samples[selected]
    sides = _assemble(selected.first, samples), _assemble(selected.second, samples)
    return Contrast(selected.operation, *sides)
