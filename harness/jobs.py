"""What the runner and the measuring code agree on. Every job's key hashes this module."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

Level = str | int | float | bool


class ExperimentError(Exception):
    """An experiment cannot run. The message names the cause and the fix."""


@dataclass(frozen=True)
class Data:
    """A data set, by hub id or folder. Its content goes into the key of a job that holds it."""

    name: str
    config: str | None = None


@dataclass(frozen=True)
class Model:
    """A model, by hub id or folder. Its revision goes into the key of a job that holds it."""

    name: str
    revision: str | None = None


@dataclass(frozen=True)
class Source:
    """Where a data set or model was found, and exactly which one it is."""

    name: str
    location: str  # a path; for a data set on the hub, its id
    revision: str  # a hub commit, or "sha256:" and the hash of local content
    config: str | None = None


@dataclass(frozen=True, kw_only=True)
class Job:
    """The smallest piece of work worth keeping.

    A subclass is a frozen dataclass whose fields are all that can change its output: numbers,
    text, tuples, frozen dataclasses, `Data`, `Model` and the jobs that it depends on.
    """

    # "module:name" of a generator `(jobs, context)` that yields one `Output` per job, in order.
    function: ClassVar[str]
    # Distributions whose versions go into the key.
    libraries: ClassVar[tuple[str, ...]] = ("numpy", "torch")

    # Columns that are constant over this job's rows. The runner adds them, and skips a job whose
    # labels no check asks for. They are not in the key, so the function must not read them.
    labels: Mapping[str, Level] = field(default_factory=dict, compare=False)
    # The places of this job's units in the experiment's fixed order of seeds or texts.
    units: range | None = field(default=None, compare=False)

    def group(self) -> Hashable:
        """Pending jobs of one class with equal groups are handed to the function together."""
        return self

    def cost(self) -> float:
        """A rough count of GFLOP, from which time left is estimated."""
        return 1.0


@dataclass(frozen=True)
class Output:
    """What one job made."""

    # Column name to values, as lists or one-dimensional arrays of one length.
    rows: Mapping[str, Any] = field(default_factory=dict)
    # NumPy arrays of numbers or text, for the jobs that depend on this one.
    artefacts: Mapping[str, Any] = field(default_factory=dict)
    # Such as {"texts cut to length": [their ids]}. Reports count the distinct ids under each.
    tallies: Mapping[str, Sequence[str | int]] = field(default_factory=dict)


class Context(Protocol):
    """What a running job may ask for."""

    def source(self, wanted: Data | Model) -> Source:
        """Locate a data set or model that is among the job's fields."""

    def output(self, job: Job) -> Output:
        """The output of a job that is among the job's fields. Its rows are lists."""

    def progress(self, done: float) -> None:
        """Say what share of the work handed to this call is done. Long jobs call it often."""
