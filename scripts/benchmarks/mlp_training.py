"""Full-batch training of the 784-128-10 network on MNIST, with the images decoded beforehand.

A run of a few steps is timed too and taken off, which leaves the time of the steps alone.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import torch

from harness.measure.mlp.inputs import run_stream
from harness.measure.mlp.network import initial_weights
from scripts.benchmarks.case import Case, Net, Work
from scripts.benchmarks.public import declared, direct_context, observed
from tests.plain.mlp import PlainNetwork, plain_inputs, train_plainly

PIXELS, CLASSES, RUNS, SET_UP_STEPS = 784, 10, 2, 2


def cases() -> Iterator[Case]:
    # At the paper's rate, raw pixels amplify rounding too fast for two trainings to be compared.
    for images, steps, pixels, rate in [
        (6000, 1000, "raw", 1e-6),
        (60_000, 200, "raw", 1e-6),
        (60_000, 100, "standardised", 0.01),
    ]:
        parameters = {
            "dataset": "ylecun/mnist",
            "images": images,
            "models": {"ReLU2-Neg": {"output": "relu", "negated": True}},
            "pixels": [pixels],
            "rates": [rate],
            "steps": steps,
            "seeds": RUNS,
        }
        yield Case(
            work="MNIST training",
            size=f"{images:,} {pixels} images, {RUNS} runs of {steps:,} steps",
            harness=partial(_steps_alone, _harness, parameters),
            baselines={"PyTorch autograd loop": partial(_steps_alone, _baseline, parameters)},
            tolerance=1e-3,
        )


def _steps_alone(side: Callable[[dict[str, Any]], Work], parameters: dict[str, Any]) -> Net:
    side(parameters | {"steps": 1, "seeds": 1})()
    steps = parameters["steps"] + SET_UP_STEPS, SET_UP_STEPS
    return Net(*(side(parameters | {"steps": count}) for count in steps))


def _harness(parameters: dict[str, Any]) -> Work:
    return lambda: observed("mlp-training", parameters, "train_loss", "seed")["train_loss"].tolist()


def _baseline(parameters: dict[str, Any]) -> Work:
    plainly = PlainTraining(parameters)
    loss = torch.nn.functional.cross_entropy
    return lambda: [loss(net(plainly.inputs), plainly.targets).item() for net in plainly.networks()]


class PlainTraining:
    """An experiment's runs, from the same images and initial weights."""

    def __init__(self, parameters: dict[str, Any]) -> None:
        jobs: list[Any] = list(declared("mlp-training", parameters).jobs())
        self.runs = [job.run for job in jobs]
        self.images = direct_context().output(jobs[0].images).artefacts
        self.inputs = self.scaled(self.images["train_pixels"])
        self.targets = torch.tensor(self.images["train_targets"])

    def scaled(self, pixels: Any) -> torch.Tensor:
        return plain_inputs(pixels, self.images["train_pixels"], self.runs[0].pixels)

    def networks(self) -> Iterator[Any]:
        for run in self.runs:
            start = initial_weights(run.architecture, PIXELS, CLASSES, run_stream(run, "weights"))
            data = self.inputs, self.targets
            weights = train_plainly(run.architecture, start, *data, run.rate, run.steps)
            yield PlainNetwork(run.architecture, weights)
