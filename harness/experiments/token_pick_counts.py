from collections.abc import Iterator, Mapping

from pydantic import Field

from harness.access.corpus import text_blocks
from harness.experiment import Column
from harness.experiments._encoders import Count, ReadingExperiment, SearchPosition
from harness.measure.swaps.jobs import NORMS, PickCounts


class TokenPickCounts(ReadingExperiment):
    """How often each token is among a text's least-shifting ones, as `token-shifts` picks them.

    A statistic of these counts belongs to a whole sample of texts, so several disjoint samples are
    counted, and the sample is the unit. There is a row for each token that occurs in a sample.
    """

    texts: Count = Field(500, description="How many texts each sample has.")
    samples: Count = Field(10, description="How many samples to draw.")
    picks: Count = Field(5, description="How many positions of each text to pick.")
    search_position: SearchPosition = None

    def columns(self) -> Mapping[str, Column]:
        return {
            "sample": Column("unit", "The sample's number.", int),
            "token": Column("unit", "A vocabulary entry.", str),
            "picked": Column("attribute", "Whether any norm picks it in this sample.", bool),
            "place": Column("attribute", "1 has the most picks over the three norms.", int),
            "occurrences": Column("measure", "How often it occurs.", int, bounds=(1, None)),
            **{
                f"picks_{norm}": Column(
                    "measure", f"How often {norm} picks it.", int, bounds=(0, None)
                )
                for norm in NORMS
            },
            "pick_rate": Column("measure", "Picks by l2 for each occurrence.", bounds=(0, 1)),
        }

    def jobs(self) -> Iterator[PickCounts]:
        blocks = text_blocks(self.corpus(), self.samples * self.texts, self.texts)
        for sample, block in enumerate(blocks):
            reading = self.reading(block)
            reading["units"] = range(sample, sample + 1)
            yield PickCounts(
                **reading, sample=sample, picks=self.picks, search_position=self.search_position
            )


EXPERIMENT = TokenPickCounts
