"""Rows that a user's data should have and has not. Like empty values, they count as missing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from harness.claims.filters import level_text
from harness.claims.queries import Query
from harness.errors import listing
from harness.stats.units import renumbered
from harness.tables.table import Table
from harness.verdicts.parts import Selection
from harness.verdicts.rows import LOOK_COLUMN, Rows, combined, varies_within
from harness.verdicts.units import cells, unit_name

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Absence:
    count: int
    text: str
    spoilt: Mapping[Selection, Mask]  # the rows of the units that it leaves incomplete


def absent_seeds(side: Selection, sides: Sequence[Selection], table: Table) -> Iterator[Absence]:
    """Runs of a user's code that gave other rows, but none that the filter keeps."""
    if "seed" not in table.labels or "seed" not in side.query.units:
        return
    conditions = [table.factor(name).codes for name in table.labels if name != "seed"]
    arms, seeds = combined(conditions, len(table)), table.factor("seed")
    runs = combined([arms, seeds.codes], len(table))
    planned = np.isin(arms, arms[side.rows]) & (table.numbers(LOOK_COLUMN) <= (side.look or np.inf))
    if kept := side.query.where.get("seed"):
        planned &= np.array(list(map(kept.keeps, seeds.levels)))[seeds.codes]
    partners = [other for other in sides if other.query.experiment == side.query.experiment]
    for other in partners:
        # Sides with no run in common divide the runs between them.
        if not np.isin(runs[other.rows], runs[side.rows]).any():
            planned &= ~np.isin(runs, runs[other.rows])
    if len(lost := np.flatnonzero(planned & ~np.isin(runs, runs[side.rows]))):
        names = [level_text(seeds.levels[code]) for code in np.unique(seeds.codes[lost])]
        spoilt = {each: np.isin(seeds.codes[each.rows], seeds.codes[lost]) for each in partners}
        text = f"The filter keeps no row from seed {listing(names)}"
        yield Absence(len(np.unique(runs[lost])), text, spoilt)


def absent_levels(
    units: Mapping[Selection, Rows],
    usable: Mapping[Selection, Mask],
    tables: Mapping[str, Table],
) -> Iterator[Absence]:
    """Units that lack a pooled level, which would compare an easy task with a hard one."""
    alike: dict[tuple[str, object], list[Selection]] = {}
    for side in units:
        for column in _averaged(side.query, tables[side.query.experiment]):
            key = side.query.where.get(column), column in side.query.pinned
            alike.setdefault((column, key), []).append(side)
    together: dict[tuple[Selection, ...], list[str]] = {}
    for (column, _), sides in alike.items():
        apart = False
        for name, table in tables.items():
            own = [side for side in sides if side.query.experiment == name]
            split = bool(own) and _split_by_level(column, own, table)
            for group in [[side] for side in own] if split else filter(None, [own]):
                yield from _incomplete(column, {side: units[side] for side in group}, usable, table)
            apart |= split
        if not apart:
            together.setdefault(tuple(sides), []).append(column)
    for group_of_sides, columns in together.items():
        yield from _one_sided(columns, {side: units[side] for side in group_of_sides}, tables)


def _averaged(query: Query, table: Table) -> list[str]:
    """A filter that keeps several levels pools them too, unless they are numbers without an end."""
    several = [
        name
        for name, kept in query.where.items()
        if (len(kept.any_of) > 1 if kept.any_of else kept.is_closed or table.is_name(name))
    ]
    others = {*query.units, *query.numeric, *query.pool}
    averaged = [*query.pool, *(name for name in several if name not in others)]
    return averaged if table.declared is None else []


def _one_sided(
    columns: Sequence[str], units: Mapping[Selection, Rows], tables: Mapping[str, Table]
) -> Iterator[Absence]:
    """A side without any row of a level that most units of another side hold."""
    if len(units) < 2:
        return
    spreads = {s: _spread(columns, s, units[s], tables[s.query.experiment]) for s in units}
    for (side, ours), (_, theirs) in permutations(spreads.items(), 2):
        lacking = {
            level: counts
            for level, counts in theirs.items()
            if level not in ours and (counts > 0).mean() > 0.5
        }
        # An outcome, such as a predicted class, leaves no side short of rows, and varies by unit.
        short = _rows_a_unit(theirs) - _rows_a_unit(ours) > _rows_a_unit(lacking) / 2
        planned = all(np.ptp(counts) == 0 for counts in theirs.values())
        if lacking and ours.keys() & theirs.keys() and (short or planned):
            text = f"One side has no rows with {' and '.join(columns)} {listing(lacking)}"
            yield Absence(0, text, {side: np.ones(len(side.rows), dtype=bool)})


def _spread(columns: Sequence[str], side: Selection, units: Rows, table: Table) -> dict[str, Rows]:
    """For each of a side's levels, its rows in each unit."""
    joint = combined([table.factor(name).codes[side.rows] + 1 for name in columns], len(side.rows))
    level = renumbered(joint)[1]
    if (counts := _tally(renumbered(cells(units))[1], level)) is None:
        return {}
    example = np.empty(counts.shape[1], dtype=np.int64)
    example[level] = side.rows
    names = [unit_name(table, columns, row) for row in example.tolist()]
    return dict(zip(names, counts.T, strict=True))


def _rows_a_unit(spread: Mapping[str, Rows]) -> float:
    return float(np.sum([*spread.values()], axis=0).mean())


def _tally(owner: Rows, level: Rows, kept: Mask | slice = slice(None)) -> Rows | None:
    """Rows by unit and level. None where most units hold few levels, as articles of sentences."""
    owners, levels = int(owner.max()) + 1, int(level.max()) + 1
    if owners * levels > 4 * len(owner):
        return None
    places = (owner * levels + level)[kept]
    return np.bincount(places, minlength=owners * levels).reshape(owners, levels)


def absent_cells(units: Mapping[Selection, Rows], tables: Mapping[str, Table]) -> Iterator[Absence]:
    """Of two sides in a pair or crossed design, which may share all their cells or none."""
    first, second = units
    if first.query.experiment == second.query.experiment and np.isin(first.rows, second.rows).any():
        return  # a part against the whole
    ours, theirs = np.split(cells(np.concatenate([*units.values()])), [len(first.rows)])
    alone = {first: ~np.isin(ours, theirs), second: ~np.isin(theirs, ours)}
    if (count := len(np.setxor1d(ours, theirs))) and not alone[first].all():
        side = first if alone[first].any() else second
        names, row = side.query.units, side.rows[alone[side]][0]
        example = f"{' and '.join(names)} {unit_name(tables[side.query.experiment], names, row)}"
        yield Absence(count, f"Some cells have rows on one side only, as {example} has", alone)


def _split_by_level(column: str, sides: Sequence[Selection], table: Table) -> bool:
    """Whether the sides are meant to hold other levels, as two families of tasks do."""
    rows = np.concatenate([side.rows for side in sides])
    levels = table.factor(column).codes[rows] + 1
    filters = [side.query.where for side in sides]
    differing = {
        n for where in filters for n in where if any(o.get(n) != where[n] for o in filters)
    }
    return any(not varies_within(levels, table.factor(n).codes[rows]).any() for n in differing)


def _incomplete(
    column: str, units: Mapping[Selection, Rows], usable: Mapping[Selection, Mask], table: Table
) -> Iterator[Absence]:
    """A level is due only where several units hold them all, most in equal numbers of rows."""
    rows = np.concatenate([side.rows for side in units])
    sizes = [len(side.rows) for side in units]
    owners = [np.repeat(np.arange(len(sizes)), sizes), cells(np.concatenate([*units.values()]))]
    _, first, owner = np.unique(combined(owners, len(rows)), return_index=True, return_inverse=True)
    level = renumbered(table.factor(column).codes[rows] + 1)[1]
    given = _tally(owner, level)
    left = _tally(owner, level, np.concatenate([usable[side] for side in units]))
    if given is None or left is None:
        return
    whole = given[given.all(1)]
    # A filter says less than `pool`: there, half the units must show the design.
    least = 2 if column in next(iter(units)).query.pool else max(2, len(given) / 2)
    if len(whole) < least:
        return
    usual = np.median(whole, axis=0)
    if (whole == usual).all(1).mean() <= 0.5:
        return
    lacking = (left == 0) & (left.sum(1, keepdims=True) < usual.sum())
    if lacking.any():
        unit, place = np.argwhere(lacking)[0]
        names = next(iter(units)).query.units
        example = f"{' and '.join(names)} {unit_name(table, names, rows[first[unit]])}"
        name = unit_name(table, [column], rows[level == place][0])
        spoilt = np.split(lacking.any(1)[owner], np.cumsum(sizes)[:-1])
        yield Absence(
            int((lacking & (given == 0)).sum()),
            f"Some units lack a pooled {column} that others have, as {example} lacks {name}",
            dict(zip(units, spoilt, strict=True)),
        )
