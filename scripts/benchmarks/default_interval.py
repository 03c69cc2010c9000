"""The default interval of a clustered mean, beside scipy.stats.bootstrap."""

from collections.abc import Iterator

import numpy as np

from harness.stats.bootstrap import RESAMPLES
from harness.stats.estimands import Sample
from harness.stats.intervals import estimate
from scripts.benchmarks.case import Case
from tests.plain.default_interval import t_and_bootstrap_t

ROWS_PER_UNIT = 10


def cases(large: bool) -> Iterator[Case]:
    count = 100_000 if large else 10_000
    rng = np.random.default_rng(0)
    units = rng.permutation(count * ROWS_PER_UNIT) % count
    values = rng.exponential(size=count)[units] + rng.normal(size=len(units))
    yield Case(
        work="Default interval",
        size=f"{len(units):,} rows in {count:,} units",
        beside=f"scipy.stats.bootstrap, {RESAMPLES:,} resamples",
        harness=lambda: np.array(estimate(Sample(values, units)).intervals[0.05]),
        baseline=lambda: t_and_bootstrap_t(values, units, RESAMPLES),
        # The two draw different resamples, which moves an end by about 0.05 standard errors.
        tolerance=0.2 / np.sqrt(count),
    )
