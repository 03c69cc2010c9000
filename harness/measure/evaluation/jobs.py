"""Jobs that score one model on one block of a benchmark."""

from dataclasses import dataclass
from typing import Literal

from harness.access.corpus import TextBlock
from harness.jobs import Data, Job, Model

Reading = Literal["index", "position", "text"]
# Of a model of 100 million weights on 100 tokens. Planning can open neither model nor data.
GFLOP_PER_EXAMPLE = 20.0


@dataclass(frozen=True)
class Benchmark:
    """The distinct examples of one split, in an order that depends on their content and a seed."""

    data: Data
    split: str
    seed: int


@dataclass(frozen=True, kw_only=True)
class Evaluation(Job):
    libraries = ("numpy", "torch", "transformers", "tokenizers")

    model: Model

    def cost(self) -> float:
        return len(self.units or ()) * GFLOP_PER_EXAMPLE


@dataclass(frozen=True, kw_only=True)
class OnExamples(Evaluation):
    benchmark: Benchmark
    start: int
    stop: int


@dataclass(frozen=True, kw_only=True)
class Classify(OnExamples):
    function = "harness.measure.evaluation.classification:classify"

    columns: tuple[str, ...]
    label_column: str
    # Each class of the model with its label in the data set. Empty to match them by name.
    classes: tuple[tuple[str, str | None], ...]
    tokens: int


@dataclass(frozen=True, kw_only=True)
class Choose(OnExamples):
    function = "harness.measure.evaluation.choices:choose"

    prompt: tuple[str, ...]  # text and names of columns in turn, starting with text
    choices: tuple[str, ...]
    answer: str
    answer_as: Reading | None
    window: int


@dataclass(frozen=True, kw_only=True)
class Score(Evaluation):
    function = "harness.measure.evaluation.likelihood:score"

    block: TextBlock
    window: int
    stride: int
