"""Jobs that look inside a translation model, score its output and fine-tune it."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar, Literal

from harness.jobs import Job, Model
from harness.measure.similarity.jobs import Scoring, Sentences

Stack = Literal["encoder", "decoder"]
Pairing = Literal["pooled", "same_token", "cross_attention"]

MODEL_LIBRARIES = ("numpy", "torch", "transformers", "tokenizers")


@dataclass(frozen=True, kw_only=True)
class Direction:
    source: str  # a column
    target: str
    source_name: str  # what the model calls the language
    target_name: str
    prompt: str


@dataclass(frozen=True, kw_only=True)
class Reading(Job):
    """One layer's token states or, without a layer, the cross-attention links of a direction."""

    function: ClassVar = "harness.measure.translation.readings:run"
    libraries: ClassVar = MODEL_LIBRARIES

    model: Model
    sentences: Sentences
    direction: Direction
    stack: Stack
    layer: int | None

    def group(self) -> Hashable:
        return self.model, self.sentences, self.direction

    def cost(self) -> float:
        # A pass is shared by the jobs of about five layers.
        return 0.015 * self.sentences.rough_tokens()


@dataclass(frozen=True, kw_only=True)
class Comparison(Job):
    function: ClassVar = "harness.measure.translation.comparisons:run"
    libraries: ClassVar = ("numpy", "scipy", "torch")

    states: tuple[Reading, ...]  # two
    links: tuple[Reading, ...]  # two, to pair by cross-attention
    pairing: Pairing
    sentences: Sentences
    scoring: Scoring

    def cost(self) -> float:
        return 20.0


@dataclass(frozen=True, kw_only=True)
class Quality(Job):
    function: ClassVar = "harness.measure.translation.quality:run"
    libraries: ClassVar = (*MODEL_LIBRARIES, "sacrebleu")

    model: Model
    sentences: Sentences
    direction: Direction

    def group(self) -> Hashable:
        return self.model, self.sentences

    def cost(self) -> float:
        return 0.15 * self.sentences.rough_tokens()


@dataclass(frozen=True, kw_only=True)
class Probe(Job):
    """A direction's encoder states and translations before any fine-tuning."""

    function: ClassVar = "harness.measure.translation.fine_tuning:before"
    libraries: ClassVar = (*MODEL_LIBRARIES, "sacrebleu")

    model: Model
    sentences: Sentences
    direction: Direction

    def group(self) -> Hashable:
        return self.model, self.sentences

    def cost(self) -> float:
        return 0.15 * self.sentences.rough_tokens()


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """Training on one direction, with the articles that the probes leave."""

    direction: Direction
    steps: int
    batch_size: int
    learning_rate: float
    seed: int


@dataclass(frozen=True, kw_only=True)
class Shift(Job):
    """How far one fine-tuning run moves one direction."""

    function: ClassVar = "harness.measure.translation.fine_tuning:after"
    libraries: ClassVar = (*Probe.libraries, "scipy")

    model: Model
    sentences: Sentences
    direction: Direction
    language: str  # the column of the direction's two that the rows are about
    before: Probe
    tuning: Tuning
    scoring: Scoring

    def group(self) -> Hashable:
        return self.model, self.sentences, self.tuning

    def cost(self) -> float:
        # A run is shared by the jobs of about ten languages.
        return self.before.cost() + self.tuning.steps * self.tuning.batch_size
