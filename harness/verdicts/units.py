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
        places = {(query.experiment, column) for query, _ in selections for column in columns}
        numbering: dict[str, int] = {}

        def recoded(query: Query, rows: Rows, column: str) -> Rows:
            table = tables[query.experiment]
            codes = codes_of(query, table, column, rows)
            if len(places) == 1:
                return codes
            used, inverse = np.unique(codes, return_inverse=True)
            names = (level_text(table.factor(column).levels[code]) for code in used)
            numbers = [numbering.setdefault(name, len(numbering)) for name in names]
            return np.array(numbers, dtype=np.int64)[inverse]

        return [
            np.concatenate([recoded(*each, column) for each in selections]) for column in columns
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
    return "/".join(
        level_text(factor.levels[code]) if (code := factor.codes[row]) >= 0 else "empty"
        for factor in factors
    )
