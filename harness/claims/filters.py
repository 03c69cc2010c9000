"""Filters on a column, and how typed text is compared with a column's levels."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from harness.experiment import Parameters
from harness.jobs import Level


def _listed(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


Names = Annotated[tuple[str, ...], BeforeValidator(_listed, json_schema_input_type=str | list[str])]


def level_text(level: Level) -> str:
    if isinstance(level, bool):
        return str(level).lower()
    if isinstance(level, float) and level.is_integer() and abs(level) < 1e16:
        return str(int(level))
    return str(level)


def readings(text: str) -> set[tuple[str, Level]]:
    """The tagged levels that a typed text can mean: itself, and a number or truth it spells."""
    meanings: set[tuple[str, Level]] = {("text", text)}
    if text.lower() in ("true", "false"):
        meanings.add(("truth", text.lower() == "true"))
    for kind in (int, float):
        try:
            return meanings | {("number", kind(text))}
        except ValueError:
            pass
    return meanings


def tagged(level: Level) -> tuple[str, Level]:
    """Python holds True equal to 1, which a filter must not."""
    if isinstance(level, str):
        return "text", level
    return ("truth" if isinstance(level, bool) else "number"), level


class Filter(Parameters):
    """Which levels of one column are kept."""

    any_of: Names | None = Field(None, alias="in", min_length=1)
    none_of: Names = Field((), alias="not")
    start: float | None = Field(None, alias="from")
    stop: float | None = Field(None, alias="to")

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not (self.any_of or self.none_of or self.is_range):
            raise ValueError("Give a level, a list of levels, `from` and `to`, or `not`")
        return self

    @property
    def is_range(self) -> bool:
        return self.start is not None or self.stop is not None

    @property
    def is_closed(self) -> bool:
        return self.start is not None and self.stop is not None

    @property
    def named(self) -> tuple[str, ...]:
        return (*(self.any_of or ()), *self.none_of)

    @cached_property
    def _readings(self) -> tuple[set[tuple[str, Level]], ...]:
        return tuple(set().union(*map(readings, t)) for t in (self.any_of or (), self.none_of))

    def _in_range(self, number: float) -> bool:
        low = -math.inf if self.start is None else self.start
        return low <= number <= (math.inf if self.stop is None else self.stop)

    def keeps(self, level: Level) -> bool:
        kept, dropped = self._readings
        if self.is_range and (isinstance(level, str) or not self._in_range(level)):
            return False
        return (not kept or tagged(level) in kept) and tagged(level) not in dropped

    def place(self, level: Level) -> float:
        """Where it is listed."""
        listed = enumerate(self.any_of or ())
        return next((place for place, text in listed if tagged(level) in readings(text)), math.inf)

    def __str__(self) -> str:
        words = [" or ".join(self.any_of)] if self.any_of else []
        words += [f"from {level_text(self.start)}"] if self.start is not None else []
        words += [f"to {level_text(self.stop)}"] if self.stop is not None else []
        words += [f"not {' or '.join(self.none_of)}"] if self.none_of else []
        return " ".join(words)


def _shorthand(given: Any) -> Any:
    if given is None:
        raise ValueError('Give a level. Write "null" in quotes for a level of that name')
    return given if isinstance(given, dict | Filter) else {"in": given}


Where = dict[
    str,
    Annotated[Filter, BeforeValidator(_shorthand, json_schema_input_type=str | list[str] | Filter)],
]


def describe(where: Mapping[str, Filter]) -> str:
    return ", ".join(f"{column} {kept}" for column, kept in where.items())
