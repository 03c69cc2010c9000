"""Running trained networks on their training and test images."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from harness.jobs import Context
from harness.measure.mlp.inputs import Scaling, training_targets
from harness.measure.mlp.jobs import Architecture, Inspect
from harness.measure.mlp.network import Pass, Weights


@dataclass(frozen=True)
class Trained:
    architecture: Architecture
    weights: Weights
    classes: np.ndarray
    train: Pass
    train_targets: Tensor  # those that it was trained on, so shuffled in that control
    test: Pass
    test_targets: Tensor

    def diverged(self) -> bool:
        values = (*self.weights.values(), self.train.logits, self.test.logits)
        return not all(tensor.isfinite().all() for tensor in values)


def trained_networks(jobs: Sequence[Inspect], context: Context) -> Iterator[Trained]:
    images = context.output(jobs[0].images).artefacts
    scaling = Scaling.fit(jobs[0].run.pixels, images["train_pixels"])
    train, test = scaling.inputs(images["train_pixels"]), scaling.inputs(images["test_pixels"])
    for job in jobs:
        architecture = job.run.architecture
        stored = context.output(job.run).artefacts
        weights = {name: torch.tensor(values) for name, values in stored.items()}
        yield Trained(
            architecture=architecture,
            weights=weights,
            classes=images["classes"],
            train=Pass(architecture, weights, train @ weights["first"]),
            train_targets=training_targets(job.run, images["train_targets"]),
            test=Pass(architecture, weights, test @ weights["first"]),
            test_targets=torch.tensor(images["test_targets"]),
        )
