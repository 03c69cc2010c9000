"""Jobs that erase the tokens that a layer ranks highest or lowest."""

from dataclasses import dataclass
from typing import Literal

from harness.measure.encoders.jobs import Reading

Ranking = Literal["top", "bottom", "random"]
Method = Literal["delete", "mask"]
Score = Literal["magnitude", "signed"]

TYPICAL_DISTINCT_SETS = 9  # among the twelve layers of BERT-base


@dataclass(frozen=True, kw_only=True)
class Erasure(Reading):
    function = "harness.measure.erasure.drops:erase"

    ranking: Ranking
    method: Method
    k: int
    score: Score | None = None  # of a top or bottom ranking
    draws: int = 0  # of a random ranking

    def cost(self) -> float:
        return (self.draws or TYPICAL_DISTINCT_SETS) * super().cost()
