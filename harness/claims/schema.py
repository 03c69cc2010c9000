"""The format of a claim file."""

from collections.abc import Iterable
from typing import Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, field_validator, model_validator

from harness.claims.checks import SCALES, Check, Estimate, Id, Scale, Scales, given
from harness.claims.filters import Names, Where
from harness.claims.printed import AuditEntry
from harness.claims.review import Review
from harness.experiment import Parameters

FORMAT = 1


class Paper(Parameters):
    title: str
    arxiv: str | None = None
    url: str | None = None
    authors: Names = ()


class ExperimentEntry(Parameters):
    uses: str | None = Field(None, min_length=1)
    table: str | None = Field(None, min_length=1)
    python: str | None = Field(None, min_length=1)
    command: tuple[str, ...] | None = Field(None, min_length=1)
    parameters: dict[str, Any] = Field(default_factory=dict, alias="with")
    inputs: Names = ()
    timeout: PositiveFloat | None = None

    @field_validator("command", mode="before")
    @classmethod
    def _no_shell(cls, command: Any) -> Any:
        if isinstance(command, str):
            raise ValueError("A command runs without a shell. List its words: [python, train.py]")
        return command

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if len(given(self, "uses", "table", "python", "command")) != 1:
            raise ValueError("Give exactly one of `uses`, `table`, `python` and `command`")
        if (self.inputs or self.timeout) and not self.runs_own_code:
            raise ValueError("`inputs` and `timeout` go with `python` or `command`")
        return self

    @property
    def runs_own_code(self) -> bool:
        return bool(self.python or self.command)


class Departure(Parameters):
    """How some experiments depart from the paper."""

    experiments: Names | None = None
    assumed: str | None = None
    reduced: str | None = None
    stand_in: str | None = None

    @property
    def kinds(self) -> list[str]:
        return given(self, "assumed", "reduced", "stand_in")


class Change(Departure):
    parameters: dict[str, Any] = Field(default_factory=dict, alias="with")


class Plot(Parameters):
    kind: Literal["curve", "bars", "scatter", "heatmap"]
    title: str
    experiment: str | None = None
    where: Where = Field(default_factory=dict)
    pool: Names = ()
    x: str
    y: str
    value: str | None = None
    by: str | None = None
    panels: str | None = None
    label: str | None = None
    unit: str | None = None
    top: int | None = Field(None, ge=1)
    scales: Scales = SCALES

    @model_validator(mode="after")
    def _keys_fit_kind(self) -> Self:
        if self.kind == "heatmap" and self.value is None:
            raise ValueError("A heatmap needs `value`")
        kinds_of = {
            "value": ("heatmap",),
            "by": ("curve", "bars", "scatter"),
            "label": ("scatter",),
            "top": ("bars",),
        }
        for key in given(self, *kinds_of):
            if self.kind not in kinds_of[key]:
                raise ValueError(f"A plot of kind {self.kind} takes no `{key}`")
        return self


def _distinct(kind: str, ids: Iterable[str]) -> None:
    seen = set()
    for name in ids:
        if name in seen:
            raise ValueError(f"Two {kind} have the id '{name}'. Rename one")
        seen.add(name)


class Claim(Parameters):
    id: Id
    statement: str
    falsifier: str | None = None
    source: str | None = None
    by: Literal["paper", "review", "re-test"] = "paper"
    central: bool = False
    note: str | None = None
    untested: str | None = None
    scales: Scales = SCALES
    looks: tuple[PositiveInt, ...] = Field((), max_length=20)
    preconditions: tuple[Check, ...] = ()
    checks: tuple[Check, ...] = ()
    estimates: tuple[Estimate, ...] = ()
    plots: tuple[Plot, ...] = ()

    @model_validator(mode="after")
    def _testable(self) -> Self:
        if self.checks and not self.falsifier:
            raise ValueError("Add a `falsifier`: the result that would refute this claim")
        if self.checks and self.untested:
            raise ValueError("A claim with `checks` is not `untested`. Keep one")
        if any(precondition.vary for precondition in self.preconditions):
            raise ValueError("`vary` goes with checks, not preconditions")
        if list(self.looks) != sorted(set(self.looks)):
            raise ValueError("`looks` are numbers of units, in rising order")
        for scale in SCALES:
            _distinct("checks", (check.id for check in self.everything if scale in check.scales))
        return self

    @property
    def everything(self) -> tuple[Estimate, ...]:
        return (*self.preconditions, *self.checks, *self.estimates)


class ClaimFile(Parameters):
    format: int
    paper: Paper
    experiments: dict[Id, ExperimentEntry] = Field(default_factory=dict)
    scales: dict[Scale, tuple[Change, ...]] = Field(default_factory=dict)
    deviations: tuple[Departure, ...] = ()
    claims: tuple[Claim, ...] = ()
    audit: tuple[AuditEntry, ...] = Field((), max_length=2000)
    review: Review = Field(default_factory=Review)

    @field_validator("format")
    @classmethod
    def _readable(cls, number: int) -> int:
        if number != FORMAT:
            raise ValueError(f"This release reads format {FORMAT}, not {number}")
        return number

    @field_validator("claims", "audit")
    @classmethod
    def _distinct_ids(cls, entries: tuple[Any, ...]) -> tuple[Any, ...]:
        _distinct("entries", (entry.id for entry in entries))
        return entries

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not (self.claims or self.audit):
            raise ValueError("The key `claims` is missing or empty")
        return self
