"""The tables that a claim file names, read and tried against its checks before anything runs."""

from typing import Any

from harness.claims.checks import Check
from harness.claims.study import Asked, Study, located
from harness.claims.table_options import TableOptions
from harness.errors import ClaimError, unknown
from harness.tables.reading import SUFFIXES, read_table
from harness.tables.table import Table
from harness.verdicts.checks import View, parts_needed
from harness.verdicts.figures import figure
from harness.verdicts.parts import parts_of
from harness.verdicts.rows import select
from harness.verdicts.samples import gather


def columns_in_use(study: Study, experiment: str) -> set[str]:
    return {name for query in study.queries_of(experiment) for name in query.columns}


def read_tables(study: Study, *, required: bool = True) -> dict[str, Table]:
    """Unless `required`, a table that does not exist yet is left out."""
    tables = {}
    with located(study.document):
        for name, origin in study.origins.items():
            wanted = columns_in_use(study, name)
            if not wanted or not isinstance(origin.parameters, TableOptions):
                continue
            path = study.folder / str(origin.entry.table)
            if not path.exists():
                if not required:
                    continue
                near = [p.name for p in path.parent.glob("*") if p.suffix.lower() in SUFFIXES]
                message = unknown("table file", str(origin.entry.table), sorted(near))
                raise ClaimError(message, ("experiments", name, "table"))
            units = {unit for query in study.queries_of(name) for unit in query.units}
            tables[name] = read_table(path, wanted, origin.parameters, units)
    return tables


def rehearse(study: Study, tables: dict[str, Table]) -> None:
    """Raise what judging would raise about these tables, without computing an interval."""
    with located(study.document):
        for claim in study.claims:
            for query in claim.queries:
                if query.experiment in tables:
                    select(query, tables[query.experiment])
            variants = [variant for asked in claim.checks for variant in asked.variants.values()]
            judged: list[Asked[Any]] = [*claim.preconditions, *claim.checks, *claim.estimates]
            for asked in judged + variants:
                if all(query.experiment in tables for query in asked.queries):
                    parts = parts_of(asked.spec, asked.tree, asked.at, tables, None)
                    if isinstance(asked.spec, Check):
                        parts_needed(asked.spec, len(parts), asked.at)
                    for part in parts.values():
                        gather(asked.spec, part, asked.at, tables)
            for plot in claim.plots:
                if plot.queries[0].experiment in tables:
                    figure(plot, View(tables))
