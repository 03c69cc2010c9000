"""One row of the benchmark."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

Work = Callable[[], Any]  # returns its numbers as one array, perhaps in a `Noted`


@dataclass(frozen=True)
class Noted:
    """Numbers, with a remark for the table."""

    numbers: Any
    note: str


@dataclass(frozen=True)
class Net:
    """Work whose set-up is timed on its own and taken off."""

    whole: Work
    set_up: Work


Side = Callable[[], Work | Net]  # prepares the work, untimed


@dataclass(frozen=True)
class Case:
    """Work done by the harness, and by each of the named baselines."""

    work: str
    size: str
    harness: Side
    baselines: Mapping[str, Side] = field(default_factory=dict)
    tolerance: float = 0  # on the largest absolute difference between two sides' arrays
    necessary_gflop: Callable[[], float] | None = None  # to compare with the matrix-product peak
    repeats: bool = False  # only where a second call reuses nothing from the first
    part_of: str = ""  # the size of a total that this row counts towards
