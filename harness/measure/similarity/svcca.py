"""SVCCA (Raghu et al. 2017) and linear CKA (Kornblith et al. 2019) of matrices with paired rows.

Each matrix is whitened once. The canonical correlations of a pair are then the singular values
of one product, and CKA is a weighted norm of the same product.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.linalg import eigvalsh
from threadpoolctl import ThreadpoolController
from torch import Tensor

from harness.jobs import ExperimentError
from harness.measure.similarity.jobs import ROWS_PER_DIRECTION

# A direction with less than this share of the sum of squares is float32 rounding.
NOISE_SHARE = 1e-11

Singles = NDArray[np.float32]


@dataclass(frozen=True)
class Axes:
    """The leading principal axes of some rows."""

    mean: Tensor  # (width,)
    whitening: Tensor  # (width, kept)
    spread: Tensor  # (kept,): singular values

    def whiten(self, rows: Tensor) -> Tensor:
        """Coordinates whose columns are orthonormal over the rows that gave the axes."""
        return (rows.double() - self.mean) @ self.whitening


@dataclass(frozen=True)
class Subspace:
    basis: Singles  # (kept, rows), orthonormal
    variances: Singles  # (kept,), scaled to length 1

    @property
    def kept(self) -> int:
        return len(self.basis)


def principal_axes(rows: Tensor, *, variance: float = 1.0, limit: int | None = None) -> Axes:
    """The fewest axes that hold a share of the variance, but no more than `limit`."""
    rows = rows.double()
    if not rows.isfinite().all():
        raise ExperimentError("Some states are not finite numbers. Check the model's weights.")
    mean = rows.mean(0)
    centred = rows - mean
    wide = len(rows) < rows.shape[1]
    squares, vectors = torch.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    squares, vectors = squares.flip(0), vectors.flip(1)
    rank = int((squares > NOISE_SHARE * rows.square().sum()).sum())
    if not rank:
        raise ExperimentError(
            "Every sentence has the same states, so there is nothing to correlate. Check that"
            " the tokenizer can read the language."
        )
    enough = int((squares.cumsum(0) < variance * squares.sum()).sum()) + 1
    kept = min(rank, enough, limit or rank)
    spread, vectors = squares[:kept].sqrt(), vectors[:, :kept]
    directions = centred.T @ vectors / spread if wide else vectors
    return Axes(mean, directions / spread, spread)


def require_rows(rows: int, directions: int, setting: str) -> None:
    if rows < ROWS_PER_DIRECTION * directions:
        raise ExperimentError(
            f"{rows:,} rows are too few for {directions} directions: noise alone would score high."
            f" Use more sentences, or set `{setting}` to {rows // ROWS_PER_DIRECTION} or less."
        )


def subspace(rows: Tensor, *, variance: float = 0.99, limit: int | None = None) -> Subspace:
    """The SVD step of SVCCA."""
    axes = principal_axes(rows, variance=variance, limit=limit)
    require_rows(len(rows), len(axes.spread), "max_directions")
    variances = axes.spread.square()
    return Subspace(
        axes.whiten(rows).T.float().contiguous().numpy(),
        (variances / variances.norm()).float().numpy(),
    )


def all_pairs(
    subspaces: Sequence[Subspace], *, shuffle: NDArray[np.intp] | None = None
) -> list[tuple[float, float]]:
    """SVCCA and CKA of each pair, in the order of `itertools.combinations`.

    CKA is that of the kept directions. `shuffle` reorders the rows of each pair's first member.
    """
    firsts = subspaces
    if shuffle is not None:
        firsts = [replace(each, basis=each.basis.take(shuffle, axis=1)) for each in subspaces]
    pairs = combinations(range(len(subspaces)), 2)
    # An eigenvalue routine gains little from threads, so each core takes pairs of its own.
    with (
        _libraries().limit(limits=1, user_api="blas"),
        ThreadPoolExecutor(torch.get_num_threads()) as pool,
    ):
        return list(pool.map(lambda pair: _score(firsts[pair[0]], subspaces[pair[1]]), pairs))


def canonical_correlations(cosines: Singles) -> Singles:
    """The singular values of the product of two bases, in ascending order."""
    short = cosines if len(cosines) <= cosines.shape[1] else cosines.T
    squares = eigvalsh(short @ short.T, driver="evd", check_finite=False)
    return np.sqrt(squares.clip(0, 1))


def _score(first: Subspace, second: Subspace) -> tuple[float, float]:
    cosines = first.basis @ second.basis.T
    cka = first.variances @ np.square(cosines) @ second.variances
    return float(canonical_correlations(cosines).mean()), min(float(cka), 1.0)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
