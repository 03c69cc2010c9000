"""Short ways to write estimands."""

import numpy as np

from harness.stats.estimands import Contrast, Sample
from harness.stats.intervals import estimate

# R's sleep data.
SLEEP_A = np.array([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2])
SLEEP_B = np.array([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4])
UNBOUNDED = (-np.inf, np.inf)


def sample(values, statistic="mean", *, group=0, **options):
    """One row for each unit. Samples of one group are paired."""
    units = np.arange(len(values)) + 1_000_000 * group
    return Sample(np.asarray(values, dtype=float), units, statistic, **options)


def hits(count, size, **options):
    return sample(np.arange(size) < count, **options)


def minus(first, second):
    return Contrast("difference", first, second)


def over(first, second):
    return Contrast("ratio", first, second)


def interval(estimand, alpha=0.05, **options):
    return estimate(estimand, alphas=[alpha], **options).intervals[alpha]


def pairs(size):
    return np.column_stack(np.triu_indices(size, 1))


def grid(rows, columns):
    return np.indices((rows, columns)).reshape(2, -1).T


def collapsing(rng, size):
    return np.where(rng.random(size) < 0.3, rng.normal(50, 5, size), rng.normal(97, 0.3, size))
