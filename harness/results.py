"""The contents of `results.json`. Reports are rendered from these records alone."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

Verdict = Literal["pass", "fail", "inconclusive", "error", "skipped"]
Fidelity = Literal["same", "reduced", "stand-in"]
Interval = tuple[float | None, float | None]  # None is an open end
RESULTS_FILE = "results.json"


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
    """One level or step of a check over levels."""

    label: str
    verdict: Verdict | None  # on its own 95% interval
    estimate: float | None
    interval: Interval
    units: int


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
    p_value: float | None = None
    points: list[Points] = []
    parts: list[Part] = []
    needed: int | None = None  # how many of the parts must hold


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


class ClaimResult(Record):
    id: str
    verdict: Verdict
    reason: str
    statement: str
    falsifier: str | None = None
    source: str | None = None
    note: str | None = None
    by: Literal["paper", "review"] = "paper"
    central: bool = False
    fidelity: Fidelity | None = None  # None when nothing ran
    deviations: list[Deviation] = []
    checks: list[CheckResult] = []
    preconditions: list[CheckResult] = []
    estimates: list[CheckResult] = []
    figures: list[Figure] = []
    stopping: Stopping | None = None


class SourceRecord(Record):
    kind: Literal["data", "model", "table"]
    name: str
    revision: str  # a hub commit, or "sha256:" and the hash of the content


class ExperimentRecord(Record):
    name: str
    uses: str | None = None  # None for a table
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
    tallies: dict[str, int] = {}
    error: str | None = None


class Provenance(Record):
    created: str  # ISO 8601, UTC
    command: str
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
    experiments: list[ExperimentRecord]
    provenance: Provenance

    @classmethod
    def load(cls, folder: Path) -> "Results":
        return cls.model_validate_json((folder / RESULTS_FILE).read_bytes())
