"""The levels that a repeated check must cover, whether or not they have rows for it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harness.claims.queries import Query
from harness.jobs import Level
from harness.tables.table import Table
from harness.verdicts.rows import Key, select, varies_within

MOST_DUE = 20_000  # past this, the rows are a sparse sample of all combinations


def due_keys(query: Query, table: Table, over: Sequence[str], present: set[Key]) -> set[Key]:
    """Listed levels and names are due in every combination, unless one column fixes another.

    Numbers that nobody listed are not, since models differ in depth and treatments in their doses.
    """
    for place, column in enumerate(over):
        listed = column in query.where and query.where[column].any_of
        others = (name for name in over if name != column)
        if (listed or table.is_text(column)) and not any(_nested(table, column, n) for n in others):
            levels, rests = (
                _levels(query, table, column),
                {k[:place] + k[place + 1 :] for k in present},
            )
            if len(levels) * len(rests) <= MOST_DUE:
                present = {(*r[:place], level, *r[place:]) for r in rests for level in levels}
    return present


def _levels(query: Query, table: Table, column: str) -> list[Level]:
    """A filter on a family of tasks rules tasks out. One on a model does not."""
    where = {name: kept for name, kept in query.where.items() if _nested(table, column, name)}
    factor = table.factor(column)
    codes = np.unique(factor.codes[select(replace(query, where=where), table)])
    return [factor.levels[code] for code in codes if code >= 0]


def _nested(table: Table, first: str, second: str) -> bool:
    one, other = (table.factor(name).codes + 1 for name in (first, second))
    return not (varies_within(one, other).any() and varies_within(other, one).any())
