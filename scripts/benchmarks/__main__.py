"""Runs the benchmark's rows, each in a process of its own, and prints them as Markdown."""

import argparse
import json
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from harness.running.hardware import describe_hardware
from scripts.benchmarks.timing import peak_gflops, run_row

ROWS = (
    "mlp_training",
    "layer_erasure",
    "level_sweep",
    "head_ablation",
    "svcca",
    "default_interval",
)


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def line(row: dict[str, Any], peak: float) -> str:
    cells = [
        *(row[key] for key in ("work", "size", "beside")),
        f"{row['seconds']:.3g} / {row['baseline_seconds']:.3g}",
        f"{row['ratio']:.1f}x",
        f"{row['gflops'] / peak:.0%}" if row["gflops"] else "",
        f"{row['peak_mb']:,.0f} / {row['baseline_peak_mb']:,.0f}",
        f"{row['difference']:.0e}" + ("" if row["agrees"] else ", too large"),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/benchmark")
    parser.add_argument("--only", action="append", choices=ROWS)
    parser.add_argument("--large", action="store_true", help="larger inputs; takes many minutes")
    parser.add_argument("--json", type=Path, metavar="FILE")
    options = parser.parse_args()
    peak, rows = apart(peak_gflops), []
    print(f"{describe_hardware()}. Matrix-product peak: {peak:.0f} GFLOP/s.\n")
    print(
        "| Work | Size | Beside | Seconds, ours / theirs | Ratio | Of peak | Peak MB | Difference |"
    )
    print("|---" * 8 + "|")
    for name in options.only or ROWS:
        for row in apart(run_row, name, options.large):
            rows.append(row)
            print(line(row, peak), flush=True)
    if options.json:
        summary = {"hardware": describe_hardware(), "peak_gflops": peak, "rows": rows}
        options.json.write_text(json.dumps(summary, indent=1))
    return int(not all(row["agrees"] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
