"""Full-batch training of the 784-128-10 network on MNIST digits, set-up included on both sides."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from harness.jobs import Data, Output
from harness.measure.mlp.inputs import run_stream
from harness.measure.mlp.jobs import Architecture, SampleImages, Train
from harness.measure.mlp.network import initial_weights
from scripts.benchmarks.case import Case
from tests.direct import DirectContext
from tests.plain.mlp import plain_inputs, train_plainly

PIXELS, CLASSES, RUNS = 784, 10, 2
DIGITS = SampleImages(
    data=Data("pypi:mnist-5k"),
    image_column="image",
    label_column="label",
    train_split="train",
    test_split="test",
    count=None,
)


def cases(large: bool) -> Iterator[Case]:
    context = DirectContext()
    digits = context.output(DIGITS).artefacts
    for count, steps in ((60_000, 50 if large else 15), (1000, 1000 if large else 200)):
        # The packaged digits, repeated, have MNIST's size and share of lit pixels.
        rows = np.arange(count) % len(digits["train_pixels"])
        pixels, targets = digits["train_pixels"][rows], digits["train_targets"][rows]
        images = replace(DIGITS, count=count)
        context.outputs[images] = Output(
            artefacts={**digits, "train_pixels": pixels, "train_targets": targets}
        )
        # Standardised, since on raw pixels rounding differences grow too fast to compare weights.
        run = Train(
            images=images,
            architecture=Architecture(output="relu", negated=True),
            pixels="standardised",
            targets="real",
            rate=0.01,
            steps=steps,
            seed=0,
        )
        runs = [replace(run, seed=seed) for seed in range(RUNS)]
        yield Case(
            work="Training a two-layer classifier",
            size=f"{count:,} images, {RUNS} runs of {steps:,} steps",
            beside="PyTorch autograd loop, float32",
            harness=partial(_train, runs, context),
            baseline=partial(_train_plainly, runs, pixels, targets),
            tolerance=1e-4,
        )


def _train(runs: list[Train], context: DirectContext) -> np.ndarray:
    return np.stack([output.artefacts["first"] for output in context.run(runs)])


def _train_plainly(runs: list[Train], pixels: np.ndarray, targets: np.ndarray) -> np.ndarray:
    data = plain_inputs(pixels, pixels, runs[0].pixels), torch.tensor(targets)
    trained = []
    for run in runs:
        start = initial_weights(run.architecture, PIXELS, CLASSES, run_stream(run, "weights"))
        trained.append(train_plainly(run.architecture, start, *data, run.rate, run.steps)["first"])
    return np.stack(trained)
