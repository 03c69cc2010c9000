"""Fine-tuning a translation model on one direction."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice

import torch

from harness.access.batches import pad
from harness.access.models import LoadedModel
from harness.access.sampling import stream
from harness.jobs import ExperimentError
from harness.measure.translation.jobs import Tuning
from harness.measure.translation.translator import Example, forced_inputs

IGNORED = -100


def fine_tune(
    model: LoadedModel,
    examples: Sequence[Example],
    tuning: Tuning,
    progress: Callable[[float], None],
) -> None:
    """Train every weight in place, with dropout, and leave the model frozen."""
    network = model.network
    # Adafactor's steps are relative to each tensor's size. Adam's are not, and would leave T5's
    # large embeddings as they are whatever the gradient.
    optimizer = torch.optim.Adafactor(network.parameters(), lr=tuning.learning_rate)
    order = _epochs(len(examples), tuning.seed)
    network.train()
    with torch.random.fork_rng(), torch.enable_grad():
        torch.manual_seed(int(stream(tuning.seed, "dropout").integers(2**63)))
        for step in range(tuning.steps):
            loss = batch_loss(model, [examples[i] for i in islice(order, tuning.batch_size)])
            if not loss.isfinite():
                raise ExperimentError("Fine-tuning diverged. Lower `learning_rate`.")
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            progress((step + 1) / tuning.steps)
    network.eval().requires_grad_(False)


def batch_loss(model: LoadedModel, batch: Sequence[Example]) -> torch.Tensor:
    targets = pad(model, [example.target.ids for example in batch], range(len(batch)))
    labels = targets.ids.masked_fill(targets.mask == 0, IGNORED)
    return model.network(**forced_inputs(model, batch), labels=labels).loss


def _epochs(size: int, seed: int) -> Iterator[int]:
    for epoch in count():
        yield from stream(seed, "epoch", epoch).permutation(size).tolist()
