"""The levels that a repeated check must cover, whether or not they have rows for it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from harness.claims.queries import Query
from harness.jobs import Level
from harness.tables.numbers import MISSING
from harness.tables.table import Table
from harness.verdicts.rows import Key, Rows, select, varies_within

# Beyond this many combinations, and four times those with rows, the rows are a sparse sample.
ALWAYS_DUE = 100


def absent_keys(
    query: Query,
    table: Table,
    over: Sequence[str],
    present: Collection[Key],
    look: int | None,
    *,
    compared: bool,
) -> set[Key]:
    """Listed levels and names are due in every combination, unless one column fixes another.

    Numbers that nobody listed are not, since models differ in depth and treatments in their doses.
    A `compared` side answers for its partner's names, and not for those of a third.
    """
    # Which other jobs of a user's code have run depends on the other claims.
    rows = _kept(query, table, table.labels, look)
    due = [
        place for place, name in enumerate(over) if _is_listed(query, name) or table.is_name(name)
    ]
    keys, seen = set(present), {tuple(key[place] for place in due) for key in present}
    for place in due:
        column = over[place]
        if any(_nested(table, rows, column, name) for name in over if name != column):
            continue
        levels = {key[place] for key in present}
        if _is_listed(query, column) or not compared:
            levels.update(_levels(query, table, rows, column, look))
        rests = {key[:place] + key[place + 1 :] for key in keys}
        if len(levels) * len(rests) <= max(4 * len(present), ALWAYS_DUE):
            keys = {(*rest[:place], level, *rest[place:]) for rest in rests for level in levels}
    return {key for key in keys if tuple(key[place] for place in due) not in seen}


def _is_listed(query: Query, column: str) -> bool:
    return column in query.where and bool(query.where[column].any_of)


def _kept(query: Query, table: Table, columns: Collection[str], look: int | None) -> Rows:
    where = {name: kept for name, kept in query.where.items() if name in columns}
    return select(replace(query, where=where), table, look)


def _levels(query: Query, table: Table, rows: Rows, column: str, look: int | None) -> list[Level]:
    """A filter on a family of tasks, or on a dose, rules tasks out. One on a model does not."""
    ruling = [n for n in query.where if not table.is_name(n) or _nested(table, rows, column, n)]
    factor = table.factor(column)
    codes = np.unique(factor.codes[_kept(query, table, [*ruling, *table.labels], look)])
    levels = [factor.levels[code] for code in codes if code >= 0]
    return [level for level in levels if str(level).lower() not in MISSING]


def _nested(table: Table, rows: Rows, first: str, second: str) -> bool:
    one, other = (table.factor(name).codes[rows] + 1 for name in (first, second))
    return not (varies_within(one, other).any() and varies_within(other, one).any())
