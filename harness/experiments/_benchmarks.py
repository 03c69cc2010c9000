"""Parameters and columns of the experiments that score several models on one benchmark."""

from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from harness.experiment import Column, Experiment, Parameters
from harness.jobs import Data, Model
from harness.measure.evaluation.jobs import Benchmark

BLOCK = 50
MODEL = Column("condition", "The model's name, or what it is `called`.", str)
EXAMPLE = Column("unit", "A hash of the example.", str)
CORRECT = Column("measure", "1 if the prediction is the label.", int, bounds=(0, 1))

Window = Annotated[
    int,
    Field(ge=2, description="The most tokens read at once; fewer if a model has fewer positions."),
]


class Contender(Parameters):
    name: str = Field(min_length=1, description="A hub id or a folder.")
    revision: str | None = Field(None, description="A commit, tag or branch on the hub.")
    called: str | None = Field(None, min_length=1, description="Its level in the `model` column.")

    @property
    def level(self) -> str:
        return self.called or self.name

    def job_fields(self) -> dict[str, Any]:
        return {"model": Model(self.name, self.revision), "labels": {"model": self.level}}


Kind = TypeVar("Kind", bound=Contender)


def _named(given: Any) -> Any:
    listed = given if isinstance(given, list | tuple) else [given]
    return [{"name": each} if isinstance(each, str) else each for each in listed]


def _told_apart(models: tuple[Kind, ...]) -> tuple[Kind, ...]:
    if len({model.level for model in models}) < len(models):
        raise ValueError("Two models have the same name. Tell them apart with `called`")
    return models


Contenders = Annotated[
    tuple[Kind, ...],
    Field(min_length=1),
    AfterValidator(_told_apart),
    BeforeValidator(_named, json_schema_input_type=Any),
]


class BenchmarkExperiment(Experiment):
    dataset: str = Field(min_length=1, description="A hub id or a folder.")
    config: str | None = Field(None, description="The data set's configuration.")
    split: str = Field("test", description="The split to draw from.")
    seed: int = Field(0, ge=0, description="Sets the sample.")


class ExamplesExperiment(BenchmarkExperiment):
    examples: int = Field(500, ge=1, description="How many distinct examples to draw.")

    def blocks(self) -> Iterator[dict[str, Any]]:
        """The fields that a job has for each block of examples."""
        benchmark = Benchmark(Data(self.dataset, self.config), self.split, self.seed)
        for start in range(0, self.examples, BLOCK):
            stop = min(start + BLOCK, self.examples)
            yield {
                "benchmark": benchmark,
                "start": start,
                "stop": stop,
                "units": range(start, stop),
            }
