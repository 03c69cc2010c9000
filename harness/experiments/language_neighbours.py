from collections.abc import Iterator, Mapping
from typing import Self

from pydantic import Field, model_validator

from harness.experiment import Column
from harness.experiments._across_languages import CONDITION_COLUMNS, UNKNOWN_COLUMN, AcrossLanguages
from harness.experiments._distinct import Distinct
from harness.experiments._parallel_text import HELD_OUT_COLUMN, IN_SAMPLE_COLUMNS
from harness.jobs import Job
from harness.measure.similarity.jobs import NeighbourTable


class LanguageNeighbours(AcrossLanguages):
    """How near an encoder puts some chosen languages to each of the others.

    One row per chosen language, neighbour, held-out article, layer and pairing. An interval over
    articles takes the fitted directions as given.
    """

    of: Distinct[str] = Field(description="The languages whose neighbours are wanted.")

    @model_validator(mode="after")
    def _among_languages(self) -> Self:
        if missing := [column for column in self.of if column not in self.text_columns()]:
            raise ValueError(f"'{missing[0]}' is not among `languages`. Add it there")
        return self

    def columns(self) -> Mapping[str, Column]:
        return {
            "article": Column("unit", "A held-out article.", str),
            "language": Column("condition", "One of `of`.", str),
            "neighbour": Column("condition", "The language that it is compared with.", str),
            **CONDITION_COLUMNS,
            "genus": Column("attribute", "The neighbour's genus.", str),
            "held_out": HELD_OUT_COLUMN,
            "rank": Column("measure", "The neighbour's place by mean `held_out`, from 1.", int),
            **IN_SAMPLE_COLUMNS,
            "unknown_share": UNKNOWN_COLUMN,
        }

    def jobs(self) -> Iterator[Job]:
        for labels, scores in self.scores():
            for column in self.of:
                yield NeighbourTable(
                    scores=scores,
                    languages=self.described(),
                    language=column,
                    labels={**labels, "language": column},
                )


EXPERIMENT = LanguageNeighbours
