"""Giving units codes that mean the same on every side of a check."""

from collections.abc import Mapping, Sequence

import numpy as np

from harness.claims.checks import Units
from harness.claims.filters import level_text
from harness.claims.queries import Query
from harness.tables.table import Table
from harness.verdicts.rows import Rows, codes_of, combined


def unit_codes(
    unit: Units, selections: Sequence[tuple[Query, Rows]], tables: Mapping[str, Table]
) -> list[Rows]:
    """For each selection: a code per row, or two columns of codes for a pair or crossed unit."""

    def shared(columns: Sequence[str]) -> list[Rows]:
        """Codes of these columns in one numbering, each over all the selections end to end."""
        factors = {
            (q.experiment, c): tables[q.experiment].factor(c)
            for q, _ in selections
            for c in columns
        }
        numbering: dict[str, int] = {}
        recode = {
            place: np.arange(len(factor.levels))
            if len(factors) == 1
            else np.array(
                [
                    numbering.setdefault(level_text(level), len(numbering))
                    for level in factor.levels
                ],
                dtype=np.int64,
            )
            for place, factor in factors.items()
        }
        return [
            np.concatenate(
                [
                    recode[query.experiment, column][
                        codes_of(query, tables[query.experiment], column, rows)
                    ]
                    for query, rows in selections
                ]
            )
            for column in columns
        ]

    columns = shared(unit.pair) if unit.pair else [shared([name])[0] for name in unit.names]
    if unit.design == "simple":
        codes = combined(columns, len(columns[0]))
    else:
        codes = np.stack(columns, axis=1)
    return np.split(codes, np.cumsum([len(rows) for _, rows in selections])[:-1])


def cells(codes: Rows) -> Rows:
    """One code per row, also where a row has two units."""
    return codes if codes.ndim == 1 else combined(list(codes.T), len(codes))


def unit_name(table: Table, columns: Sequence[str], row: int) -> str:
    factors = map(table.factor, columns)
    return "/".join(level_text(factor.levels[factor.codes[row]]) for factor in factors)
