"""Running one group of fused jobs, wherever that happens."""

import pkgutil
import time
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from harness.jobs import Data, ExperimentError, Job, Model, Output, Source
from harness.privacy import scrub
from harness.running.entries import decode_output, encode
from harness.running.hardware import describe_hardware
from harness.running.keys import software


@dataclass(frozen=True)
class Failure:
    """Why a job has no output, in words that are fit to publish."""

    message: str
    log: str = ""

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        if isinstance(error, ExperimentError):
            return cls(scrub(str(error)), scrub("".join(getattr(error, "__notes__", ()))))
        log = "".join(traceback.format_exception(error))
        return cls(scrub(f"It crashed with {type(error).__name__}: {error}"), scrub(log))


Made = bytes | Failure


@dataclass(frozen=True)
class Task:
    jobs: Sequence[Job]
    keys: Sequence[str]
    software: Mapping[str, str]  # what the keys assume of the code and libraries
    sources: Mapping[Data | Model, Source]
    dependencies: Mapping[Job, Path]


class _Context:
    def __init__(self, task: Task, progress: Callable[[float], None]) -> None:
        self.task = task
        self._report = progress
        self._read = lru_cache(maxsize=4)(decode_output)

    def source(self, wanted: Data | Model) -> Source:
        return self.task.sources[wanted]

    def output(self, job: Job) -> Output:
        return self._read(self.task.dependencies[job])

    def progress(self, done: float) -> None:
        self._report(done)


def perform(task: Task, progress: Callable[[float], None] = lambda done: None) -> Iterator[Made]:
    """One encoded entry or failure for each job, in order, as soon as it is known."""
    finished = 0
    try:
        own = software(task.jobs[0])
        if differing := [name for name in own if own[name] != task.software[name]]:
            raise ExperimentError(
                f"A worker differs from the client in: {', '.join(differing)}. Install the same"
                " versions on both."
            )
        function = pkgutil.resolve_name(task.jobs[0].function)
        started = time.perf_counter()
        outputs = function(task.jobs, _Context(task, progress))
        for job, key, output in zip(task.jobs, task.keys, outputs, strict=True):
            seconds = time.perf_counter() - started
            yield encode(
                key, output, seconds=seconds, gflop=job.cost(), hardware=describe_hardware()
            )
            finished += 1
            started = time.perf_counter()
    except Exception as error:
        yield from [Failure.of(error)] * (len(task.jobs) - finished)
