"""Jobs that train a text encoder or read texts with one."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from harness.access.corpus import Corpus, TextBlock
from harness.jobs import Job, Model

LIBRARIES = ("numpy", "torch", "transformers", "tokenizers")
# Of BERT-base. Planning cannot open a model to ask its size.
GFLOP_PER_TOKEN = 0.17


@dataclass(frozen=True)
class Cut:
    """How a long text is shortened. `tokens` counts the two that mark its ends."""

    tokens: int
    keep: Literal["start", "end"]


@dataclass(frozen=True, kw_only=True)
class FineTuning(Job):
    """Trains a classifier, and leaves its weights as artefacts."""

    function = "harness.measure.encoders.fine_tuning:fine_tune"
    libraries = LIBRARIES

    base: Model
    training: Corpus
    held_out: Corpus
    texts: int
    cut: Cut
    epochs: int
    batch: int
    learning_rate: float

    def cost(self) -> float:
        return 3 * self.epochs * self.texts * self.cut.tokens * GFLOP_PER_TOKEN


@dataclass(frozen=True, kw_only=True)
class Reading(Job):
    """One block of texts through one encoder."""

    libraries = LIBRARIES

    model: Model | FineTuning
    block: TextBlock
    cut: Cut

    def group(self) -> Hashable:
        return self.model, self.block, self.cut

    def cost(self) -> float:
        return len(self.block.places) * self.cut.tokens * GFLOP_PER_TOKEN


@dataclass(frozen=True, kw_only=True)
class Accuracy(Reading):
    function = "harness.measure.encoders.accuracy:accuracy"
