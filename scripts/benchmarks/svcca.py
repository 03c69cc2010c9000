"""SVCCA of all pairs of languages, with each language's SVD step done beforehand on both sides.

This row calls the measure itself, since a run would spend its time in the encoder.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from math import comb

import numpy as np
import torch

from harness.measure.similarity.svcca import all_pairs, subspace
from scripts.benchmarks.case import Case, Work
from tests.plain import svcca as plain

# NTREX's sentences and BERT's width. This spectrum keeps about 440 directions.
ROWS, WIDTH, DECAY = 1997, 768, 210


def cases() -> Iterator[Case]:
    for count in (5, 15):
        yield Case(
            work="SVCCA",
            size=f"{comb(count, 2)} pairs, {ROWS:,} x {WIDTH}",
            harness=partial(_harness, count),
            baselines={
                "textbook CCA in NumPy, pair by pair": partial(_baseline, count),
                "NumPy, whitened once and an SVD a pair": partial(_whitened, count),
            },
            tolerance=1e-4,
            repeats=True,
        )


def _languages(count: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(0)
    meaning, spread = random.standard_normal((ROWS, WIDTH)), np.exp(-np.arange(WIDTH) / DECAY)
    for _ in range(count):
        yield ((meaning + random.standard_normal((ROWS, WIDTH))) * spread).astype(np.float32)


def _harness(count: int) -> Work:
    spaces = [subspace(torch.from_numpy(rows)) for rows in _languages(count)]
    return lambda: [svcca for svcca, _ in all_pairs(spaces)]


def _sides(count: int) -> list[np.ndarray]:
    return [
        plain.svd_step(rows.astype(np.float64)).astype(np.float32) for rows in _languages(count)
    ]


def _baseline(count: int) -> Work:
    sides = _sides(count)
    return lambda: [plain.canonical_correlations(*pair).mean() for pair in combinations(sides, 2)]


def _whitened(count: int) -> Work:
    bases = [side / np.linalg.norm(side, axis=0) for side in _sides(count)]
    return lambda: [np.linalg.svdvals(a.T @ b).mean() for a, b in combinations(bases, 2)]
