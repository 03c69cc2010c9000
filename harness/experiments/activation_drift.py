from collections.abc import Iterator, Mapping

from harness.experiment import Column
from harness.experiments._noise import LEVEL, NOISE, TEXT, LevelSweep
from harness.jobs import Job
from harness.measure.causal.jobs import LayerSimilarity, NoisyPass


class ActivationDrift(LevelSweep):
    """The cosine between a model's hidden states on a clean text and on its noisy versions.

    It shares its passes with a `noise-response` that has the same settings.
    """

    def columns(self) -> Mapping[str, Column]:
        return {
            "text": TEXT,
            "noise": NOISE,
            "level": LEVEL,
            "layer": Column(
                "condition", "The hidden state: 0 is the embedding, and the last is normed.", int
            ),
            "similarity": Column("measure", "The mean over equal positions.", bounds=(-1, 1)),
            "aligned_similarity": Column(
                "measure",
                "The mean over tokens that end at the same point of the text.",
                bounds=(-1, 1),
            ),
        }

    def jobs(self) -> Iterator[Job]:
        for passages, noise, labels in self.conditions():
            yield LayerSimilarity(
                noisy_pass=NoisyPass(passages=passages, noise=noise),
                labels=labels,
                units=passages.block.places,
            )


EXPERIMENT = ActivationDrift
