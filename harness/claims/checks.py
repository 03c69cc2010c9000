"""The format of a check: which rows, which statistic, which comparison, which region."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from harness.claims.filters import Names, Where
from harness.claims.metrics import Measure
from harness.experiment import Parameters

Scale = Literal["quick", "standard", "paper"]
SCALES: tuple[Scale, ...] = ("quick", "standard", "paper")
Scales = Annotated[tuple[Scale, ...], Field(min_length=1)]
Id = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=120)]
Choice = Literal[
    "where",
    "measure",
    "unit",
    "method",
    "missing",
    "paired",
    "statistic",
    "quantile",
    "ranks",
    "fit",
    "log",
    "bounds",
    "experiment",
]
FITS = ("slope", "intercept", "r_squared", "correlation")


def given(group: Parameters, *keys: str) -> list[str]:
    return [key for key in keys if getattr(group, key) is not None]


def at_most_one(group: Parameters, *keys: str) -> None:
    if len(found := given(group, *keys)) > 1:
        raise ValueError(f"`{found[0]}` and `{found[1]}` exclude each other. Keep one")


class Expect(Parameters):
    above: float | None = None
    below: float | None = None
    between: tuple[float, float] | None = None

    @model_validator(mode="after")
    def _one_region(self) -> Self:
        if len(given(self, "above", "below", "between")) != 1:
            raise ValueError("Give exactly one of `above`, `below` and `between: [low, high]`")
        if self.between and self.between[0] > self.between[1]:
            raise ValueError("`between` takes its lower end first")
        return self


class Units(Parameters):
    columns: Names | None = Field(None, min_length=1)
    pair: tuple[str, str] | None = None
    crossed: tuple[str, str] | None = None

    @model_validator(mode="after")
    def _one_design(self) -> Self:
        if len(given(self, "columns", "pair", "crossed")) != 1:
            raise ValueError("Give a column, a list of columns, `pair` or `crossed`")
        if len(set(self.names)) < len(self.names):
            raise ValueError("Name each column of a unit once")
        return self

    @property
    def design(self) -> Literal["simple", "pair", "crossed"]:
        return "pair" if self.pair else "crossed" if self.crossed else "simple"

    @property
    def names(self) -> tuple[str, ...]:
        return self.pair or self.crossed or self.columns or ()


def _unit_shorthand(unit: Any) -> Any:
    return unit if isinstance(unit, dict | Units) else {"columns": unit}


Unit = Annotated[
    Units, BeforeValidator(_unit_shorthand, json_schema_input_type=str | list[str] | Units)
]


class Printed(Parameters):
    value: float
    sd: float | None = Field(None, ge=0)
    n: int | None = Field(None, ge=2)

    @model_validator(mode="after")
    def _whole_sample(self) -> Self:
        if len(given(self, "sd", "n")) == 1:
            raise ValueError("Give `sd` and `n` together, or neither")
        return self


def _sides_shorthand(comparison: Any) -> Any:
    """`{model: [A, B]}` stands for two sides that each filter on `model`."""
    if isinstance(comparison, list | tuple) and not any(isinstance(s, str) for s in comparison):
        return comparison
    pairs = comparison.values() if isinstance(comparison, dict) else ()
    if not pairs or any(not isinstance(pair, list) or len(pair) != 2 for pair in pairs):
        raise ValueError("Name a column and its two levels, such as {model: [first, second]}")
    return [{"where": {name: pair[side] for name, pair in comparison.items()}} for side in (0, 1)]


Sides = Annotated[
    tuple["Side", "Side"], BeforeValidator(_sides_shorthand, json_schema_input_type=Any)
]


class Side(Parameters):
    """Rows to measure, or a comparison of two further sides. What it omits, it inherits."""

    experiment: str | None = None
    where: Where = Field(default_factory=dict)
    measure: Measure | None = None
    pool: Names = ()
    difference: Sides | None = None
    ratio: Sides | None = None
    paired: bool | None = None

    @model_validator(mode="after")
    def _one_comparison(self) -> Self:
        at_most_one(self, "difference", "ratio")
        return self


class Estimate(Side):
    """A quantity to put an interval on."""

    id: Id
    unit: Unit
    statistic: Literal["mean", "sd", "median", "sum"] | None = None
    quantile: float | None = Field(None, gt=0, lt=1)
    slope: str | None = None
    intercept: str | None = None
    r_squared: str | None = None
    correlation: str | None = None
    ranks: bool = False
    fit: Literal["within", "across"] | None = None
    printed: Printed | None = None
    each: Names = ()
    steps: str | None = None
    method: Literal["default", "t"] = "default"
    bounds: tuple[float | None, float | None] | None = None
    exact: bool = False
    missing: Literal["drop"] | float | None = None
    log: Names = ()
    why: str | None = None
    scales: Scales = SCALES

    @model_validator(mode="after")
    def _sound(self) -> Self:
        at_most_one(self, "statistic", "quantile", *FITS)
        sampled = self.printed is not None and self.printed.n is not None
        is_mean = self.statistic in (None, "mean") and not given(self, "quantile", *FITS)
        low, high = self.bounds or (None, None)
        problems = {
            "`ranks` goes with `correlation`": self.ranks and not self.correlation,
            "`fit` goes with a line or a correlation": self.fit and not self.covariate,
            "A sum has no interval. Add `exact: true`": self.statistic == "sum" and not self.exact,
            "`exact` needs no `method`": self.exact and self.method != "default",
            "A printed `sd` and `n` describe a mean": sampled and not is_mean,
            "A printed sample is uncertain, so it cannot be `exact`": sampled and self.exact,
            "`steps` and `each` must name different columns": self.steps in self.each,
            "`bounds` takes its lower end first": low is not None
            and high is not None
            and low >= high,
            "`paired` goes with `difference`, `ratio` or `steps`": self.paired is not None
            and not given(self, "difference", "ratio", "steps"),
        }
        for message, found in problems.items():
            if found:
                raise ValueError(message)
        return self

    @property
    def covariate(self) -> str | None:
        return self.slope or self.intercept or self.r_squared or self.correlation

    @property
    def repeats_over(self) -> tuple[str, ...]:
        return (*self.each, self.steps) if self.steps else self.each


class Check(Estimate):
    """A quantity, and where the claim says that it lies."""

    expect: Expect
    holds: Literal["all", "any", "most"] | Annotated[int, Field(ge=1)] = "all"
    # Other analysis choices: a key of the check, to the values to try in its place.
    vary: dict[Choice, Annotated[tuple[Any, ...], Field(min_length=1)]] = Field(
        default_factory=dict
    )

    @field_validator("expect", mode="before")
    @classmethod
    def _a_region(cls, expect: Any) -> Any:
        if isinstance(expect, str):
            raise ValueError("Give a region: {above: x}, {below: x} or {between: [low, high]}")
        return expect

    @model_validator(mode="after")
    def _has_levels(self) -> Self:
        if self.holds != "all" and not self.repeats_over:
            raise ValueError("`holds` goes with `each` or `steps`")
        return self
