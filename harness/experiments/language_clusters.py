from collections.abc import Iterator, Mapping

from pydantic import Field

from harness.experiment import Column
from harness.experiments._across_languages import CONDITION_COLUMNS, AcrossLanguages
from harness.jobs import Job
from harness.measure.similarity.jobs import ClusterTable


class LanguageClusters(AcrossLanguages):
    """A map and a clustering of languages by how alike an encoder represents them.

    One row per language, layer and pairing. Every column depends on all the languages together,
    so show them as `exact` estimates or plots. `language-similarity` gives intervals.
    """

    permutations: int = Field(9999, ge=1, description="Draws of the permutation test.")

    def columns(self) -> Mapping[str, Column]:
        return {
            "language": Column("unit", "A column of the data set.", str),
            **CONDITION_COLUMNS,
            "name": Column("attribute", "Its English name.", str),
            "script": Column("attribute", "Its script.", str),
            "family": Column("attribute", "Its family.", str),
            "genus": Column("attribute", "Its genus.", str),
            "nearest": Column("attribute", "Its nearest neighbour by the held-out score.", str),
            "cluster": Column(
                "attribute", "Its average-linkage cluster, of as many as there are genera.", int
            ),
            "x": Column("measure", "First axis of the spectral embedding of in-sample SVCCA."),
            "y": Column("measure", "Its second axis."),
            "nearest_in_genus": Column(
                "measure", "1 if `nearest` is of its genus.", int, bounds=(0, 1)
            ),
            "rand_index": Column(
                "measure", "Adjusted Rand index of all clusters against genera.", bounds=(-1, 1)
            ),
            "p_value": Column(
                "measure",
                "For similarity within genera, with genera shuffled within each script.",
                bounds=(0, 1),
            ),
        }

    def jobs(self) -> Iterator[Job]:
        for labels, scores in self.scores():
            yield ClusterTable(
                scores=scores,
                languages=self.described(),
                permutations=self.permutations,
                labels=labels,
            )


EXPERIMENT = LanguageClusters
