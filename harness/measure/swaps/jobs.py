"""Jobs that swap one token for another entry of the vocabulary, or look entries up."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Literal

from harness.access.corpus import Corpus
from harness.jobs import Job, Model
from harness.measure.encoders.jobs import LIBRARIES, FineTuning, Reading

Metric = Literal["cosine", "l2"]
Swap = Literal["minimal", "random", "maximal"]
Entries = Literal["all", "attested"]

NORMS = {"l1": 1.0, "l2": 2.0, "linf": float("inf")}
POSITIONS = ("all", "swapped", "rest")
# A search of the vocabulary costs about this share of a token's pass through the encoder.
SEARCH_COST = 0.28


@dataclass(frozen=True, kw_only=True)
class Search(Reading):
    # Entries are compared as hidden state 0 at this position, or as table rows if it is None.
    search_position: int | None


@dataclass(frozen=True, kw_only=True)
class TokenShifts(Search):
    function = "harness.measure.swaps.least_shifting:token_shifts"

    picks: int

    def cost(self) -> float:
        return super().cost() * SEARCH_COST / 10  # most tokens were searched for before


@dataclass(frozen=True, kw_only=True)
class PickCounts(TokenShifts):
    function = "harness.measure.swaps.least_shifting:pick_counts"

    sample: int


@dataclass(frozen=True, kw_only=True)
class SwapDistances(Search):
    function = "harness.measure.swaps.distances:swap_distances"

    swap: Swap
    metric: Metric
    rank: int

    def group(self) -> Hashable:
        return super().group(), self.search_position


@dataclass(frozen=True, kw_only=True)
class Recovery(Search):
    function = "harness.measure.swaps.recovery:recover"

    positions: int


@dataclass(frozen=True, kw_only=True)
class Commonness(Job):
    function = "harness.measure.swaps.commonness:shifts_by_commonness"
    libraries = LIBRARIES

    model: Model | FineTuning
    corpus: Corpus
    texts: int | None
    tokens: int
    search_position: int | None
    bins: int
    per_bin: int
    entries: Entries

    def group(self) -> Hashable:
        return replace(self, entries="all")

    def cost(self) -> float:
        return 500.0  # nearly all of it is tokenising
