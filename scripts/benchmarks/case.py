"""One row of the benchmark."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Case:
    """The same work done two ways. Each callable returns the numbers as one array."""

    work: str
    size: str
    beside: str
    harness: Callable[[], Any]
    baseline: Callable[[], Any]
    tolerance: float  # on the largest absolute difference between the two arrays
    necessary_gflop: float | None = None  # to compare with the matrix-product peak
