from collections.abc import Iterator, Mapping
from typing import get_args

from pydantic import Field

from harness.experiment import Column
from harness.experiments._encoders import Count, EncoderExperiment, SearchPosition
from harness.measure.swaps.jobs import Commonness, Entries


class ShiftByCommonness(EncoderExperiment):
    """The embedding shift of a minimal swap, for tokens drawn evenly from rare to common.

    Tokens are counted in whole texts. Commonness is log(1 + count), scaled to run from 0 to 1 over
    the tokens that occur. Each token drawn is put at a random position and swapped for its
    cosine-nearest neighbour among `all` entries, or among the `attested` ones that occur in the
    texts, which leaves out junk such as [unused7].
    """

    texts: int | None = Field(None, ge=1, description="How many texts to count. Default: all.")
    tokens: int = Field(60, ge=3, description="Positions are drawn from a text of this length.")
    bins: Count = Field(10, description="How many equal ranges of commonness to draw from.")
    per_bin: Count = Field(50, description="How many tokens to draw from each, at most.")
    search_position: SearchPosition = None

    def columns(self) -> Mapping[str, Column]:
        return {
            "token": Column("unit", "A vocabulary entry.", str),
            "entries": Column("condition", "The entries that may replace it.", str),
            "count": Column("attribute", "How often it occurs.", int),
            "commonness": Column("attribute", "Its scaled log count."),
            "bin": Column("attribute", "0 holds the rarest tokens.", int),
            "position": Column("attribute", "Where it was put.", int),
            "neighbour": Column("attribute", "What replaced it.", str),
            "junk_neighbour": Column("measure", "1 if that never occurs.", int, bounds=(0, 1)),
            "shift": Column("measure", "The L2 shift of hidden state 0.", bounds=(0, None)),
        }

    def jobs(self) -> Iterator[Commonness]:
        for entries in get_args(Entries):
            yield Commonness(
                model=self.weights(),
                corpus=self.corpus(),
                texts=self.texts,
                tokens=self.tokens,
                search_position=self.search_position,
                bins=self.bins,
                per_bin=self.per_bin,
                entries=entries,
                labels={"entries": entries},
            )


EXPERIMENT = ShiftByCommonness
