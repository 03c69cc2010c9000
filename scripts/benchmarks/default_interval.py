"""The default interval of a clustered mean from a Parquet table, beside scipy.stats.bootstrap."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from harness.stats.bootstrap import RESAMPLES
from scripts.benchmarks.case import Case, Work
from scripts.benchmarks.public import claim_file, judged
from tests.plain.default_interval import t_and_bootstrap_t

ROWS_PER_UNIT = 10


def cases() -> Iterator[Case]:
    for units in (10_000, 100_000):
        yield Case(
            work="Default interval",
            size=f"{units * ROWS_PER_UNIT:,} rows in {units:,} units",
            harness=partial(_harness, units),
            baselines={
                f"`scipy.stats.bootstrap`, {RESAMPLES:,} resamples": partial(_baseline, units)
            },
            # The two draw different resamples, which moves an end by about 0.05 standard errors.
            tolerance=0.2 / np.sqrt(units),
        )


def _rows(count: int) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(0)
    units = rng.permutation(count * ROWS_PER_UNIT) % count
    return {
        "values": rng.exponential(size=count)[units] + rng.normal(size=len(units)),
        "units": units,
    }


def _harness(units: int) -> Work:
    _run(units // 100)()  # loads the libraries
    return _run(units)


def _run(units: int) -> Work:
    path = claim_file({"table": "rows.parquet"}, [{"measure": "values", "unit": "units"}])
    pd.DataFrame(_rows(units)).to_parquet(path.parent / "rows.parquet")
    return lambda: judged(path).claims[0].checks[0].interval


def _baseline(units: int) -> Work:
    return partial(t_and_bootstrap_t, **_rows(units), resamples=RESAMPLES)
