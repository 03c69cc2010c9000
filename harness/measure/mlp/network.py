"""All that follows the first layer, forwards and backwards.

Hidden values are images by units. Outputs are classes by images, in which layout the narrow
products and the softmax are several times as fast.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from harness.measure.mlp.jobs import Architecture

LEAK = 0.1
DISTANCE_FLOOR = 1e-12
CENTRE_SD = 0.1

Weights = Mapping[str, Tensor]
# From the gradient of a head's values to those of its input and of its weights.
HeadBackward = Callable[[Tensor], tuple[Tensor, dict[str, Tensor]]]


class Nonlinearity(NamedTuple):
    forward: Callable[[Tensor], Tensor]
    backward: Callable[[Tensor, Tensor], Tensor]  # of the gradient, which it may overwrite


def _relu_backward(gradient: Tensor, value: Tensor) -> Tensor:
    return torch.ops.aten.threshold_backward.grad_input(gradient, value, 0, grad_input=gradient)


def _leaky_backward(gradient: Tensor, value: Tensor) -> Tensor:
    return torch.ops.aten.leaky_relu_backward.default(gradient, value, LEAK, False)


NONLINEARITIES = {
    "none": Nonlinearity(lambda value: value, lambda gradient, _: gradient),
    "relu": Nonlinearity(torch.relu, _relu_backward),
    "abs": Nonlinearity(torch.abs, lambda gradient, value: value.sign().mul_(gradient)),
    "leaky-relu": Nonlinearity(
        lambda value: torch.nn.functional.leaky_relu(value, LEAK), _leaky_backward
    ),
    "relu-leaky-gradient": Nonlinearity(torch.relu, _leaky_backward),
}


def initial_weights(
    architecture: Architecture, pixels: int, classes: int, random: np.random.Generator
) -> dict[str, Tensor]:
    """Linear layers start as PyTorch's do. The last row of `first` is its bias."""

    def uniform(fan_in: int, *shape: int) -> np.ndarray:
        return random.uniform(-1, 1, shape) / np.sqrt(fan_in)

    width = architecture.width
    weights = {"first": uniform(pixels, pixels + 1, width)}
    if architecture.head == "linear":
        weights["second"] = uniform(width, classes, width)
        if architecture.bias:
            weights["bias"] = uniform(width, classes, 1)
    else:
        weights["centres"] = random.normal(0, CENTRE_SD, (classes, width))
        weights["alphas"] = np.ones((classes, width))
    return {name: torch.tensor(values, dtype=torch.float32) for name, values in weights.items()}


class Pass:
    """One forward pass from the first layer's sums, which can then be differentiated."""

    def __init__(self, architecture: Architecture, weights: Weights, sums: Tensor) -> None:
        self._architecture = architecture
        self._sums = sums
        self.hidden = NONLINEARITIES[architecture.hidden].forward(sums)
        self.head, self._head_backward = (
            _linear(weights, self.hidden)
            if architecture.head == "linear"
            else _offset_l2(weights, self.hidden, squared=architecture.head == "offset-l2")
        )
        outputs = NONLINEARITIES[architecture.output].forward(self.head)
        self.logits = -outputs if architecture.negated else outputs

    def backward(self, one_hot: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """Gradients of the summed cross-entropy: of the sums, and of the head's weights."""
        architecture = self._architecture
        shares = self.logits.softmax(0)
        of_outputs = one_hot - shares if architecture.negated else shares - one_hot
        of_head = NONLINEARITIES[architecture.output].backward(of_outputs, self.head)
        of_hidden, of_weights = self._head_backward(of_head)
        return NONLINEARITIES[architecture.hidden].backward(of_hidden, self._sums), of_weights


def _linear(weights: Weights, hidden: Tensor) -> tuple[Tensor, HeadBackward]:
    second = weights["second"]
    values = second @ hidden.T
    if "bias" in weights:
        values += weights["bias"]

    def backward(gradient: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        of_weights = {"second": gradient @ hidden}
        if "bias" in weights:
            of_weights["bias"] = gradient.sum(1, keepdim=True)
        return gradient.T @ second, of_weights

    return values, backward


def _offset_l2(weights: Weights, hidden: Tensor, *, squared: bool) -> tuple[Tensor, HeadBackward]:
    """sqrt(sum(scale * (hidden - centre)^2)), with the square expanded into matrix products."""
    centres, alphas = weights["centres"], weights["alphas"]
    scales = alphas.square() if squared else alphas
    pulls = scales * centres
    squares = hidden * hidden
    totals = torch.addmm((pulls * centres).sum(1, keepdim=True), scales, squares.T)
    totals.addmm_(pulls, hidden.T, alpha=-2)
    distances = totals.clamp(min=DISTANCE_FLOOR).sqrt_()

    def backward(gradient: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        # Twice the gradient of the totals: the root's half cancels against the squares' two.
        twice = (gradient / distances).masked_fill_(totals < DISTANCE_FLOOR, 0)
        weighted = twice @ hidden
        offsets = centres * twice.sum(1, keepdim=True) - weighted
        twice_of_scales = (twice @ squares).addcmul_(centres, offsets - weighted)
        of_hidden = (twice.T @ scales).mul_(hidden).addmm_(twice.T, pulls, alpha=-1)
        of_alphas = twice_of_scales * (alphas if squared else 0.5)
        return of_hidden, {"centres": scales * offsets, "alphas": of_alphas}

    return distances, backward
