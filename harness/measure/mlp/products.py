"""Three ways to do the first layer's two large products, which are nearly all of training.

Each keeps the layer's weights in a form of its own, its state. `forward` gives the sums of one
block of images, and `backward` turns the gradient of those sums into a direction for the state.
Directions of blocks add up, and a step against their total is a step of gradient descent.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from harness.measure.mlp.grouping import alike_in_blocks
from harness.measure.mlp.inputs import Scaling

# A block's sums and gradients then stay in a core's cache from one operation to the next.
BLOCK_IMAGES = 1024
# The time of a multiply-add in a sparse sum over that in a dense product, measured on a CPU.
SPARSE_PENALTY = 3

State = list[Tensor]
Block = slice | Tensor  # which images


class Products(Protocol):
    blocks: Sequence[Block]

    def encode(self, weight: Tensor) -> State: ...

    def forward(self, state: State, block: int) -> Tensor: ...

    def backward(self, gradient: Tensor, block: int) -> State:
        """Directions for the leading tensors of the state. Any others stay fixed."""

    def decode(self, state: State) -> Tensor: ...


def fastest_products(pixels: np.ndarray, scaling: Scaling, device: torch.device) -> Products:
    images = len(pixels)
    work: dict[Callable[[np.ndarray, Scaling, torch.device], Products], float] = {
        Dense: 2 * pixels.size,
        Gram: images * images,
    }
    if device.type == "cpu":
        work[Sparse] = 2 * np.minimum(SPARSE_PENALTY * np.count_nonzero(pixels, 0), images).sum()
    return min(work, key=work.__getitem__)(pixels, scaling, device)


def _blocks(images: int, device: torch.device) -> list[slice]:
    size = BLOCK_IMAGES if device.type == "cpu" else images
    return [slice(start, start + size) for start in range(0, images, size)]


class Dense:
    """Plain matrix products. The state is the weights."""

    def __init__(self, pixels: np.ndarray, scaling: Scaling, device: torch.device) -> None:
        self.blocks: Sequence[Block] = _blocks(len(pixels), device)
        self._inputs = [scaling.inputs(pixels[block]).to(device) for block in self.blocks]

    def encode(self, weight: Tensor) -> State:
        return [weight.clone()]

    def forward(self, state: State, block: int) -> Tensor:
        return self._inputs[block] @ state[0]

    def backward(self, gradient: Tensor, block: int) -> State:
        return [self._inputs[block].T @ gradient]

    def decode(self, state: State) -> Tensor:
        return state[0]


class Gram:
    """For few images: one product with their Gram matrix in place of two with the inputs.

    Descent only ever adds multiples of the inputs to the weights, so the state is those
    multiples, the initial sums and the initial weights.
    """

    def __init__(self, pixels: np.ndarray, scaling: Scaling, device: torch.device) -> None:
        self.blocks: Sequence[Block] = [slice(None)]
        self._inputs = scaling.inputs(pixels).to(device)
        self._gram = self._inputs @ self._inputs.T

    def encode(self, weight: Tensor) -> State:
        sums = self._inputs @ weight
        return [torch.zeros_like(sums), sums, weight]

    def forward(self, state: State, block: int) -> Tensor:
        multiples, sums, _ = state
        return torch.addmm(sums, self._gram, multiples)

    def backward(self, gradient: Tensor, block: int) -> State:
        return [gradient]

    def decode(self, state: State) -> Tensor:
        multiples, _, weight = state
        return torch.addmm(weight, self._inputs.T, multiples)


class Sparse:
    """For mostly dark images: dense products for pixels that are often lit, sums for the rest.

    A block holds images of like shape, so that few pixels are lit in only some of them. The state
    is the weights. The shift of standardised pixels would light them all, so it is applied apart,
    as a term of rank one.
    """

    def __init__(self, pixels: np.ndarray, scaling: Scaling, device: torch.device) -> None:
        images = alike_in_blocks(torch.from_numpy(pixels != 0), BLOCK_IMAGES)
        self.blocks: Sequence[Block] = images
        self._shift = scaling.shift
        unshifted = replace(scaling, shift=0.0)
        self._parts = [_SplitInputs(unshifted.inputs(pixels[block.numpy()])) for block in images]

    def encode(self, weight: Tensor) -> State:
        return [weight.clone()]

    def forward(self, state: State, block: int) -> Tensor:
        (weight,), part = state, self._parts[block]
        sums = part.by_image.times(weight).addmm_(part.dense, weight.index_select(0, part.often))
        return sums.add_(weight[:-1].sum(0), alpha=self._shift) if self._shift else sums

    def backward(self, gradient: Tensor, block: int) -> State:
        part = self._parts[block]
        direction = part.by_pixel.times(gradient)
        direction.index_copy_(0, part.often, part.dense.T @ gradient)
        if self._shift:
            # The bias's direction is the gradient summed over images.
            direction[:-1].add_(direction[-1], alpha=self._shift)
        return [direction]

    def decode(self, state: State) -> Tensor:
        return state[0]


class _SplitInputs:
    """A block's inputs, as the columns that are often lit and a sparse matrix of the others."""

    def __init__(self, inputs: Tensor) -> None:
        (self.often,) = torch.where(SPARSE_PENALTY * inputs.count_nonzero(0) >= len(inputs))
        self.dense = inputs[:, self.often]
        seldom = inputs.index_fill(1, self.often, 0)
        self.by_image, self.by_pixel = _SparseRows(seldom), _SparseRows(seldom.T)


class _SparseRows:
    """A sparse matrix. `embedding_bag` multiplies by it over twice as fast as `torch.sparse`."""

    def __init__(self, matrix: Tensor) -> None:
        rows, columns = matrix.nonzero(as_tuple=True)
        self._values = matrix[rows, columns]
        self._columns = columns.int()
        self._starts = torch.searchsorted(rows.contiguous(), torch.arange(len(matrix) + 1)).int()

    def times(self, dense: Tensor) -> Tensor:
        return torch.nn.functional.embedding_bag(
            self._columns,
            dense,
            self._starts,
            mode="sum",
            per_sample_weights=self._values,
            include_last_offset=True,
        )
