"""The jobs that sample images, train two-layer classifiers on them and measure the result."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from harness.jobs import Data, Job

Activation = Literal["relu", "abs"]
OutputActivation = Literal["none", "relu", "abs", "leaky-relu", "relu-leaky-gradient"]
Head = Literal["linear", "offset-l2", "offset-l2-unsquared"]
Pixels = Literal["raw", "standardised"]
Targets = Literal["real", "shuffled"]

# Costs are estimated before the data is opened, as if it were MNIST.
TYPICAL_IMAGES = 60_000
TYPICAL_GFLOP_PER_IMAGE_AND_UNIT = 1.2e-6


@dataclass(frozen=True)
class Architecture:
    """Pixels, a linear layer, `hidden`, the head, `output`, and a negation if `negated`."""

    width: int = 128
    hidden: Activation = "relu"
    head: Head = "linear"
    bias: bool = False
    output: OutputActivation = "none"
    negated: bool = False


@dataclass(frozen=True, kw_only=True)
class SampleImages(Job):
    """Flattened images and class numbers, decoded once for all the runs on them."""

    function = "harness.measure.mlp.images:sample_images"
    libraries = ("numpy", "pillow")

    data: Data
    image_column: str
    label_column: str
    train_split: str
    test_split: str
    count: int | None


@dataclass(frozen=True, kw_only=True)
class Train(Job):
    """The weights of one network after full-batch gradient descent."""

    function = "harness.measure.mlp.training:train_networks"

    images: SampleImages
    architecture: Architecture
    pixels: Pixels
    targets: Targets
    rate: float
    steps: int
    seed: int

    def group(self) -> Hashable:
        return self.images, self.pixels

    def cost(self) -> float:
        images = self.images.count or TYPICAL_IMAGES
        return self.steps * images * self.architecture.width * TYPICAL_GFLOP_PER_IMAGE_AND_UNIT


@dataclass(frozen=True, kw_only=True)
class Inspect(Job):
    """A measurement of one trained network."""

    run: Train
    # A job is given the outputs of its own fields only, not those of their fields.
    images: SampleImages = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "images", self.run.images)

    def group(self) -> Hashable:
        return self.run.group()


@dataclass(frozen=True, kw_only=True)
class Evaluate(Inspect):
    function = "harness.measure.mlp.evaluation:evaluate"


@dataclass(frozen=True, kw_only=True)
class CorrelateWithPrototypes(Inspect):
    function = "harness.measure.mlp.prototypes:correlate_with_prototypes"
    libraries = ("numpy", "scikit-learn", "scipy", "torch")
