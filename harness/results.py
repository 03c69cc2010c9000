"""The contents of `results.json`. Reports are rendered from these records alone."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from harness.errors import InputError

Verdict = Literal["pass", "fail", "inconclusive", "error", "skipped"]
AuditStatus = Literal["inconsistent", "suspect", "unchecked", "consistent"]
Fidelity = Literal["same", "reduced", "stand-in"]
Interval = tuple[float | None, float | None]  # None is an open end
RESULTS_FILE = "results.json"
HISTORY_FILE = "history.jsonl"


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, ser_json_inf_nan="null")


class Region(Record):
    """Where a check expects its value. With one end it is open; with two, closed."""

    low: float | None = None
    high: float | None = None


class Points(Record):
    """One value per unit, thinned to evenly spaced ranks when there are many."""

    label: str
    values: list[float]
    x: list[float] | None = None  # the covariate, for a fit across units
    x_label: str | None = None
    total: int  # before thinning
    on_estimate_axis: bool  # whether the values are in the units of the estimate


class Part(Record):
    """One level or step of a check over levels, or the check under one set of analysis choices."""

    label: str
    verdict: Verdict | None  # on its own interval
    estimate: float | None
    interval: Interval
    confidence: float = 0.95
    units: int


class MarginRange(Record):
    """How far one margin could move, the other staying, without changing the check's verdict."""

    end: Literal["low", "high"]
    stands: Interval


class CheckResult(Record):
    """A check over levels reports the part that decides it, and lists all of them in `parts`."""

    id: str
    verdict: Verdict | None  # None for an estimate, which decides nothing
    reason: str
    description: str = ""  # what is estimated, in words
    estimate: float | None = None
    interval: Interval = (None, None)
    confidence: float = 0.95  # of `interval`: higher under early stopping or over many levels
    widened: Interval | None = None  # for the number of checks in the claim
    expected: Region | None = None
    why: str | None = None
    units: int = 0
    rows: int = 0
    missing: int = 0
    method: str = ""
    assumes_normal: bool = False
    p_value: float | None = None
    points: list[Points] = []
    parts: list[Part] = []
    needed: int | None = None  # how many of the parts must hold
    margins: list[MarginRange] = []
    variants: list[Part] = []  # they decide nothing


class Series(Record):
    """Marks of one colour in one panel. A heat map's cells are `x`, `y` and `values`."""

    panel: str | None = None
    name: str | None = None
    x: list[float] | list[str]
    y: list[float | None] | list[str]
    bands: list[Interval] | None = None
    values: list[float | None] | None = None
    labels: list[str] | None = None


class Figure(Record):
    kind: Literal["curve", "bars", "scatter", "heatmap"]
    title: str
    x_label: str
    y_label: str
    value_label: str | None = None
    series_label: str | None = None
    series: list[Series]


class Deviation(Record):
    kind: Literal["assumed", "reduced", "stand-in"]
    text: str


class Stopping(Record):
    """Where a claim with sequential looks stopped."""

    looks: list[int]  # units at each look; the last is all that were planned
    stopped_at: int


class LockStatus(Record):
    state: Literal["locked", "never locked", "changed"]
    meaning: str  # hash of the claim as it ran
    lock_id: str | None = None  # changes with each amendment
    locked_on: str | None = None
    differences: list[str] = []  # since it was locked
    amendments: list[str] = []  # changes that were locked over an earlier lock, with their dates
    recast: bool = False  # it was withdrawn, or its `by` or `central` changed


class ClaimResult(Record):
    id: str
    verdict: Verdict
    reason: str
    statement: str
    falsifier: str | None = None
    source: str | None = None
    note: str | None = None
    by: Literal["paper", "review", "re-test"] = "paper"
    central: bool = False
    fidelity: Fidelity | None = None  # None when nothing ran
    deviations: list[Deviation] = []
    checks: list[CheckResult] = []
    preconditions: list[CheckResult] = []
    estimates: list[CheckResult] = []
    figures: list[Figure] = []
    stopping: Stopping | None = None
    experiments: list[str] = []  # those that its checks and preconditions use
    lock: LockStatus | None = None


class AuditFinding(Record):
    kind: Literal["p-value", "effect", "attainable", "two-values", "repeated"]
    status: AuditStatus
    entries: list[str]  # ids of the printed numbers concerned
    text: str
    changes_decision: bool = False


class CommentRecord(Record):
    """A review's comment, as the claim file records it."""

    id: str
    text: str
    severity: Literal["major", "minor"]
    section: str | None = None
    # "claim" or "claim/check", to the verdict that would bear the comment out.
    answered_by: dict[str, Literal["pass", "fail", "either"]] = {}
    audit: list[str] = []
    correction: str | None = None
    untested: str | None = None


class ReviewRecord(Record):
    summary: str | None = None
    comments: list[CommentRecord] = []


class SourceRecord(Record):
    kind: Literal["data", "model", "table"]
    name: str
    revision: str  # a hub commit, or "sha256:" and the hash of the content


class ExperimentRecord(Record):
    name: str
    uses: str | None = None  # its registered name, function or command; None for a table
    parameters: dict[str, JsonValue] = {}  # with defaults filled in, so seeds are among them
    sources: list[SourceRecord] = []
    code: str | None = None  # hash of the source that its jobs import
    libraries: dict[str, str] = {}
    hardware: list[str] = []  # where its jobs were computed, in this run or an earlier one
    computed: int = 0
    reused: int = 0
    seconds: float = 0  # spent on its jobs, in this run or an earlier one
    rows: int = 0
    observations: str | None = None  # path inside the results folder
    observations_sha256: str | None = None
    tallies: dict[str, int] = {}
    error: str | None = None
    log: str | None = None  # the end of what a failed job printed


class Provenance(Record):
    created: str  # ISO 8601, UTC
    command: str
    only: list[str] = []  # the claims chosen, if not all
    claim_file: str  # its copy inside the results folder
    claim_file_sha256: str
    versions: dict[str, str]
    hardware: str


class PaperRecord(Record):
    title: str
    arxiv: str | None = None
    url: str | None = None
    authors: list[str] = []


class Results(Record):
    """One paper at one scale."""

    format: Literal[1] = 1
    name: str  # the claim file's stem, which also names the folder
    paper: PaperRecord
    scale: str
    claims: list[ClaimResult]
    audit: list[AuditFinding] = []
    review: ReviewRecord = Field(default_factory=ReviewRecord)
    experiments: list[ExperimentRecord]
    provenance: Provenance

    @property
    def has_errors(self) -> bool:
        failed = any(experiment.error for experiment in self.experiments)
        return failed or any(claim.verdict == "error" for claim in self.claims)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Results":
        """From a paper's results folder, or its results.json."""
        file = Path(path) / RESULTS_FILE if Path(path).is_dir() else Path(path)
        try:
            return cls.model_validate_json(file.read_bytes())
        except OSError as error:
            raise InputError(f"Cannot read it: {error.strerror}.", file) from None
        except ValidationError as error:
            first = error.errors()[0]
            problem = ": ".join(map(str, [*first["loc"][-1:], first["msg"]]))
            raise InputError(
                f"These are not results that this release reads ({problem}).", file
            ) from None


def result_files(path: Path) -> list[Path]:
    """Those of a results.json, of a paper's folder, or of a folder of such folders."""
    files = [each for each in (path, path / RESULTS_FILE) if each.is_file()]
    if not (files := files or sorted(path.glob(f"*/{RESULTS_FILE}"))):
        raise InputError(f"No {RESULTS_FILE} is here or one folder down.", path)
    return files


def holds_papers(path: Path) -> bool:
    """Whether it is a folder of papers' folders, and not one paper's results."""
    return path.is_dir() and not (path / RESULTS_FILE).exists()


class PastRun(Record):
    """One line of a paper's history.jsonl. Each part is a check, labelled "claim/check"."""

    format: Literal[1] = 1
    created: str
    scale: str
    checks: list[Part]
    locks: dict[str, str] = {}  # the `lock_id` of each locked claim
    units: dict[str, int] = {}  # of each of their checks, summed over its levels


class Difference(Record):
    """One way in which a run differs from a baseline."""

    paper: str
    subject: str  # a claim, "claim/check", an experiment, or "" for the whole paper
    text: str
    drift: bool  # whether it fails the run; the rest is context
