from collections.abc import Iterator, Mapping
from typing import Self

from pydantic import Field, PositiveInt, model_validator

from harness.experiment import Column
from harness.experiments._noise import HEAD_PLACE, METHOD, NOISE, Ablations
from harness.jobs import Job
from harness.measure.causal import jobs


class HeadImportance(Ablations):
    """Each head's entropy slope beside the effect of ablating it, for a random sample of heads.

    It sums up `attention-entropy` and the random heads of `head-ablation`, and shares their work.
    The head is the unit, so an interval takes the texts as given.
    """

    heads: PositiveInt = Field(24, description="How many heads to draw, up to all of the model's.")

    @model_validator(mode="after")
    def _has_slopes_and_halves(self) -> Self:
        self.require_slopes()
        if self.texts < 2:
            raise ValueError("The texts are split in halves. Ask for at least 2 `texts`.")
        return self

    def columns(self) -> Mapping[str, Column]:
        def size(about: str) -> Column:
            return Column("measure", about, bounds=(0, None))

        return {
            "head": Column("unit", "Such as `L11H7`.", str),
            "noise": NOISE,
            "method": METHOD,
            "metric": Column("condition", "The gap that is measured.", str, ["divergence", "kl"]),
            **HEAD_PLACE,
            "slope": Column("measure", "The entropy slope, in nats per point of noise."),
            "steepness": size("Its absolute value."),
            "gap_reduction": Column("measure", "The fall of the mean gap, in percent."),
            "importance": size("Its absolute value."),
            "importance_even": size("The same on every other text, to show how well it repeats."),
            "importance_odd": size("The same on the remaining texts."),
        }

    def jobs(self) -> Iterator[Job]:
        for kind in self.noise:
            slopes = self.slopes(kind, self.slope_texts)
            for method in self.methods:
                for rank in range(self.heads):
                    yield jobs.HeadImportance(
                        ablations=self.ablations(kind, jobs.RandomHead(rank), method),
                        slopes=slopes,
                        labels={"noise": kind, "method": method},
                        units=range(rank, rank + 1),
                    )


EXPERIMENT = HeadImportance
