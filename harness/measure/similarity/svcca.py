"""SVCCA (Raghu et al. 2017) and linear CKA (Kornblith et al. 2019) of matrices with paired rows.

Each matrix is whitened once. The canonical correlations of a pair are then the singular values
of one product, and CKA is a weighted norm of the same product.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from harness.access.kernels import FrozenLinear, linear
from harness.jobs import ExperimentError
from harness.measure.similarity.jobs import ROWS_PER_DIRECTION

# A direction with less than this share of the sum of squares is float32 rounding.
NOISE_SHARE = 1e-11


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
    basis: Tensor  # (kept, rows), orthonormal
    variances: Tensor  # (kept,), scaled to length 1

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
        axes.whiten(rows).T.float().contiguous(), (variances / variances.norm()).float()
    )


def all_pairs(
    subspaces: Sequence[Subspace], *, shuffle: Tensor | None = None
) -> Iterator[tuple[float, float]]:
    """SVCCA and CKA of each pair, in the order of `itertools.combinations`.

    CKA is that of the kept directions. `shuffle` reorders the rows of each pair's first member.
    """
    for place, first in enumerate(subspaces[:-1]):
        project = FrozenLinear(first.basis if shuffle is None else first.basis[:, shuffle])
        for second in subspaces[place + 1 :]:
            cosines = project(second.basis)
            cka = second.variances @ cosines.square() @ first.variances
            yield float(canonical_correlations(cosines).mean()), min(float(cka), 1.0)


def canonical_correlations(cosines: Tensor) -> Tensor:
    """The singular values of the product of two bases, in ascending order."""
    short = cosines if len(cosines) <= cosines.shape[1] else cosines.T.contiguous()
    return torch.linalg.eigvalsh(linear(short, short)).clamp(0, 1).sqrt()
