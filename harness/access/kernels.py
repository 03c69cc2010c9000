"""The fastest float32 linear map for the processor, chosen here and nowhere else."""

from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.pytorch_utils import Conv1D

# torch sends float32 products to MKL, which holds back on AMD processors. oneDNN does not. The
# choice is a rule rather than a race, so that one machine always rounds the same way.
ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in (
    "AVX2",
    "AVX512",
)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`inputs @ weight.T + bias` with every gradient, for a weight that changes or is used once."""
    if not _suits_onednn(weight):
        return functional.linear(inputs, weight, bias)
    return _TrainableProduct.apply(inputs, weight, bias)


class FrozenLinear:
    """`inputs @ weight.T + bias` for a fixed weight, which is repacked once for the processor.

    Gradients flow to the inputs only.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self.weight = weight.detach()
        self.bias = None if bias is None else bias.detach()

    def __call__(self, inputs: Tensor) -> Tensor:
        if not _suits_onednn(self.weight):
            return functional.linear(inputs, self.weight, self.bias)
        if inputs.requires_grad and torch.is_grad_enabled():
            return _FrozenProduct.apply(inputs, self)
        return _product(inputs, self.packed, self.bias)

    @cached_property
    def packed(self) -> Tensor:
        return _pack(self.weight)

    @cached_property
    def packed_transpose(self) -> Tensor:
        return _pack(self.weight.T)


def accelerate(network: nn.Module) -> None:
    """Send every `nn.Linear` and GPT-2 `Conv1D` of a network through these kernels.

    Parameters, their names and hooks stay as they are. Weights may be trained, loaded or edited
    in place afterwards, but not through `.data`, which hides the edit.
    """
    for module in network.modules():
        if type(module) is nn.Linear:
            module.__class__ = _FastLinear
        elif type(module) is Conv1D:
            module.__class__ = _FastConv1D


class _FastLinear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return _through(self, inputs, self.weight, self.bias)


class _FastConv1D(Conv1D):
    def forward(self, inputs: Tensor) -> Tensor:
        return _through(self, inputs, self.weight.T, self.bias)


# Kept outside the modules because packed tensors can be neither copied nor saved.
_frozen: WeakKeyDictionary[nn.Module, tuple[object, FrozenLinear]] = WeakKeyDictionary()


def _through(module: nn.Module, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    parameters = list(module.parameters())
    if any(parameter.requires_grad for parameter in parameters):
        _frozen.pop(module, None)
        return linear(inputs, weight, bias)
    stamp = [(parameter.data_ptr(), parameter._version) for parameter in parameters]
    if module not in _frozen or _frozen[module][0] != stamp:
        _frozen[module] = stamp, FrozenLinear(weight, bias)
    return _frozen[module][1](inputs)


def _suits_onednn(weight: Tensor) -> bool:
    return ONEDNN and weight.is_cpu and weight.dtype == torch.float32


def _pack(weight: Tensor) -> Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), None)


def _product(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, frozen: FrozenLinear) -> Tensor:
        ctx.frozen = frozen
        return _product(inputs, frozen.packed, frozen.bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _product(gradients[0], ctx.frozen.packed_transpose), None


class _TrainableProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(inputs, weight)
        # oneDNN reads a plain or transposed matrix in place, and crawls on any other layout.
        dense = weight if weight.T.is_contiguous() else weight.contiguous()
        return _product(inputs, dense, None if bias is None else bias.contiguous())

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        inputs, weight = ctx.saved_tensors
        rows = gradients[0].reshape(-1, len(weight))
        for_inputs, for_weight, for_bias = ctx.needs_input_grad
        return (
            (rows @ weight).view(inputs.shape) if for_inputs else None,
            rows.T @ inputs.reshape(-1, weight.shape[1]) if for_weight else None,
            rows.sum(0) if for_bias else None,
        )
