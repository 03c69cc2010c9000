from collections.abc import Iterator, Mapping

from pydantic import Field

from harness.experiment import Column
from harness.experiments._encoders import TEXT, ReadingExperiment
from harness.measure.encoders.jobs import Accuracy

BLOCK = 50


class ClassifierAccuracy(ReadingExperiment):
    """Whether a text classifier gets each text right.

    Its classes must be numbered as the data set's labels are.
    """

    label_column: str = Field("label", min_length=1, description="The column of class numbers.")

    def columns(self) -> Mapping[str, Column]:
        return {
            "text": TEXT,
            "label": Column("attribute", "The text's class.", int),
            "correct": Column("measure", "1 if that class was predicted.", int, bounds=(0, 1)),
        }

    def jobs(self) -> Iterator[Accuracy]:
        for reading in self.readings(BLOCK, self.label_column):
            yield Accuracy(**reading)


EXPERIMENT = ClassifierAccuracy
