import copy

import pytest
import torch
from torch import nn
from torch.nn import functional
from torch.testing import assert_close
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

from harness.access import kernels
from harness.access.gelu import FrozenGeluLinear


@pytest.fixture(params=["chosen", "torch"], autouse=True)
def kernel(request, monkeypatch):
    if request.param == "torch":
        monkeypatch.setattr(kernels, "ONEDNN", False)
    torch.manual_seed(0)


def networks():
    plain = nn.Sequential(nn.Linear(7, 9), nn.Tanh(), Conv1D(5, 9), nn.Linear(5, 3, bias=False))
    nn.init.normal_(plain[2].bias)
    fast = copy.deepcopy(plain)
    kernels.accelerate(fast)
    return plain, fast


@pytest.mark.parametrize("shape", [(7,), (4, 7), (2, 3, 7)])
@pytest.mark.parametrize("trainable", [True, False])
def test_values_and_gradients_match_torch(shape, trainable):
    plain, fast = networks()
    fast.requires_grad_(trainable)
    inputs = torch.randn(shape, requires_grad=True)
    assert_close(fast(inputs), plain(inputs))
    found, expected = (
        torch.autograd.grad(net(inputs).sum(), [inputs, *(net.parameters() if trainable else [])])
        for net in (fast, plain)
    )
    assert_close(found, expected)


def test_strided_inputs_and_weights():
    inputs, weight, bias = torch.randn(6, 4, 8)[:, 0], torch.randn(5, 16)[:, ::2], torch.randn(5)
    expected = functional.linear(inputs, weight, bias)
    assert_close(kernels.linear(inputs, weight, bias), expected)
    assert_close(kernels.FrozenLinear(weight, bias)(inputs), expected)


def test_an_edited_weight_is_packed_again():
    plain, fast = networks()
    inputs = torch.randn(4, 7)
    before = fast.requires_grad_(False)(inputs)
    for network in (plain.requires_grad_(False), fast):
        network[2].weight[:3] = 0
    assert_close(fast(inputs), plain(inputs))
    assert not torch.allclose(fast(inputs), before)


def test_a_frozen_network_can_be_trained_and_frozen_again():
    plain, fast = networks()
    inputs = torch.randn(4, 7)
    for network in (plain, fast):
        network.requires_grad_(False)(inputs)
        network.requires_grad_(True)(inputs).square().sum().backward()
        torch.optim.SGD(network.parameters(), lr=0.1, fused=True).step()
        network.requires_grad_(False)
    assert_close(fast(inputs), plain(inputs))


def test_a_fused_gelu_matches_that_of_transformers():
    inputs, weight, bias = 3 * torch.randn(20, 7), torch.randn(9, 7), torch.randn(9)
    expected = NewGELUActivation()(functional.linear(inputs, weight, bias))
    assert_close(FrozenGeluLinear(weight, bias)(inputs), expected)
