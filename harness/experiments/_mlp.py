"""The settings that the experiments on two-layer classifiers share."""

import itertools
from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from harness.experiment import Column, Experiment, Parameters
from harness.experiments._distinct import EACH_ONCE
from harness.jobs import Data, Job
from harness.measure.mlp.jobs import (
    Activation,
    Architecture,
    Head,
    Inspect,
    OutputActivation,
    Pixels,
    SampleImages,
    Targets,
    Train,
)

RUN_COLUMNS = {
    "seed": Column("unit", "One run. Runs under different conditions are independent.", int),
    "model": Column("condition", "The network's name in `models`.", str),
    "pixels": Column("condition", "How the pixels are scaled.", str),
    "rate": Column("condition", "The learning rate.", float),
    "targets": Column("condition", "Whether the training labels are real or shuffled.", str),
}


class Network(Parameters):
    """A linear layer, an activation, a head, an output activation and an optional negation."""

    hidden: Activation = Field("relu", description="The activation of the hidden layer.")
    head: Head = Field(
        "linear",
        description="`offset-l2` is the norm of alpha * (hidden - centre), with an alpha and a"
        " centre for each class. In `offset-l2-unsquared` alpha multiplies the squares instead.",
    )
    bias: bool = Field(False, description="Whether a linear head has a bias.")
    output: OutputActivation = Field(
        "none",
        description="The activation of a linear head. `leaky-relu` has slope 0.1 below zero;"
        " `relu-leaky-gradient` has that slope in the backward pass only.",
    )
    negated: bool = Field(False, description="Whether the logits are minus the outputs.")

    @model_validator(mode="after")
    def _distances_stand_alone(self) -> Self:
        if self.head != "linear" and (self.bias or self.output != "none"):
            raise ValueError(f"The head {self.head} takes no `bias` or `output`. Remove them.")
        return self


class MlpRuns(Experiment):
    dataset: str = Field(description="An image data set, by hub id or folder.")
    config: str | None = Field(None, description="The data set's configuration.")
    image_column: str = Field("image", description="The column of images, all of one size.")
    label_column: str = Field("label", description="The column of classes.")
    train_split: str = Field("train", description="The split to train on.")
    test_split: str = Field("test", description="The held-out split, which is used whole.")
    images: Annotated[int, Field(ge=2)] | None = Field(
        None, description="How many training images, the same for every run. Default: all."
    )
    models: dict[str, Network] = Field(min_length=1, description="The networks, by name.")
    width: PositiveInt = Field(128, description="The number of hidden units.")
    pixels: Annotated[list[Pixels], EACH_ONCE] = Field(
        ["standardised"],
        min_length=1,
        description="`raw` is 0 to 255. `standardised` has mean 0 and SD 1 over all the pixels"
        " of the training images.",
    )
    rates: Annotated[list[PositiveFloat], EACH_ONCE] = Field(
        [0.001], min_length=1, description="Learning rates."
    )
    targets: Annotated[list[Targets], EACH_ONCE] = Field(
        ["real"], min_length=1, description="`shuffled` permutes the training labels, as a control."
    )
    steps: PositiveInt = Field(5000, description="Updates, each on all the training images.")
    seeds: PositiveInt = Field(10, description="Runs of each model under each condition.")
    seeds_of: dict[str, PositiveInt] = Field(
        {}, description="Another number of runs for some models, such as those that collapse."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name in self.seeds_of.keys() - self.models.keys():
            raise ValueError(f"`seeds_of` names {name}. Use one of: {', '.join(self.models)}.")
        if self.train_split == self.test_split:
            raise ValueError("`test_split` is the training split. Name a held-out one.")
        return self

    def inspections(self, inspect: type[Inspect]) -> Iterator[Job]:
        """One job of the given class for each run."""
        images = SampleImages(
            data=Data(self.dataset, self.config),
            image_column=self.image_column,
            label_column=self.label_column,
            train_split=self.train_split,
            test_split=self.test_split,
            count=self.images,
        )
        arms = itertools.product(self.models, self.pixels, self.rates, self.targets)
        for model, pixels, rate, targets in arms:
            architecture = Architecture(width=self.width, **self.models[model].model_dump())
            for seed in range(self.seeds_of.get(model, self.seeds)):
                run = Train(
                    images=images,
                    architecture=architecture,
                    pixels=pixels,
                    targets=targets,
                    rate=rate,
                    steps=self.steps,
                    seed=seed,
                )
                yield inspect(
                    run=run,
                    labels={
                        "seed": seed,
                        "model": model,
                        "pixels": pixels,
                        "rate": rate,
                        "targets": targets,
                    },
                    units=range(seed, seed + 1),
                )
