"""The jobs that measure a causal language model under input noise."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from harness.access.corpus import TextBlock
from harness.jobs import Job, Model

Kind = Literal["token", "token-text", "char", "resegment", "shuffle", "word-shuffle"]
Method = Literal["head", "channels"]

# That of GPT-2 small. A job is planned before its model is known.
GFLOP_PER_TOKEN = 0.25
MODEL_LIBRARIES = ("numpy", "torch", "transformers", "tokenizers", "rapidfuzz")


@dataclass(frozen=True)
class Noise:
    kind: Kind
    percent: float
    matched: bool = False  # `percent` is the share of tokens to change, whatever rate that takes


@dataclass(frozen=True)
class Passages:
    """A block of texts as one model reads them."""

    model: Model
    block: TextBlock
    length: int
    leading_space: bool

    @property
    def pass_cost(self) -> float:
        return len(self.block.places) * self.length * GFLOP_PER_TOKEN


@dataclass(frozen=True, kw_only=True)
class NoisyJob(Job):
    """Jobs on the same passages are fused, so that they share the clean text's pass."""

    libraries = MODEL_LIBRARIES

    passages: Passages
    noise: Noise

    def group(self) -> Hashable:
        return self.passages

    def cost(self) -> float:
        return self.passages.pass_cost if self.noise.percent else 0.0


@dataclass(frozen=True, kw_only=True)
class NoisyPass(NoisyJob):
    """Rows of behaviour. Its artefacts hold similarity by layer and entropy by head."""

    function = "harness.measure.causal.sweep:sweep"


@dataclass(frozen=True, kw_only=True)
class Continuation(NoisyJob):
    function = "harness.measure.causal.continuation:continue_greedily"

    new_tokens: int


@dataclass(frozen=True, kw_only=True)
class TableJob(Job):
    """Rearranges what other jobs measured."""

    libraries = ("numpy",)

    def cost(self) -> float:
        return 0.0


@dataclass(frozen=True, kw_only=True)
class LayerSimilarity(TableJob):
    function = "harness.measure.causal.tables:layer_similarity"

    noisy_pass: NoisyPass


@dataclass(frozen=True, kw_only=True)
class EntropySlopes(TableJob):
    function = "harness.measure.causal.tables:entropy_slopes"

    passes: tuple[NoisyPass, ...]  # of one block and one kind of noise


@dataclass(frozen=True)
class NamedHead:
    layer: int
    index: int

    @property
    def name(self) -> str:
        return f"L{self.layer}H{self.index}"


@dataclass(frozen=True)
class SteepHead:
    """The head at one place in the order of falling absolute entropy slope."""

    rank: int
    slopes: tuple[EntropySlopes, ...]


@dataclass(frozen=True)
class RandomHead:
    """The head at one place in a seeded order of all heads."""

    rank: int


Pick = NamedHead | SteepHead | RandomHead


@dataclass(frozen=True, kw_only=True)
class HeadAblation(NoisyJob):
    function = "harness.measure.causal.ablation:ablate"

    head: Pick
    method: Method

    def group(self) -> Hashable:
        # A name that this model lacks must not take the other heads down with it.
        return self.passages, isinstance(self.head, NamedHead)

    def cost(self) -> float:
        # A resumed pass is two thirds of a whole one. Random heads share their clean side.
        return self.passages.pass_cost * (0.9 if isinstance(self.head, RandomHead) else 1.3)


@dataclass(frozen=True, kw_only=True)
class HeadImportance(TableJob):
    function = "harness.measure.causal.tables:head_importance"

    ablations: tuple[HeadAblation, ...]  # of one head, noise and method, block by block
    slopes: tuple[EntropySlopes, ...]
