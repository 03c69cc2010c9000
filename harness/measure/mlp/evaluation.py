"""Accuracy and unit activity of trained networks."""

import math
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from harness.jobs import Context, Output
from harness.measure.mlp.jobs import Evaluate
from harness.measure.mlp.network import DISTANCE_FLOOR
from harness.measure.mlp.trained import Trained, trained_networks

ACTIVE_ABOVE = 1e-6
RARE_BELOW = 0.01


def evaluate(jobs: Sequence[Evaluate], context: Context) -> Iterator[Output]:
    for job, network in zip(jobs, trained_networks(jobs, context), strict=True):
        measures = _measures(network)
        diverged = network.diverged()
        if diverged:
            # The argmax of NaNs is a class like any other, and would pass for an accuracy.
            measures = dict.fromkeys(measures, math.nan)
        row = {**measures, "diverged": int(diverged)}
        run = job.run
        name = f"{run.architecture}, {run.pixels}, {run.targets}, rate {run.rate}, seed {run.seed}"
        yield Output(
            rows={column: [value] for column, value in row.items()},
            tallies={"runs that diverged": [name]} if diverged else {},
        )


def _measures(network: Trained) -> dict[str, float]:
    train, test = network.train, network.test
    outputs, hidden = _activity(test.logits), _activity(test.hidden.T)
    loss = torch.nn.functional.cross_entropy(train.logits.T, network.train_targets)
    offset = network.architecture.head != "linear"
    return {
        "accuracy": _percent(test.logits.argmax(0) == network.test_targets),
        "train_accuracy": _percent(train.logits.argmax(0) == network.train_targets),
        "train_loss": loss.item(),
        "dead_outputs": _percent(outputs == 0),
        "train_dead_outputs": _percent(_activity(train.logits) == 0),
        "rare_outputs": _percent(outputs < RARE_BELOW),
        "dead_hidden": _percent(hidden == 0),
        "rare_hidden": _percent(hidden < RARE_BELOW),
        "negative_alphas": _percent(network.weights["alphas"] < 0) if offset else 0.0,
        "floored_outputs": _percent(test.head <= math.sqrt(DISTANCE_FLOOR)) if offset else 0.0,
    }


def _activity(values: Tensor) -> Tensor:
    """Of units by images, the share of images on which each unit is active."""
    return (values.abs() > ACTIVE_ABOVE).double().mean(1)


def _percent(flags: Tensor) -> float:
    return 100 * int(flags.sum()) / flags.numel()
