"""A frozen linear map and the GELU after it, in one kernel where the processor has one."""

import torch
from torch import Tensor
from torch.nn import functional

from harness.access import kernels


class FrozenGeluLinear(kernels.FrozenLinear):
    """With GELU's tanh form, which costs a quarter as much inside the product. No gradients."""

    def __call__(self, inputs: Tensor) -> Tensor:
        if kernels.ONEDNN and inputs.is_cpu:
            fused = torch.ops.mkldnn._linear_pointwise
            return fused(inputs, self.packed, self.bias, "gelu", [], "tanh")
        return functional.gelu(super().__call__(inputs), approximate="tanh")
