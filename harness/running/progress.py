"""Progress with time left: a bar on a terminal, plain lines in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Update = Callable[[int, float], None]  # jobs finished, share of the work done
_SECONDS_BETWEEN_LINES = 30


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


@contextmanager
def show_progress(title: str, jobs: int, *, visible: bool) -> Iterator[Update]:
    started = time.monotonic()

    def status(finished: int, share: float) -> str:
        elapsed = time.monotonic() - started
        left = f", about {duration(elapsed * (1 - share) / share)} left" if 0 < share < 1 else ""
        return f"{finished} of {jobs} jobs in {duration(elapsed)}{left}"

    if not visible:
        yield lambda finished, share: None
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        text = [
            TextColumn(each, markup=False)
            for each in ("{task.description}", "{task.fields[status]}")
        ]
        with Progress(text[0], BarColumn(), text[1], console=Console(stderr=True)) as bar:
            task = bar.add_task(title, total=1, status=status(0, 0))
            yield lambda finished, share: bar.update(
                task, completed=share, status=status(finished, share)
            )
    else:
        printed = started

        def update(finished: int, share: float) -> None:
            nonlocal printed
            if finished == jobs or time.monotonic() - printed > _SECONDS_BETWEEN_LINES:
                printed = time.monotonic()
                print(f"{title}: {status(finished, share)}", file=sys.stderr, flush=True)

        print(f"{title}: {jobs} jobs to compute", file=sys.stderr, flush=True)
        yield update
