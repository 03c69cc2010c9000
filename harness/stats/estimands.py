"""What can be estimated, and what comes back. Arrays in, intervals out."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from harness.stats.corpus import Counts

Floats = NDArray[np.float64]
Codes = NDArray[np.int64]
Statistic = Literal[
    "mean", "sum", "sd", "quantile", "slope", "intercept", "r_squared", "pearson", "spearman"
]
Design = Literal["simple", "pair", "crossed"]
Method = Literal["default", "t", "exact"]


@dataclass(frozen=True)
class Sample:
    """A statistic of finite rows.

    `units` has one code per row, or two columns of codes in a pair or crossed design. Codes are
    shared by all samples of an estimand: the same code is the same unit.
    """

    values: Floats
    units: Codes
    statistic: Statistic = "mean"
    covariate: Floats | None = None
    within: bool = False  # fit inside each unit and average, instead of across unit means
    quantile: float = 0.5
    bounds: tuple[float, float] = (-np.inf, np.inf)
    counts: "Counts | None" = None  # a corpus metric of the rows, in place of their values


@dataclass(frozen=True)
class Printed:
    """A published value. With `sd` and `n` it is the mean of an independent sample."""

    value: float
    sd: float | None = None
    n: int | None = None


@dataclass(frozen=True)
class Contrast:
    operation: Literal["difference", "ratio"]
    first: "Estimand"
    second: "Estimand"


Estimand = Sample | Printed | Contrast


@dataclass(frozen=True)
class Estimate:
    """A value with one two-sided interval for each alpha that was asked for."""

    value: float | None  # None where the statistic is undefined
    intervals: dict[float, tuple[float, float]]  # an open end is infinite, never NaN
    units: int  # in the smallest independent group
    method: str  # for a reader, such as "paired t"
    obstacle: str | None = None  # why nothing can be decided, and what would mend that
    p_value: float | None = None  # against no effect; it never decides
