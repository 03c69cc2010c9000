"""SVCCA of all pairs of languages, with each language's SVD step done beforehand on both sides."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from math import comb

import numpy as np
import torch

from harness.measure.similarity.svcca import all_pairs, subspace
from scripts.benchmarks.case import Case
from tests.plain import svcca as plain

# NTREX's sentences and BERT's width. This spectrum keeps about 440 directions.
ROWS, WIDTH, DECAY = 1997, 768, 210


def cases(large: bool) -> Iterator[Case]:
    count = 24 if large else 7
    random = np.random.default_rng(0)
    meaning = random.standard_normal((ROWS, WIDTH))
    spread = np.exp(-np.arange(WIDTH) / DECAY)
    languages = [
        ((meaning + random.standard_normal((ROWS, WIDTH))) * spread).astype(np.float32)
        for _ in range(count)
    ]
    spaces = [subspace(torch.from_numpy(rows)) for rows in languages]
    reduced = [plain.svd_step(rows.astype(np.float64)) for rows in languages]
    kept = spaces[0].kept
    for precision in (np.float64, np.float32):
        sides = [rows.astype(precision) for rows in reduced]
        yield Case(
            work="SVCCA of all pairs",
            size=f"{count} languages, {ROWS:,} sentences, {kept} directions",
            beside=f"textbook CCA pair by pair, NumPy {precision.__name__}",
            harness=lambda: np.array([svcca for svcca, _ in all_pairs(spaces)]),
            baseline=partial(_pair_by_pair, sides),
            tolerance=1e-4,
            necessary_gflop=comb(count, 2) * 2 * ROWS * kept**2 / 1e9,
        )


def _pair_by_pair(sides: list[np.ndarray]) -> np.ndarray:
    return np.array([plain.canonical_correlations(*pair).mean() for pair in combinations(sides, 2)])
