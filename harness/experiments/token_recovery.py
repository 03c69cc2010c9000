from collections.abc import Iterator, Mapping

from pydantic import Field

from harness.experiment import Column
from harness.experiments._encoders import (
    LAYER_COLUMNS,
    TEXT,
    Count,
    ReadingExperiment,
    SearchPosition,
)
from harness.measure.swaps.jobs import Recovery

BLOCK = 10


class TokenRecovery(ReadingExperiment):
    """Whether an encoder's hidden states still map back to their own tokens.

    At every layer, the state at a position is compared by cosine with the whole vocabulary,
    special tokens included. An empty text has no rows, and is counted.
    """

    positions: Count = Field(8, description="How many of each text's tokens to draw, at most.")
    search_position: SearchPosition = None

    def columns(self) -> Mapping[str, Column]:
        return {
            "text": TEXT,
            **LAYER_COLUMNS,
            "top_1": Column("measure", "The share whose own token is nearest.", bounds=(0, 1)),
            "top_5": Column("measure", "The share with it in the nearest five.", bounds=(0, 1)),
        }

    def jobs(self) -> Iterator[Recovery]:
        for reading in self.readings(BLOCK):
            yield Recovery(
                **reading, positions=self.positions, search_position=self.search_position
            )


EXPERIMENT = TokenRecovery
