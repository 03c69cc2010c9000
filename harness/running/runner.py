"""Getting every wanted job's output: from the store where it is there, else by computing it."""

import io
import math
from collections.abc import Hashable, Iterable, Iterator, Sequence

from harness.access.sources import Locator
from harness.jobs import ExperimentError, Job
from harness.running.entries import Entry, decode
from harness.running.executors import Executor
from harness.running.keys import Keys, dependencies, lineage, software
from harness.running.progress import Meter, show_progress
from harness.running.store import Store
from harness.running.tasks import Failure, Task

# Smaller tasks keep all workers busy and lose less to a fault; larger ones share more work.
_TASKS_PER_WORKER = 4


class Runner:
    def __init__(
        self, store: Store, locator: Locator, executor: Executor, title: str | None
    ) -> None:
        """Progress is shown under `title`, if there is one."""
        self.store = store
        self.locator = locator
        self.executor = executor
        self.title = title
        self.keys = Keys(locator)
        self.outcomes: dict[Job, Entry | Failure] = {}
        self.computed: set[Job] = set()

    def pending(self, jobs: Iterable[Job]) -> dict[Job, int]:
        """The jobs still to compute, dependencies included, each with the stage it can run in."""
        stages: dict[Job, int] = {}
        verified: set[Job] = set()

        def visit(job: Job, *, whole: bool) -> int:
            unknown = job not in self.outcomes or (whole and job not in verified)
            if job not in stages and unknown:
                verified.update([job] if whole else [])
                if not self._recall(job, whole=whole):
                    before = [visit(each, whole=True) for each in dependencies(job)]
                    stages[job] = 1 + max(before, default=0)
            return stages.get(job, 0)

        for job in jobs:
            visit(job, whole=False)
        return stages

    def outcome(self, job: Job) -> Entry | Failure | None:
        """What is known of a job without computing it."""
        if job not in self.outcomes:
            self._recall(job, whole=False)
        return self.outcomes.get(job)

    def _recall(self, job: Job, *, whole: bool) -> bool:
        if isinstance(self.outcomes.get(job), Failure):
            return True
        try:
            found: Entry | Failure | None = self.store.get(self.keys[job], whole=whole)
        except ExperimentError as error:
            found = Failure.of(error)
        if found is None:
            self.outcomes.pop(job, None)
        else:
            self.outcomes[job] = found
        return found is not None

    def obtain(self, jobs: Iterable[Job]) -> None:
        """Afterwards each of these jobs has an entry or a failure in `outcomes`."""
        if not (stages := self.pending(jobs)):
            return
        with show_progress(self.title, list(stages)) as meter:
            for stage in sorted(set(stages.values())):
                self._compute([job for job in stages if stages[job] == stage], meter)

    def _compute(self, jobs: Sequence[Job], meter: Meter) -> None:
        groups: dict[tuple[type, Hashable], list[Job]] = {}
        for job in jobs:
            before = [self.outcomes[each] for each in dependencies(job)]
            if failure := next((each for each in before if isinstance(each, Failure)), None):
                self.outcomes[job] = failure
                meter.finish(job)
            else:
                groups.setdefault((type(job), job.group()), []).append(job)
        tasks = [self._task(part) for part in self._split(list(groups.values()))]
        for job, made in self.executor.run(tasks, lambda task, done: meter.partly(task.jobs, done)):
            if isinstance(made, Failure):
                self.outcomes[job] = made
            else:
                self.store.put(self.keys[job], made)
                self.outcomes[job] = decode(io.BytesIO(made))
                self.computed.add(job)
            meter.finish(job)

    def _split(self, groups: Sequence[list[Job]]) -> Iterator[list[Job]]:
        workers = self.executor.workers() if groups else 1
        pieces = 1 if workers == 1 else math.ceil(_TASKS_PER_WORKER * workers / len(groups))
        for group in groups:
            size = math.ceil(len(group) / pieces)
            yield from (group[start : start + size] for start in range(0, len(group), size))

    def _task(self, jobs: Sequence[Job]) -> Task:
        sources = [each for each in lineage(jobs) if not isinstance(each, Job)]
        return Task(
            jobs,
            [self.keys[job] for job in jobs],
            software(jobs[0]),
            {each: self.locator.locate(each) for each in sources},
            {each: self.store.path(self.keys[each]) for job in jobs for each in dependencies(job)},
        )
