from collections.abc import Iterable, Iterator, Mapping
from typing import Self

from pydantic import Field, model_validator

from harness.experiment import Column
from harness.experiments._distinct import Distinct
from harness.experiments._translating import Pair, Translating
from harness.jobs import Job
from harness.measure.translation.jobs import Quality


class TranslationQuality(Translating):
    """The chrF of a model's greedy translations, beside that of copying the source.

    One row per sentence and direction. Output is cut at 1.5 times the reference's length.
    """

    pairs: Distinct[Pair] = Field(description="Directions, each as [source, target].")

    @model_validator(mode="after")
    def _named(self) -> Self:
        for pair in self.pairs:
            self.direction(*pair)
        return self

    def text_columns(self) -> Iterable[str]:
        return [column for pair in self.pairs for column in pair]

    def columns(self) -> Mapping[str, Column]:
        return {
            "article": Column("unit", "The sentence's article.", str),
            "source": Column("condition", "The language translated from.", str),
            "target": Column("condition", "The language translated into.", str),
            "chrf": Column("measure", "Sentence chrF of the translation.", bounds=(0, 100)),
            "copy_chrf": Column("measure", "Sentence chrF of the source itself.", bounds=(0, 100)),
        }

    def jobs(self) -> Iterator[Job]:
        for source, target in self.pairs:
            yield Quality(
                model=self.wanted_model,
                sentences=self.sample,
                direction=self.direction(source, target),
                labels={"source": source, "target": target},
            )


EXPERIMENT = TranslationQuality
