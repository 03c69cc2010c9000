"""A job's key: a hash of all that can change its output."""

import dataclasses
import hashlib
import importlib.metadata
import json
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from harness.access.sources import Locator
from harness.jobs import Data, ExperimentError, Job, Model
from harness.running.code import code_hash


def _settings(holder: Any) -> dict[str, Any]:
    return {f.name: getattr(holder, f.name) for f in dataclasses.fields(holder) if f.compare}


def inputs(job: Job) -> list[Job | Data | Model]:
    """The jobs, data sets and models among a job's fields."""

    def walk(value: Any) -> Iterator[Job | Data | Model]:
        if isinstance(value, Job | Data | Model):
            yield value
        elif isinstance(value, tuple):
            for item in value:
                yield from walk(item)
        elif dataclasses.is_dataclass(value):
            yield from walk(tuple(_settings(value).values()))

    return list(dict.fromkeys(walk(tuple(_settings(job).values()))))


def dependencies(job: Job) -> list[Job]:
    return [found for found in inputs(job) if isinstance(found, Job)]


def lineage(jobs: Iterable[Job]) -> list[Job | Data | Model]:
    """These jobs, and every job, data set and model that they rest on."""
    found: dict[Job | Data | Model, None] = {}
    waiting: list[Job | Data | Model] = list(jobs)
    while waiting:
        if (each := waiting.pop()) not in found:
            found[each] = None
            waiting += inputs(each) if isinstance(each, Job) else []
    return list(found)


def job_code(job: Job) -> str:
    return code_hash(job.function.partition(":")[0], type(job).__module__)


def libraries(job: Job) -> dict[str, str]:
    return {name.rstrip("?"): version(name) for name in job.libraries}


def software(job: Job) -> dict[str, str]:
    return {"measuring code": job_code(job), **libraries(job)}


@cache
def version(distribution: str) -> str:
    """A name that ends in ? need not be installed."""
    try:
        return importlib.metadata.version(distribution.rstrip("?"))
    except importlib.metadata.PackageNotFoundError:
        if distribution.endswith("?"):
            return "absent"
        raise ExperimentError(
            f"{distribution} is not installed. Install the `models` extra of claim-harness."
        ) from None


class Keys:
    def __init__(self, locator: Locator) -> None:
        self.locator = locator
        self._keys: dict[Job, str] = {}

    def __getitem__(self, job: Job) -> str:
        """Raises ExperimentError when a model, data set or library cannot be had."""
        if job not in self._keys:
            identity = {
                "function": job.function,
                "code": job_code(job),
                "libraries": libraries(job),
                "settings": _settings(job),
            }
            text = json.dumps(identity, sort_keys=True, default=self._identity)
            self._keys[job] = hashlib.sha256(text.encode()).hexdigest()
        return self._keys[job]

    def _identity(self, value: Any) -> Any:
        if isinstance(value, Job):
            return {"job": self[value]}
        if isinstance(value, Data | Model):
            source = self.locator.locate(value)
            return {"revision": source.revision, "config": source.config}
        if isinstance(value, range):
            return {"range": [value.start, value.stop, value.step]}
        if dataclasses.is_dataclass(value):
            return {type(value).__name__: _settings(value)}
        raise TypeError(f"A job's field cannot hold a {type(value).__name__}.")
