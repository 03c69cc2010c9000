"""Timing both sides of a benchmark row, and the processor itself."""

import importlib
import time
from collections.abc import Callable
from threading import Event, Thread
from typing import Any

import numpy as np
import psutil

ENOUGH_SECONDS = 2


def measured(work: Callable[[], Any]) -> tuple[Any, float, float]:
    """Its result, its best time, and the most memory that the process held meanwhile, in MB."""
    process, done, held = psutil.Process(), Event(), []

    def watch() -> None:
        while not done.wait(0.02):
            held.append(process.memory_info().rss)

    Thread(target=watch, daemon=True).start()
    timings: list[float] = []
    while sum(timings) < ENOUGH_SECONDS:
        started = time.perf_counter()
        result = work()
        timings.append(time.perf_counter() - started)
    done.set()
    return result, min(timings), max(held) / 1e6


def peak_gflops() -> float:
    """The faster of NumPy's and oneDNN's float32 products, at a transformer's size."""
    import torch

    rows, weights = torch.randn(2048, 768), torch.randn(3072, 768)
    packed = rows.to_mkldnn(), weights.to_mkldnn()
    products = [
        lambda: rows.numpy() @ weights.numpy().T,
        lambda: torch.nn.functional.linear(*packed),
    ]
    return 2 * 2048 * 768 * 3072 / 1e9 / min(measured(product)[1] for product in products)


def run_row(name: str, large: bool) -> list[dict[str, Any]]:
    rows = []
    for case in importlib.import_module(f"scripts.benchmarks.{name}").cases(large):
        ours, seconds, memory = measured(case.harness)
        theirs, baseline_seconds, baseline_memory = measured(case.baseline)
        difference = float(np.abs(np.asarray(ours) - np.asarray(theirs)).max())
        rows.append(
            {
                "work": case.work,
                "size": case.size,
                "beside": case.beside,
                "seconds": seconds,
                "baseline_seconds": baseline_seconds,
                "ratio": baseline_seconds / seconds,
                "peak_mb": memory,
                "baseline_peak_mb": baseline_memory,
                "gflops": case.necessary_gflop and case.necessary_gflop / seconds,
                "difference": difference,
                "agrees": difference <= case.tolerance,
            }
        )
    return rows
