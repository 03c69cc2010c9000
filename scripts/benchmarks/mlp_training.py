"""Full-batch training of the 784-128-10 network on MNIST, with the images decoded beforehand."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch

from harness.measure.mlp.inputs import run_stream
from harness.measure.mlp.network import initial_weights
from scripts.benchmarks.case import Case, Work
from scripts.benchmarks.public import declared, observed
from tests.direct import DirectContext
from tests.plain.mlp import PlainNetwork, plain_inputs, train_plainly

PIXELS, CLASSES, RUNS = 784, 10, 2


def cases() -> Iterator[Case]:
    # At the paper's rate, raw pixels amplify rounding too fast for two trainings to be compared.
    for images, steps, pixels, rate in [
        (6000, 1000, "raw", 1e-6),
        (60_000, 400, "raw", 1e-6),
        (60_000, 200, "standardised", 0.01),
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
            harness=partial(_harness, parameters),
            beside="PyTorch autograd loop",
            baseline=partial(_baseline, parameters),
            tolerance=1e-3,
        )


def _harness(parameters: dict[str, Any]) -> Work:
    observed("mlp-training", parameters | {"steps": 1, "seeds": 1}, "train_loss", "seed")
    return lambda: observed("mlp-training", parameters, "train_loss", "seed")["train_loss"].tolist()


def _baseline(parameters: dict[str, Any]) -> Work:
    jobs: list[Any] = list(declared("mlp-training", parameters).jobs())
    folder = os.environ.get("HARNESS_DATA_DIR")
    images = DirectContext(folder and Path(folder)).output(jobs[0].images).artefacts
    pixels, targets = images["train_pixels"], torch.tensor(images["train_targets"])
    inputs = plain_inputs(pixels, pixels, jobs[0].run.pixels)

    def loss(run: Any) -> float:
        start = initial_weights(run.architecture, PIXELS, CLASSES, run_stream(run, "weights"))
        weights = train_plainly(run.architecture, start, inputs, targets, run.rate, run.steps)
        logits = PlainNetwork(run.architecture, weights)(inputs)
        return torch.nn.functional.cross_entropy(logits, targets).item()

    return lambda: [loss(job.run) for job in jobs]
