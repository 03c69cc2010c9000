"""Runs the benchmark's rows, each side in a process of its own, and prints them as Markdown."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from harness.running.hardware import describe_hardware
from scripts.benchmarks.timing import outlines, peak_gflops, time_side

ROWS = (
    "mlp_training",
    "layer_erasure",
    "level_sweep",
    "head_ablation",
    "svcca",
    "default_interval",
    "early_stopping",
    "tables",
    "commands",
)
Row = dict[str, Any]
HEADER = "| Work | Size | Beside | Seconds | Ratio | Of peak | Peak MB | Difference |"


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def measure(name: str, peak: float) -> Iterator[Row]:
    """A row for each case beside each of its baselines, and then any totals."""
    parts: dict[str, list[Row]] = {}
    for place, case in enumerate(apart(outlines, name)):
        ours = apart(time_side, name, place, None)
        own = case | {"seconds": ours.seconds, "peak_mb": ours.peak_mb, "agrees": True}
        own |= {"size": case["size"] + ours.note, "set_up_seconds": ours.set_up_seconds}
        own |= {"of_peak": case["gflop"] and case["gflop"] / ours.seconds / peak, "beside": ""}
        if not case["beside"]:
            yield own
        for beside in case["beside"]:
            theirs = apart(time_side, name, place, beside)
            difference = float(np.abs(np.subtract(ours.numbers, theirs.numbers)).max())
            row = own | {"beside": beside + theirs.note, "baseline_seconds": theirs.seconds}
            row |= {"baseline_peak_mb": theirs.peak_mb, "ratio": theirs.seconds / ours.seconds}
            row |= {"difference": difference, "agrees": bool(difference <= case["tolerance"])}
            parts.setdefault(case["part_of"], []).append(row)
            yield row
    yield from (total(size, rows) for size, rows in parts.items() if size)


def total(size: str, rows: list[Row]) -> Row:
    ours, theirs = (sum(row[key] for row in rows) for key in ("seconds", "baseline_seconds"))
    names = {"work": rows[0]["work"], "size": size, "beside": "the same, summed"}
    times = {"seconds": ours, "baseline_seconds": theirs, "ratio": theirs / ours, "of_peak": None}
    return names | times | {"agrees": all(row["agrees"] for row in rows)}


def line(row: Row) -> str:
    def both(key: str, form: str) -> str:
        return " / ".join(format(row[k], form) for k in (key, f"baseline_{key}") if k in row)

    cells = [
        *(row[key] for key in ("work", "size", "beside")),
        both("seconds", ".3g"),
        f"{row['ratio']:.1f}x" if row["beside"] else "",
        f"{row['of_peak']:.0%}" if row["of_peak"] else "",
        both("peak_mb", ",.0f"),
        both("difference", ".0e") + ("" if row["agrees"] else ", too large"),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/benchmark")
    parser.add_argument("--only", action="append", choices=ROWS)
    parser.add_argument("--json", type=Path, metavar="FILE")
    options = parser.parse_args()
    peak, rows = apart(peak_gflops), []
    print(f"{describe_hardware()}. Matrix-product peak: {peak:.0f} GFLOP/s.\n")
    print(HEADER, "|---" * 8 + "|", sep="\n")
    for name in options.only or ROWS:
        for row in measure(name, peak):
            rows.append(row)
            print(line(row), flush=True)
    if options.json:
        summary = {"hardware": describe_hardware(), "peak_gflops": peak, "rows": rows}
        options.json.write_text(json.dumps(summary, indent=1))
    return int(not all(row["agrees"] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
