"""One row of the benchmark."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Work = Callable[[], Any]  # returns its numbers as one array
Side = Callable[[], Work]  # prepares the work, untimed


@dataclass(frozen=True)
class Case:
    """The same work done two ways, or with no baseline, one."""

    work: str
    size: str
    harness: Side
    beside: str = ""
    baseline: Side | None = None
    tolerance: float = 0  # on the largest absolute difference between the two arrays
    necessary_gflop: Callable[[], float] | None = None  # to compare with the matrix-product peak
    repeats: bool = False  # only where a second call reuses nothing from the first
