"""A study's tables: users' files as they are, and experiments' rows as their jobs are run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from harness.claims.origins import Origin, units_needed
from harness.claims.study import ScaledClaim, Study
from harness.claims.validation import require_columns
from harness.errors import InputError
from harness.jobs import Job
from harness.privacy import scrub
from harness.running.entries import Entry
from harness.running.runner import Runner
from harness.running.tasks import Failure
from harness.tables.reading import tidy_table
from harness.tables.table import Table
from harness.verdicts.looks import Need, schedule
from harness.verdicts.rows import LOOK_COLUMN

_ARROW_TYPES = {float: pa.float64(), int: pa.int64(), bool: pa.bool_(), str: pa.large_string()}


class JobObserver:
    def __init__(self, study: Study, user_tables: Mapping[str, Table], runner: Runner) -> None:
        self.study = study
        self.runner = runner
        self.tables = dict(user_tables)
        self.malformed: dict[str, Failure] = {}
        self._asked: dict[str, set[Job]] = {name: set() for name in study.origins}
        self._jobs: dict[Need, list[Job]] = {}

    def jobs_for(self, need: Need) -> list[Job]:
        if need not in self._jobs:
            query, look = need
            self._jobs[need] = [
                job
                for job in self.study.origins[query.experiment].jobs_for(query)
                if look is None or units_needed(job) <= look
            ]
        return self._jobs[need]

    def jobs_of(self, name: str) -> list[Job]:
        """Those asked for so far, in the experiment's own order."""
        asked = self._asked[name]
        return [job for job in self.study.origins[name].jobs if job in asked] if asked else []

    def looks(self, claim: ScaledClaim) -> list[int]:
        needs = [(query, None) for asked in claim.checks for query in asked.queries]
        jobs = [job for need in needs if claim.spec.looks for job in self.jobs_for(need)]
        return schedule(claim.spec.looks, max(map(units_needed, jobs), default=0))

    def observe(self, needs: Sequence[Need]) -> Mapping[str, Table]:
        self._try_own_code(needs)
        for need in needs:
            self._asked[need[0].experiment].update(self.jobs_for(need))
        self.runner.obtain(job for name in self._asked for job in self.jobs_of(name))
        for name in {query.experiment for query, _ in needs}:
            if (origin := self.study.origins[name]).jobs:
                self.tables[name] = self._table(origin, self.jobs_of(name))
        return self.tables

    def trouble(self, need: Need) -> str | None:
        name = need[0].experiment
        for job in self.jobs_for(need):
            if isinstance(outcome := self.runner.outcomes[job], Failure):
                return f"The experiment '{name}' could not run. {outcome.message}"
        if self.study.origins[name].entry.runs_own_code:
            try:
                for column in need[0].numeric & set(self.tables[name].columns):
                    self.tables[name].numbers(column)
            except InputError as error:
                self.malformed[name] = Failure(scrub(f"Its rows are malformed. {error}"))
                return f"The experiment '{name}' could not run. {self.malformed[name].message}"
        return None

    def _try_own_code(self, needs: Sequence[Need]) -> None:
        """Only running a user's code shows its columns, so one seed goes ahead of the others."""
        origins = self.study.origins
        own = [need for need in needs if origins[need[0].experiment].entry.runs_own_code]
        first = {
            need[0]: [job for job in jobs if job.units == jobs[0].units]
            for need in own
            if (jobs := self.jobs_for(need))
        }
        self.runner.obtain(job for jobs in first.values() for job in jobs)
        for query, jobs in first.items():
            if all(isinstance(self.runner.outcomes[job], Entry) for job in jobs):
                require_columns(query, self._table(origins[query.experiment], jobs).columns)

    def _labelled(self, jobs: Sequence[Job]) -> Iterator[pa.Table]:
        for job in jobs:
            if isinstance(entry := self.runner.outcomes[job], Entry) and entry.rows.num_rows:
                constants = {**job.labels, LOOK_COLUMN: units_needed(job)}
                repeated = {n: pa.repeat(v, entry.rows.num_rows) for n, v in constants.items()}
                yield pa.table({n: entry.rows[n] for n in entry.rows.column_names} | repeated)

    def _table(self, origin: Origin, jobs: Sequence[Job]) -> Table:
        # With all the levels that labels give, since a run may leave some of those jobs out.
        columns = {
            name: replace(column, levels=list(origin.label_levels.get(name, ())) or column.levels)
            for name, column in origin.columns.items()
        }
        if origin.entry.runs_own_code:
            texts = [
                part.cast(pa.schema(dict.fromkeys(part.column_names, pa.large_string())))
                for part in self._labelled(jobs)
            ]
            joined = pa.concat_tables(texts, promote_options="default") if texts else pa.table({})
            return Table(tidy_table(joined), labels=tuple(columns))
        kinds = {name: _ARROW_TYPES[column.type] for name, column in columns.items()}
        schema = pa.schema({**kinds, LOOK_COLUMN: pa.int64()})
        parts = [part.select(schema.names).cast(schema) for part in self._labelled(jobs)]
        return Table(pa.concat_tables([schema.empty_table(), *parts]).combine_chunks(), columns)
