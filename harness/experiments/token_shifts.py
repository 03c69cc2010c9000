from collections.abc import Iterator, Mapping

from pydantic import Field

from harness.experiment import Column
from harness.experiments._encoders import TEXT, Count, ReadingExperiment, SearchPosition
from harness.measure.swaps.jobs import NORMS, TokenShifts

BLOCK = 100


class ShiftsByPosition(ReadingExperiment):
    """How far hidden state 0 moves when each token is swapped for its cosine-nearest neighbour.

    There is a row for each token of each text. Under each of the norms `l1`, `l2` and `linf`, the
    positions that shift least are picked. An empty text has no rows, and is counted.
    """

    picks: Count = Field(5, description="How many positions of each text to pick.")
    search_position: SearchPosition = None

    def columns(self) -> Mapping[str, Column]:
        kinds = ("punctuation", "number", "word")
        return {
            "text": TEXT,
            "position": Column("condition", "1 is the text's first token.", int),
            "token": Column("attribute", "The token there.", str),
            "neighbour": Column("attribute", "Its nearest neighbour.", str),
            "kind": Column("attribute", "Numbers are digits or English words.", str, levels=kinds),
            "punctuation_or_number": Column("measure", "1 unless a word.", int, bounds=(0, 1)),
            **{
                f"shift_{norm}": Column("measure", f"The shift under {norm}.", bounds=(0, None))
                for norm in NORMS
            },
            **{
                f"picked_{norm}": Column("measure", f"1 if {norm} picks it.", int, bounds=(0, 1))
                for norm in NORMS
            },
        }

    def jobs(self) -> Iterator[TokenShifts]:
        for reading in self.readings(BLOCK):
            yield TokenShifts(**reading, picks=self.picks, search_position=self.search_position)


EXPERIMENT = ShiftsByPosition
