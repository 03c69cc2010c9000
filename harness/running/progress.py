"""Progress with time left: a bar on a terminal, plain lines in a log."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from harness.jobs import Job

_SECONDS_BETWEEN_LINES = 30


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class Meter:
    """Weighs progress by cost, and counts the part done of the group that is running."""

    def __init__(self, jobs: Sequence[Job], show: Callable[["Meter"], None]) -> None:
        self.left = {job: job.cost() for job in jobs}
        self.jobs, self.total = len(jobs), sum(self.left.values()) or 1.0
        self.done = self.share = 0.0
        self.started = time.monotonic()
        self.show = show

    def partly(self, group: Sequence[Job], share: float) -> None:
        counted = sum(job.cost() for job in group if job not in self.left)
        self._reach(self.done - counted + share * sum(job.cost() for job in group))

    def finish(self, job: Job) -> None:
        self.done += self.left.pop(job)
        self._reach(self.done)

    def _reach(self, done: float) -> None:
        self.share = max(self.share, min(done / self.total, 1.0))
        self.show(self)

    def __str__(self) -> str:
        elapsed = time.monotonic() - self.started
        text = f"{self.jobs - len(self.left)} of {self.jobs} jobs in {duration(elapsed)}"
        if self.left and self.share:
            text += f", about {duration(elapsed * (1 - self.share) / self.share)} left"
        return text


@contextmanager
def show_progress(title: str | None, jobs: Sequence[Job]) -> Iterator[Meter]:
    if title is None:
        yield Meter(jobs, lambda meter: None)
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        name, status = (
            TextColumn(f"{{task.{field}}}", markup=False)
            for field in ("description", "fields[meter]")
        )
        with Progress(name, BarColumn(), status, console=Console(stderr=True)) as bar:
            meter = Meter(jobs, lambda meter: bar.update(task, completed=meter.share))
            task = bar.add_task(title, total=1, meter=meter)
            yield meter
    else:
        printed = time.monotonic()

        def show(meter: Meter) -> None:
            nonlocal printed
            if not meter.left or time.monotonic() - printed > _SECONDS_BETWEEN_LINES:
                printed = time.monotonic()
                print(f"{title}: {meter}", file=sys.stderr, flush=True)

        print(f"{title}: {len(jobs)} jobs to compute", file=sys.stderr, flush=True)
        yield Meter(jobs, show)
