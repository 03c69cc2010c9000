"""A parameter that lists levels, each of them once."""

from collections.abc import Hashable, Sequence
from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field

Item = TypeVar("Item", bound=Hashable)


def _each_once(levels: Sequence[Item]) -> Sequence[Item]:
    if len(set(levels)) < len(levels):
        raise ValueError("It repeats a level. List each once")
    return levels


EACH_ONCE = AfterValidator(_each_once)
Distinct = Annotated[tuple[Item, ...], Field(min_length=1), EACH_ONCE]
