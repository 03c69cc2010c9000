from collections.abc import Iterator, Mapping
from typing import Self

from pydantic import model_validator

from harness.experiment import Column
from harness.experiments._noise import NOISE, TEXT, NoisyTexts
from harness.jobs import Job


class AttentionEntropy(NoisyTexts):
    """How the entropy of each attention head changes with the level of noise.

    Entropy is in nats and averaged over query positions. Its least-squares slope is fitted for each
    text over the listed levels, without level 0. It shares its passes with a `noise-response` that
    has the same settings.
    """

    @model_validator(mode="after")
    def _has_slopes(self) -> Self:
        self.require_slopes()
        return self

    def columns(self) -> Mapping[str, Column]:
        return {
            "text": TEXT,
            "noise": NOISE,
            "layer": Column("condition", "The head's layer, from 0.", int),
            "head": Column("condition", "The head's place in its layer, from 0.", int),
            "slope": Column("measure", "Nats per point of noise. Positive is more diffuse."),
        }

    def jobs(self) -> Iterator[Job]:
        for kind in self.noise:
            yield from self.slopes(kind, self.texts)


EXPERIMENT = AttentionEntropy
