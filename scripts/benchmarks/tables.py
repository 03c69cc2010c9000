"""Whole runs on CSV tables, reports included: many rows, many checks, and each estimand."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from harness.reports.render import render
from scripts.benchmarks.case import Case, Work
from scripts.benchmarks.public import claim_file, judged

ONE = {"measure": "y", "unit": "unit", "where": {"model": "a"}}
TWO = {"measure": "y", "unit": "unit", "difference": {"model": ["a", "b"]}}
ESTIMANDS = {
    "Ratio": {**TWO, "difference": None, "ratio": TWO["difference"]},
    "SD": {**ONE, "statistic": "sd"},
    "Median": {**ONE, "statistic": "median"},
    "Slope": {**ONE, "slope": "x"},
    "Pearson": {**ONE, "correlation": "x"},
    "Spearman": {**ONE, "correlation": "x", "ranks": True},
}


def cases() -> Iterator[Case]:
    for rows in (10**6, 10**7):
        size = f"{rows:,} rows in 1,000 units"
        yield Case("Paired difference", size, partial(_run, rows, 1000, [TWO]))
    for count in (100, 1000):
        checks = [{**TWO, "expect": {"above": number / count}} for number in range(count)]
        yield Case("Many claims", f"{count:,} checks of 20 units", partial(_run, 40, 20, checks))
        yield Case("Their reports alone", f"{count:,} checks", partial(_rendering, checks))
    for name, check in ESTIMANDS.items():
        for units in (10**4, 10**5):
            work = partial(_run, 2 * units, units, [check])
            yield Case(name, f"{units:,} units", work)


def _run(rows: int, units: int, checks: Sequence[Mapping[str, Any]]) -> Work:
    judged(_prepared(24, 12, checks[:1]))  # loads the libraries
    path = _prepared(rows, units, checks)
    return lambda: len(judged(path).claims)


def _rendering(checks: Sequence[Mapping[str, Any]]) -> Work:
    results = judged(_prepared(40, 20, checks))
    return lambda: len(render(results))


def _prepared(rows: int, units: int, checks: Sequence[Mapping[str, Any]]) -> Path:
    path, rng = claim_file({"table": "rows.csv"}, checks), np.random.default_rng(0)
    x, place = rng.normal(size=rows).round(4), np.arange(rows)
    columns = {"model": pa.array(["a", "b"]).take(place % 2), "unit": place // 2 % units, "x": x}
    y = (5 + x + rng.exponential(size=rows)).round(4)
    pyarrow.csv.write_csv(pa.table({**columns, "y": y}), path.parent / "rows.csv")
    return path
