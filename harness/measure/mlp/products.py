"""Three ways to do the first layer's two large products, which are nearly all of training.

Each keeps the layer's weights in a form of its own, its state. `forward` gives the sums of one
block of images, and `backward` turns the gradient of those sums into a direction for the state.
Directions of blocks add up, and a step against their total is a step of gradient descent.
"""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from harness.measure.mlp.inputs import Scaling

# A block's sums and gradients then stay in a core's cache from one operation to the next.
BLOCK_IMAGES = 1024
# The time of a multiply-add in a sparse sum over that in a dense product, measured on a CPU.
SPARSE_PENALTY = 3

State = list[Tensor]


class Products(Protocol):
    blocks: Sequence[slice]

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
        work[Sparse] = 2 * np.minimum(_sparse_work(pixels), images).sum()
    return min(work, key=work.__getitem__)(pixels, scaling, device)


def _sparse_work(pixels: np.ndarray) -> np.ndarray:
    """The cost of each pixel in a sparse sum. In a dense product it is the number of images."""
    return SPARSE_PENALTY * np.count_nonzero(pixels, axis=0)


def _blocks(images: int, device: torch.device) -> list[slice]:
    size = BLOCK_IMAGES if device.type == "cpu" else images
    return [slice(start, start + size) for start in range(0, images, size)]


class Dense:
    """Plain matrix products. The state is the weights."""

    def __init__(self, pixels: np.ndarray, scaling: Scaling, device: torch.device) -> None:
        self.blocks: Sequence[slice] = _blocks(len(pixels), device)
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
        self.blocks: Sequence[slice] = [slice(None)]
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

    The state is the weights of the two kinds. The shift of standardised pixels would light them
    all, so for the seldom lit it is applied apart, as a term of rank one.
    """

    def __init__(self, pixels: np.ndarray, scaling: Scaling, device: torch.device) -> None:
        self.blocks: Sequence[slice] = _blocks(len(pixels), device)
        self._shift = scaling.shift
        seldom = _sparse_work(pixels) < len(pixels)
        self._seldom = torch.tensor(np.append(seldom, False))  # the bias's input is always lit
        self._often = Dense(pixels[:, ~seldom], scaling, device)
        self._by_image, self._by_pixel = [], []
        for block in self.blocks:
            unshifted = torch.tensor(pixels[block][:, seldom]).float() * scaling.scale
            self._by_image.append(_SparseRows(unshifted))
            self._by_pixel.append(_SparseRows(unshifted.T))

    def encode(self, weight: Tensor) -> State:
        return [weight[~self._seldom], weight[self._seldom]]

    def forward(self, state: State, block: int) -> Tensor:
        often, seldom = state
        sums = self._often.forward([often], block).add_(self._by_image[block].times(seldom))
        return sums.add_(seldom.sum(0), alpha=self._shift) if self._shift else sums

    def backward(self, gradient: Tensor, block: int) -> State:
        (often,) = self._often.backward(gradient, block)
        seldom = self._by_pixel[block].times(gradient)
        # The bias's direction is the gradient summed over images.
        return [often, seldom.add_(often[-1], alpha=self._shift) if self._shift else seldom]

    def decode(self, state: State) -> Tensor:
        often, seldom = state
        weight = often.new_empty(len(self._seldom), often.shape[1])
        weight[~self._seldom], weight[self._seldom] = often, seldom
        return weight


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
