"""How an experiment declares its parameters, columns and jobs, without importing torch."""

import builtins
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic_core import PydanticCustomError

from harness.errors import unknown
from harness.jobs import Job, Level


@dataclass(frozen=True)
class Column:
    """One column of an experiment's rows.

    A `unit` identifies a piece of evidence. A `condition` varies within a unit, so a check must
    filter, compare or pool it. An `attribute` is fixed by the unit and the conditions. A
    `measure` is a number that was observed.
    """

    role: Literal["unit", "condition", "attribute", "measure"]
    about: str
    type: builtins.type[Level] = float
    # The values that it takes, where known before the run. Those of job labels are filled in.
    levels: Sequence[Level] | None = None
    bounds: tuple[float | None, float | None] = (None, None)


class Parameters(BaseModel):
    """A group of settings in a claim file. Scalars arrive as text and the field's type decides."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            valid = _keys(cls)
            for key in given:
                if key not in valid:
                    context = {"key": key, "message": unknown("key", key, valid)}
                    raise PydanticCustomError("unknown_key", "{message}", context)
        return given


@cache
def _keys(group: type[Parameters]) -> list[str]:
    return [field.alias or name for name, field in group.model_fields.items()]


class Experiment(Parameters):
    """A measurement. Its fields are the claim file's `with`; its docstring says what it does."""

    def columns(self) -> Mapping[str, Column]:
        raise NotImplementedError

    def jobs(self) -> Iterable[Job]:
        """The jobs whose rows make up the table. Their dependencies are found in their fields."""
        raise NotImplementedError
