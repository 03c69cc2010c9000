"""A study's tables: users' files as they are, and experiments' rows as their jobs are run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from harness.claims.study import Origin, Study
from harness.experiment import Column, Experiment
from harness.jobs import Job
from harness.running.entries import Entry
from harness.running.runner import Runner
from harness.running.tasks import Failure
from harness.tables.table import Table
from harness.verdicts.looks import Need
from harness.verdicts.rows import LOOK_COLUMN

_ARROW_TYPES = {float: pa.float64(), int: pa.int64(), bool: pa.bool_(), str: pa.large_string()}


def declared_columns(origin: Origin) -> dict[str, Column]:
    """With the levels that job labels give, since a run may leave some of those jobs out."""
    assert isinstance(origin.parameters, Experiment)
    columns = dict(origin.parameters.columns())
    for name, column in columns.items():
        if all(name in job.labels for job in origin.jobs):
            levels = list(dict.fromkeys(job.labels[name] for job in origin.jobs))
            columns[name] = replace(column, levels=levels)
    return columns


def _units_needed(job: Job) -> int:
    return job.units.stop if job.units else 0


class JobObserver:
    def __init__(self, study: Study, user_tables: Mapping[str, Table], runner: Runner) -> None:
        self.study = study
        self.runner = runner
        self.tables = dict(user_tables)
        # For each experiment, the places of the jobs that have been asked for.
        self.asked: dict[str, set[int]] = {name: set() for name in study.origins}
        self._places: dict[Need, list[int]] = {}

    def places(self, need: Need) -> list[int]:
        if need not in self._places:
            query, look = need
            self._places[need] = [
                place
                for place, job in enumerate(self.study.origins[query.experiment].jobs)
                if (look is None or _units_needed(job) <= look) and query.wants(job.labels)
            ]
        return self._places[need]

    def ask(self, needs: Sequence[Need]) -> list[Job]:
        """Every job asked for so far."""
        for need in needs:
            self.asked[need[0].experiment].update(self.places(need))
        return [job for name in self.asked for job in self.jobs_of(name)]

    def jobs_of(self, name: str) -> list[Job]:
        return [self.study.origins[name].jobs[place] for place in sorted(self.asked[name])]

    def observe(self, needs: Sequence[Need]) -> Mapping[str, Table]:
        self.runner.obtain(self.ask(needs))
        for name in {query.experiment for query, _ in needs}:
            if self.study.origins[name].jobs:
                self.tables[name] = self._table(name)
        return self.tables

    def trouble(self, need: Need) -> str | None:
        origin = self.study.origins[need[0].experiment]
        for place in self.places(need):
            if isinstance(outcome := self.runner.outcomes[origin.jobs[place]], Failure):
                return f"The experiment {origin.name} could not run. {outcome.message}"
        return None

    def _table(self, name: str) -> Table:
        columns = declared_columns(self.study.origins[name])
        kinds = {column: _ARROW_TYPES[columns[column].type] for column in columns}
        schema = pa.schema({**kinds, LOOK_COLUMN: pa.int64()})
        parts = [schema.empty_table()]
        for job in self.jobs_of(name):
            if isinstance(entry := self.runner.outcomes[job], Entry) and entry.rows.num_rows:
                constants = {**job.labels, LOOK_COLUMN: _units_needed(job)}
                arrays = [
                    pa.repeat(constants[column], entry.rows.num_rows)
                    if column in constants
                    else entry.rows[column]
                    for column in schema.names
                ]
                parts.append(pa.table(arrays, names=schema.names).cast(schema))
        return Table(pa.concat_tables(parts).combine_chunks(), columns)
