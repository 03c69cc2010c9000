import threading
from dataclasses import replace

import numpy as np
import pytest
import torch

from harness.jobs import ExperimentError
from harness.measure.mlp import products, training
from harness.measure.mlp.grouping import alike_in_blocks
from harness.measure.mlp.inputs import Scaling, run_stream, training_targets
from harness.measure.mlp.jobs import Architecture
from harness.measure.mlp.network import Pass, initial_weights
from harness.measure.mlp.products import Dense, Gram, Sparse, fastest_products
from tests.plain.mlp import PlainNetwork, plain_inputs, train_plainly

CPU = torch.device("cpu")
WIDTH = 24
ARCHITECTURES = [
    *(
        Architecture(WIDTH, hidden, "linear", bias, output, negated)
        for hidden in ("relu", "abs")
        for output, negated in (("none", False), (hidden, False), (hidden, True))
        for bias in (False, True)
    ),
    Architecture(WIDTH, output="leaky-relu"),
    Architecture(WIDTH, output="relu-leaky-gradient"),
    *(
        Architecture(WIDTH, hidden, head, negated=negated)
        for hidden in ("relu", "abs")
        for head in ("offset-l2", "offset-l2-unsquared")
        for negated in (False, True)
    ),
]


@pytest.fixture(autouse=True)
def several_blocks(monkeypatch):
    monkeypatch.setattr(products, "BLOCK_IMAGES", 128)


@pytest.fixture
def threads():
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


@pytest.mark.parametrize("path", [Dense, Gram, Sparse])
@pytest.mark.parametrize(("pixels", "rate"), [("raw", 0.001), ("standardised", 0.05)])
def test_weights_agree_with_autograd(path, pixels, rate, run, context, images, monkeypatch):
    monkeypatch.setattr(training, "fastest_products", path)
    runs = [replace(run, architecture=each, pixels=pixels, rate=rate) for each in ARCHITECTURES]
    inputs = plain_inputs(images["train_pixels"], images["train_pixels"], pixels)
    targets = torch.tensor(images["train_targets"])
    for each, output in zip(runs, context.run(runs), strict=True):
        start = initial_weights(each.architecture, 784, 10, run_stream(each, "weights"))
        plain = train_plainly(each.architecture, start, inputs, targets, rate, each.steps)
        assert output.artefacts.keys() == plain.keys()
        for name, expected in plain.items():
            # Judged against how far the weights moved, or not training at all would pass.
            moved = np.linalg.norm(expected - start[name].numpy())
            error = np.linalg.norm(output.artefacts[name] - expected)
            assert error < 0.01 * moved, (each.architecture, name)


def test_floored_distances_get_no_gradient():
    architecture = Architecture(8, head="offset-l2-unsquared")
    random = np.random.default_rng(0)
    weights = initial_weights(architecture, 5, 3, random)
    weights["alphas"] = torch.tensor(random.normal(size=(3, 8))).float()
    inputs, targets = torch.tensor(random.normal(size=(40, 5))).float(), torch.arange(40) % 3
    plain = PlainNetwork(architecture, weights)
    torch.nn.functional.cross_entropy(plain(inputs), targets, reduction="sum").backward()

    fast = Pass(architecture, weights, inputs @ weights["first"][:-1] + weights["first"][-1])
    of_sums, of_head = fast.backward(torch.eye(3)[:, targets])

    assert 0.1 < (fast.head < 1e-5).float().mean() < 0.9
    torch.testing.assert_close(of_sums.T @ inputs, plain.weight.grad, atol=1e-3, rtol=1e-3)
    for name, gradient in of_head.items():
        torch.testing.assert_close(gradient, plain.head[name].grad, atol=1e-3, rtol=1e-3)


def test_weights_start_as_pytorchs_do():
    weights = initial_weights(Architecture(bias=True), 784, 1000, np.random.default_rng(0))
    first, second = torch.nn.Linear(784, 128), torch.nn.Linear(128, 1000)
    for name, theirs in {"first": first.weight, "second": second.weight}.items():
        assert weights[name].std().item() == pytest.approx(theirs.std().item(), rel=0.02)
        assert weights[name].max().item() == pytest.approx(theirs.max().item(), rel=0.02)
    assert weights["bias"].max().item() == pytest.approx(second.bias.max().item(), rel=0.05)


def test_weights_do_not_depend_on_cores_or_company(run, context, threads):
    chaotic = replace(run, pixels="raw", rate=0.001, steps=20)
    threads(1)
    (alone,) = context.run([chaotic])
    threads(2)
    (over_blocks,) = context.run([chaotic])
    other, together = context.run([replace(chaotic, seed=1), chaotic])
    assert torch.get_num_threads() == 2
    assert np.array_equal(alone.artefacts["first"], over_blocks.artefacts["first"])
    assert np.array_equal(alone.artefacts["first"], together.artefacts["first"])
    assert not np.array_equal(alone.artefacts["first"], other.artefacts["first"])


def test_models_are_independent_under_one_seed(run):
    negated = replace(run, architecture=Architecture(negated=True))
    assert run_stream(run, "weights").random() != run_stream(negated, "weights").random()


def test_shuffling_keeps_the_labels_and_loses_their_order(run, images):
    real = images["train_targets"]
    shuffled = training_targets(replace(run, targets="shuffled"), real).numpy()
    assert sorted(shuffled) == sorted(real)
    assert (shuffled == real).mean() < 0.2


def test_abandoning_the_outputs_stops_the_threads(run, context):
    before = set(threading.enumerate())
    endless = [replace(run, steps=10**9, seed=seed) for seed in range(3)]
    outputs = training.train_networks([run, *endless], context)
    next(outputs)
    outputs.close()
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize(
    ("count", "lit", "path"), [(50, 0.2, Gram), (1000, 0.1, Sparse), (1000, 0.9, Dense)]
)
def test_the_path_suits_the_data(count, lit, path):
    pixels = (np.random.default_rng(0).random((count, 200)) < lit).astype(np.uint8)
    assert isinstance(fastest_products(pixels, Scaling(1, 0), CPU), path)


@pytest.mark.parametrize("count", [1, 7, 8, 9, 100])
def test_every_image_is_in_one_block_even_if_all_are_alike(count):
    blocks = alike_in_blocks(torch.ones(count, 5, dtype=torch.bool), 8)
    assert sorted(torch.cat(blocks).tolist()) == list(range(count))
    assert max(map(len, blocks)) <= 8


def test_images_of_one_shape_share_a_block():
    shapes = torch.arange(40) % 2
    blocks = alike_in_blocks(torch.eye(2, dtype=torch.bool)[shapes], 20)
    assert sorted(shapes[block].sum().item() for block in blocks) == [0, 20]


def test_blank_images_cannot_be_standardised():
    with pytest.raises(ExperimentError, match="blank"):
        Scaling.fit("standardised", np.zeros((5, 4), np.uint8))
