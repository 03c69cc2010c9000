"""Where tasks run: in this process, or in several local ones."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from typing import Any, Protocol

from harness.jobs import Job
from harness.running.hardware import usable_cores
from harness.running.tasks import Failure, Made, Task, perform

Partly = Callable[[Task, float], None]
_THREAD_LIMITS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
_ATTEMPTS = 3
WORKER_DIED = Failure("Its worker kept dying. It may need more memory: try fewer workers.")


class Executor(Protocol):
    def workers(self) -> int: ...

    def run(self, tasks: Sequence[Task], partly: Partly) -> Iterator[tuple[Job, Made]]:
        """What each job made, in any order."""

    def close(self) -> None: ...


class Serial:
    def workers(self) -> int:
        return 1

    def run(self, tasks: Sequence[Task], partly: Partly) -> Iterator[tuple[Job, Made]]:
        for task in tasks:
            made = perform(task, lambda done, task=task: partly(task, done))  # type: ignore[misc]
            yield from zip(task.jobs, made, strict=True)

    def close(self) -> None:
        pass


def _perform_all(task: Task) -> list[Made]:
    return list(perform(task))


class Processes:
    """The cores are shared out, so that the workers' threads do not compete."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.pool: Any = None

    def workers(self) -> int:
        return self.count

    def run(self, tasks: Sequence[Task], partly: Partly) -> Iterator[tuple[Job, Made]]:
        for _ in range(_ATTEMPTS - 1):
            tasks = yield from self._attempt(tasks)
        # A death breaks the whole pool, so the last attempt keeps the guilty from the innocent.
        for task in tasks:
            if (yield from self._attempt([task])):
                yield from ((job, WORKER_DIED) for job in task.jobs)

    def _attempt(self, tasks: Sequence[Task]) -> Generator[tuple[Job, Made], None, list[Task]]:
        """Returns the tasks that a dying worker took with it."""
        from loky import get_reusable_executor

        if not tasks:
            return []
        threads = str(max(1, usable_cores() // self.count))
        self.pool = get_reusable_executor(self.count, env=dict.fromkeys(_THREAD_LIMITS, threads))
        futures, lost = {}, []
        for task in tasks:
            try:
                futures[self.pool.submit(_perform_all, task)] = task
            except BrokenExecutor:
                lost.append(task)
        for future in as_completed(futures):
            task = futures.pop(future)
            try:
                yield from zip(task.jobs, future.result(), strict=True)
            except BrokenExecutor:
                lost.append(task)
        return lost

    def close(self) -> None:
        if self.pool:
            self.pool.shutdown(kill_workers=True)
