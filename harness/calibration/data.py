"""Distributions with known truths. All that are skewed lean right, so their intervals miss low."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import stats

from harness.stats.estimands import Floats

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Data:
    name: str
    draw: Callable[[np.random.Generator, Shape], Floats]
    mean: float
    sd: float
    quantile: Callable[[float], float] | None = None
    bounds: tuple[float, float] | None = None
    limit: float = 0.05  # the share of wrong verdicts that is promised

    def noise(self, rng: np.random.Generator, shape: Shape) -> Floats:
        """Draws with mean 0 and SD 1."""
        return (self.draw(rng, shape) - self.mean) / self.sd


def _error_rates(rng: np.random.Generator, shape: Shape) -> Floats:
    """Seven seeds in ten get 3% wrong. The others collapse, and get half wrong."""
    return np.where(rng.random(shape) < 0.3, rng.normal(50, 5, shape), rng.normal(3, 0.3, shape))


NORMAL = Data("normal", lambda rng, shape: rng.normal(5, 1, shape), 5, 1, stats.norm(5).ppf)
SKEWED = Data("skewed", lambda rng, shape: rng.exponential(1, shape), 1, 1, stats.expon.ppf)
LOGNORMAL = Data(
    "lognormal",
    lambda rng, shape: rng.lognormal(0, 1, shape),
    math.exp(0.5),
    math.sqrt(math.e**2 - math.e),
    stats.lognorm(1).ppf,
    limit=0.08,
)
HEAVY = Data(
    "heavy-tailed",
    lambda rng, shape: 8 + rng.standard_t(3, shape),
    8,
    math.sqrt(3),
    stats.t(3, 8).ppf,
)
COLLAPSING = Data(
    "collapsing",
    _error_rates,
    0.3 * 50 + 0.7 * 3,
    math.sqrt(0.3 * 0.7 * 47**2 + 0.3 * 5**2 + 0.7 * 0.3**2),
    bounds=(0, 100),
)
BINARY = Data(
    "binary", lambda rng, shape: np.where(rng.random(shape) < 0.3, 1.0, 0.0), 0.3, math.sqrt(0.21)
)
