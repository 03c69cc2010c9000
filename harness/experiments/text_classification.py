from collections.abc import Iterator, Mapping

from pydantic import Field

from harness.claims.filters import Names
from harness.experiment import Column
from harness.experiments._benchmarks import (
    CORRECT,
    EXAMPLE,
    MODEL,
    Contender,
    Contenders,
    ExamplesExperiment,
)
from harness.measure.evaluation.jobs import Classify


class Classifier(Contender):
    labels: dict[str, str | None] = Field(
        default_factory=dict,
        description="Each of the model's classes to its label in the data set, or to null if it"
        " is never to be predicted. Needed where their names do not match.",
    )


class TextClassification(ExamplesExperiment):
    """What each of several classifiers predicts for each text, or pair of texts.

    Classes are matched to the data set's labels by name, never by number.
    """

    models: Contenders[Classifier] = Field(
        description="Hub ids or folders, or `name` with `revision`, `called` or `labels`."
    )
    column: Names = Field(
        ("text",), min_length=1, max_length=2, description="The column of texts, or two for pairs."
    )
    label_column: str = Field("label", min_length=1, description="The column of labels.")
    tokens: int = Field(
        512, ge=8, description="Inputs are cut to this many tokens, or to a model's positions."
    )

    def columns(self) -> Mapping[str, Column]:
        return {
            "model": MODEL,
            "example": EXAMPLE,
            "label": Column("attribute", "The example's label.", str),
            "prediction": Column("attribute", "The label that the model predicted.", str),
            "correct": CORRECT,
        }

    def jobs(self) -> Iterator[Classify]:
        for model in self.models:
            for block in self.blocks():
                yield Classify(
                    **model.job_fields(),
                    **block,
                    columns=self.column,
                    label_column=self.label_column,
                    classes=tuple(sorted(model.labels.items())),
                    tokens=self.tokens,
                )


EXPERIMENT = TextClassification
