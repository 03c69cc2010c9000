from collections.abc import Iterator, Mapping

from harness.experiment import Column
from harness.experiments._across_languages import CONDITION_COLUMNS, UNKNOWN_COLUMN, AcrossLanguages
from harness.experiments._parallel_text import HELD_OUT_COLUMN, IN_SAMPLE_COLUMNS
from harness.jobs import Job
from harness.measure.similarity.jobs import PairTable


class LanguageSimilarity(AcrossLanguages):
    """How alike an encoder represents the same sentences in two languages, by SVCCA and CKA.

    One row per pair of languages, layer and pairing. Use `unit: {pair: [first, second]}`.
    """

    def columns(self) -> Mapping[str, Column]:
        return {
            "first": Column("unit", "One language of the pair.", str),
            "second": Column("unit", "The other.", str),
            **CONDITION_COLUMNS,
            "script": Column("attribute", "The script that both use, or `mixed`.", str),
            "same_script": Column("attribute", "They share a script.", bool),
            "same_family": Column("attribute", "They share a family.", bool),
            "same_genus": Column("attribute", "They share a genus.", bool),
            "comparable": Column(
                "attribute",
                "Each has, in its own script, a language of its genus and two of another.",
                bool,
            ),
            "held_out": HELD_OUT_COLUMN,
            "excess": Column(
                "measure", "`held_out` less what each language's similarity to all others predicts."
            ),
            **IN_SAMPLE_COLUMNS,
            "unknown_share": UNKNOWN_COLUMN,
        }

    def jobs(self) -> Iterator[Job]:
        for labels, scores in self.scores():
            yield PairTable(scores=scores, languages=self.described(), labels=labels)


EXPERIMENT = LanguageSimilarity
