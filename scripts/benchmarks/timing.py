"""Timing one side of a benchmark row, and the processor itself."""

import importlib
import resource
import tempfile
import time
from dataclasses import dataclass
from typing import Any

from scripts.benchmarks.case import Case, Net, Noted, Work

ENOUGH_SECONDS = 1


@dataclass(frozen=True)
class Timed:
    numbers: Any
    seconds: float
    peak_mb: float
    set_up_seconds: float
    note: str


def cases_of(name: str) -> list[Case]:
    return list(importlib.import_module(f"scripts.benchmarks.{name}").cases())


def outlines(name: str) -> list[dict[str, Any]]:
    return [
        {key: getattr(case, key) for key in ("work", "size", "tolerance", "part_of")}
        | {"beside": list(case.baselines)}
        | {"gflop": case.necessary_gflop and case.necessary_gflop()}
        for case in cases_of(name)
    ]


def best_of(work: Work, *, once: bool = False) -> tuple[Any, float]:
    timings: list[float] = []
    while not timings or (not once and (sum(timings) < ENOUGH_SECONDS or len(timings) < 3)):
        started = time.perf_counter()
        result = work()
        timings.append(time.perf_counter() - started)
    return result, min(timings)


def time_side(name: str, place: int, baseline: str | None) -> Timed:
    """Call it in a process of its own, so that the peak memory is this side's."""
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        case = cases_of(name)[place]
        work, set_up = (case.baselines[baseline] if baseline else case.harness)(), 0.0
        if isinstance(work, Net):
            work, set_up = work.whole, best_of(work.set_up, once=True)[1]
        result, seconds = best_of(work, once=not case.repeats)
    noted = result if isinstance(result, Noted) else Noted(result, "")
    processes = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    kilobytes = max(resource.getrusage(who).ru_maxrss for who in processes)  # as Linux counts
    return Timed(noted.numbers, seconds - set_up, kilobytes / 1e3, set_up, noted.note)


def peak_gflops() -> float:
    """The faster of NumPy's and oneDNN's float32 products, at a transformer's size."""
    import torch

    rows, weights = torch.randn(2048, 768), torch.randn(3072, 768)
    packed = rows.to_mkldnn(), weights.to_mkldnn()
    products = [
        lambda: torch.nn.functional.linear(*packed),
        lambda: rows.numpy() @ weights.numpy().T,
    ]
    return 2 * 2048 * 768 * 3072 / 1e9 / min(best_of(product)[1] for product in products)
