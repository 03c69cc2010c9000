"""What a run is fed: its scaled pixels and its training targets."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from harness.access.sampling import stream
from harness.jobs import ExperimentError
from harness.measure.mlp.jobs import Pixels, Train


@dataclass(frozen=True)
class Scaling:
    """An input is `pixel * scale + shift`."""

    scale: float
    shift: float

    @classmethod
    def fit(cls, kind: Pixels, pixels: np.ndarray) -> "Scaling":
        if kind == "raw":
            return cls(1.0, 0.0)
        spread = float(pixels.std())
        if spread == 0:
            raise ExperimentError("The training images are blank. Check `image_column`.")
        return cls(1 / spread, -float(pixels.mean()) / spread)

    def inputs(self, pixels: np.ndarray) -> Tensor:
        """Images by inputs. The last input is 1, so that the bias is one more row of weights."""
        scaled = torch.tensor(pixels).float().mul_(self.scale).add_(self.shift)
        return torch.nn.functional.pad(scaled, (0, 1), value=1.0)


def run_stream(run: Train, purpose: str) -> np.random.Generator:
    """Runs that differ in any condition are independent, even under one seed."""
    arm = (repr(run.architecture), run.pixels, run.targets, run.rate)
    return stream("mlp", purpose, *arm, run.seed)


def training_targets(run: Train, real: np.ndarray) -> Tensor:
    shuffled = run.targets == "shuffled"
    return torch.tensor(run_stream(run, "targets").permutation(real) if shuffled else real)
