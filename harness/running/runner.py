"""Getting every wanted job's output: from the store where it is there, else by computing it."""

import io
import sys
from collections.abc import Hashable, Iterable, Sequence

from harness.access.sources import Locator
from harness.jobs import Data, ExperimentError, Job, Model
from harness.running.entries import Entry, decode
from harness.running.keys import Keys, dependencies, inputs
from harness.running.progress import Update, show_progress
from harness.running.store import Store
from harness.running.tasks import Failure, Task, perform


class Runner:
    def __init__(self, store: Store, locator: Locator, *, title: str, visible: bool) -> None:
        self.store = store
        self.locator = locator
        self.keys = Keys(locator)
        self.title = title
        self.visible = visible
        self.outcomes: dict[Job, Entry | Failure] = {}
        self.computed: set[Job] = set()

    def pending(self, jobs: Iterable[Job]) -> dict[Job, int]:
        """The jobs still to compute, dependencies included, each with the stage it can run in."""
        stages: dict[Job, int] = {}
        verified: set[Job] = set()

        def visit(job: Job, *, needed_whole: bool) -> int:
            if job in stages:
                return stages[job]
            if job not in self.outcomes or (needed_whole and job not in verified):
                if needed_whole:
                    verified.add(job)
                if not self._recall(job, whole=needed_whole):
                    before = [visit(each, needed_whole=True) for each in dependencies(job)]
                    stages[job] = 1 + max(before, default=0)
            return stages.get(job, 0)

        for job in jobs:
            visit(job, needed_whole=False)
        return stages

    def recall_all(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            if job not in self.outcomes:
                self._recall(job, whole=False)

    def _recall(self, job: Job, *, whole: bool) -> bool:
        if isinstance(self.outcomes.get(job), Failure):
            return True
        try:
            found: Entry | Failure | None = self.store.get(self.keys[job], whole=whole)
        except ExperimentError as error:
            found = Failure(str(error))
        if found is None:
            self.outcomes.pop(job, None)
        else:
            self.outcomes[job] = found
        return found is not None

    def obtain(self, jobs: Iterable[Job]) -> None:
        """Afterwards each of these jobs has an entry or a failure in `outcomes`."""
        if not (stages := self.pending(jobs)):
            return
        groups: dict[tuple[int, type, Hashable], list[Job]] = {}
        for job in sorted(stages, key=stages.__getitem__):
            groups.setdefault((stages[job], type(job), job.group()), []).append(job)
        with show_progress(self.title, len(stages), visible=self.visible) as update:
            meter = _Meter(list(stages), update)
            for group in groups.values():
                self._compute(group, meter)

    def _compute(self, group: Sequence[Job], meter: "_Meter") -> None:
        ready = []
        for job in group:
            before = [self.outcomes[each] for each in dependencies(job)]
            if failure := next((each for each in before if isinstance(each, Failure)), None):
                self.outcomes[job] = failure
                meter.finish(job)
            else:
                ready.append(job)
        if not ready:
            return
        meter.start(ready)
        task = self._task(ready)
        for job, key, made in zip(ready, task.keys, perform(task, meter.partly), strict=True):
            if isinstance(made, Failure):
                if made.log and self.visible and made not in self.outcomes.values():
                    print(made.log, file=sys.stderr)
                self.outcomes[job] = made
            else:
                self.store.put(key, made)
                self.outcomes[job] = decode(io.BytesIO(made))
                self.computed.add(job)
            meter.finish(job)

    def _task(self, jobs: Sequence[Job]) -> Task:
        direct = [found for job in jobs for found in inputs(job)]
        return Task(
            jobs,
            [self.keys[job] for job in jobs],
            {
                each: self.locator.locate(each)
                for each in lineage(jobs)
                if not isinstance(each, Job)
            },
            {each: self.store.path(self.keys[each]) for each in direct if isinstance(each, Job)},
        )


def lineage(jobs: Iterable[Job]) -> list[Job | Data | Model]:
    """These jobs, and every job, data set and model that they rest on."""
    found: dict[Job | Data | Model, None] = {}
    waiting: list[Job | Data | Model] = list(jobs)
    while waiting:
        if (each := waiting.pop()) not in found:
            found[each] = None
            waiting += inputs(each) if isinstance(each, Job) else []
    return list(found)


class _Meter:
    """Weighs progress by cost, and counts the part done of the group that is running."""

    def __init__(self, jobs: Sequence[Job], update: Update) -> None:
        self.update = update
        self.total = sum(job.cost() for job in jobs) or 1.0
        self.finished = 0
        self.done = self.before_group = self.group_cost = self.shown = 0.0

    def start(self, group: Sequence[Job]) -> None:
        self.before_group, self.group_cost = self.done, sum(job.cost() for job in group)

    def partly(self, share: float) -> None:
        self._show(self.before_group + share * self.group_cost)

    def finish(self, job: Job) -> None:
        self.finished += 1
        self.done += job.cost()
        self._show(self.done)

    def _show(self, done: float) -> None:
        self.shown = max(self.shown, done)
        self.update(self.finished, min(self.shown / self.total, 1.0))
