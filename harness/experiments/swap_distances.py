from collections.abc import Iterator, Mapping
from itertools import product
from typing import Self

from pydantic import Field, model_validator

from harness.experiment import Column
from harness.experiments._distinct import Distinct
from harness.experiments._encoders import (
    LAYER_COLUMNS,
    TEXT,
    Count,
    ReadingExperiment,
    SearchPosition,
)
from harness.measure.swaps.jobs import POSITIONS, Metric, Swap, SwapDistances

BLOCK = 10


class DistancesAfterSwaps(ReadingExperiment):
    """How far each hidden state of an encoder moves when one token is swapped.

    A text's positions are ranked by how little hidden state 0 moves (L2) when the token there is
    swapped for its nearest neighbour. At the position of each rank, the token is replaced by that
    neighbour (`minimal`), by a random entry or by the farthest one (`maximal`). Special tokens
    neither replace nor are replaced. A text with too few tokens for a rank has no rows at that
    rank, and is counted.
    """

    ranks: Distinct[Count] = Field((1, 2, 3, 4, 5), description="1 is the least-shifting position.")
    swaps: Distinct[Swap] = Field(("minimal",), description="What replaces the token.")
    metrics: Distinct[Metric] = Field(("cosine",), description="What makes an entry near or far.")
    search_position: SearchPosition = None

    @model_validator(mode="after")
    def _ranks_fit(self) -> Self:
        if max(self.ranks) > self.tokens - 2:
            raise ValueError(
                f"Texts of {self.tokens} tokens hold {self.tokens - 2} that can be swapped. Lower"
                " `ranks` or raise `tokens`"
            )
        return self

    def columns(self) -> Mapping[str, Column]:
        return {
            "text": TEXT,
            "swap": Column("condition", "What replaced the token.", str),
            "metric": Column("condition", "How neighbours were chosen.", str),
            "rank": Column("condition", "The rank of the swapped position.", int),
            "positions": Column("condition", "The positions measured.", str, levels=POSITIONS),
            **LAYER_COLUMNS,
            "distance": Column(
                "measure", "The L2 distance over those positions together.", bounds=(0, None)
            ),
            "norm": Column("measure", "The L2 norm of the clean state there.", bounds=(0, None)),
            "relative": Column("measure", "The distance over the norm.", bounds=(0, None)),
            "cosine": Column("measure", "1 - cosine, averaged over positions.", bounds=(0, 2)),
        }

    def jobs(self) -> Iterator[SwapDistances]:
        for reading in self.readings(BLOCK):
            for swap, metric, rank in product(self.swaps, self.metrics, self.ranks):
                yield SwapDistances(
                    **reading,
                    search_position=self.search_position,
                    swap=swap,
                    metric=metric,
                    rank=rank,
                    labels={"swap": swap, "metric": metric, "rank": rank},
                )


EXPERIMENT = DistancesAfterSwaps
