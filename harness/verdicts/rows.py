"""Picking a query's rows from a table, and grouping rows by their levels."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from harness.claims.filters import readings
from harness.claims.queries import Query
from harness.claims.validation import (
    no_rows,
    require_columns,
    require_levels,
    require_selected,
    unpooled,
)
from harness.errors import ClaimError
from harness.jobs import Level
from harness.tables.table import Table

Rows = NDArray[np.int64]
Key = tuple[Level, ...]
# In an experiment's observations: how many units must be in view before this row is.
LOOK_COLUMN = "_look"


def select(query: Query, table: Table, look: int | None = None) -> Rows:
    if look is not None and not len(table):
        return np.empty(0, dtype=np.int64)
    require_columns(query, table.columns)
    keep = np.ones(len(table), dtype=bool)
    for column, kept in query.where.items():
        factor = table.factor(column)
        if table.has_all_levels(column) and look is None:
            require_levels(query, column, factor.levels)
        # An empty cell, code -1, is no level: only a filter that just excludes levels keeps it.
        blank = kept.any_of is None and not kept.is_range
        keep &= np.array([*map(kept.keeps, factor.levels), blank])[factor.codes]
    if look is not None:
        keep &= table.numbers(LOOK_COLUMN) <= look
    rows = np.flatnonzero(keep)
    if not len(rows) and look is None:
        raise no_rows(query)
    return rows


def require_listed(query: Query, table: Table, rows: Rows, named: Collection[str]) -> None:
    """A filter must get all that it lists. `named` is every level that the whole check names."""
    for column, kept in query.where.items():
        factor, at = table.factor(column), query.columns[column]
        if table.has_all_levels(column):
            require_levels(query, column, factor.levels)
        if len(kept.any_of or ()) > 1:
            selected = [factor.levels[code] for code in np.unique(factor.codes[rows])]
            require_selected(query, column, selected)
        numbers = set(map(_number, kept.named)) - {None}
        for level in factor.levels if numbers and table.declared is None else ():
            if isinstance(level, str) and level not in named and _number(level) in numbers:
                raise ClaimError(
                    f"'{column}' also holds '{level}', the same number spelt another way. List both"
                    " spellings, or set one aside with `{in: ..., not: ...}`.",
                    at,
                )


def _number(text: str) -> Level | None:
    """Ids such as 695e0514 overflow, and are not spellings of one number."""
    number = next((level for kind, level in readings(text) if kind == "number"), None)
    return None if isinstance(number, float) and math.isinf(number) else number


def codes_of(query: Query, table: Table, column: str, rows: Rows) -> Rows:
    codes = table.factor(column).codes[rows]
    if len(blank := rows[codes < 0]):
        raise ClaimError(
            f"'{column}' is empty in {len(blank)} of the selected rows of '{query.experiment}',"
            f" first in data row {blank[0] + 1}. Fill it in, or filter those rows out.",
            query.columns[column],
        )
    return codes


def combined(columns: Sequence[Rows], length: int) -> Rows:
    """One code for each combination of codes, smaller than a few times `length`."""
    joint, size = np.zeros(length, dtype=np.int64), 1
    for codes in columns:
        count = int(codes.max(initial=0)) + 1
        joint, size = joint * count + codes, size * count
        if size > 4 * length:
            joint, size = np.unique(joint, return_inverse=True)[1], length
    return joint


def varies_within(groups: Rows, values: NDArray[np.generic]) -> NDArray[np.bool_]:
    """For each row, whether it differs from one fixed row of its group."""
    fixed = np.empty(int(groups.max(initial=0)) + 1, dtype=values.dtype)
    fixed[groups] = values
    return np.asarray(fixed[groups] != values)


def require_pooled(query: Query, table: Table, rows: Rows, units: Rows) -> None:
    for column in table.conditions:
        if column not in query.columns:
            factor = table.factor(column)
            codes = factor.codes[rows]
            if (differs := varies_within(units, codes)).any():
                inside = np.unique(codes[units == units[differs.argmax()]])
                raise unpooled(query, column, ([*factor.levels, "empty"][c] for c in inside))


def grouped(query: Query, table: Table, columns: Sequence[str], rows: Rows) -> dict[Key, Rows]:
    """Rows by their levels: in the order that a filter lists them, or else ascending."""
    if not columns or not len(rows):
        return {(): rows} if not columns else {}
    codes = [codes_of(query, table, column, rows) for column in columns]
    joint = combined(codes, len(rows))
    order = np.argsort(joint, kind="stable")
    levels = [table.factor(column).levels for column in columns]
    groups = {
        tuple(names[code[members[0]]] for names, code in zip(levels, codes, strict=True)): rows[
            members
        ]
        for members in np.split(order, np.flatnonzero(np.diff(joint[order])) + 1)
    }
    return {key: groups[key] for key in sorted(groups, key=lambda key: rank(query, columns, key))}


def rank(query: Query, columns: Sequence[str], key: Key) -> list[tuple[float, bool, Level]]:
    return [
        (
            query.where[name].place(level) if name in query.where else math.inf,
            isinstance(level, str),
            level,
        )
        for name, level in zip(columns, key, strict=True)
    ]
