import re
from collections.abc import Iterator, Mapping
from typing import Self

from pydantic import Field, NonNegativeInt, model_validator

from harness.experiment import Column
from harness.experiments._noise import (
    HEAD_PLACE,
    METHOD,
    NOISE,
    TEXT,
    Ablations,
    divergence_column,
)
from harness.jobs import Job
from harness.measure.causal.jobs import Kind, NamedHead, Pick, RandomHead, SteepHead


class HeadAblation(Ablations):
    """Whether ablating one attention head brings the clean and the noisy output closer.

    The head is ablated in both passes, at the highest level of each kind of noise. The ratio of
    `divergence_gap` to `divergence` is the gap reduction in percent, and likewise for KL: positive
    for a head that propagates noise, negative for one that compensates.
    """

    named: list[str] = Field([], description="Heads such as `L11H7`, counted from 0.")
    steepest: NonNegativeInt = Field(
        0, description="How many heads of the largest absolute entropy slope, for each noise."
    )
    random: NonNegativeInt = Field(
        0, description="How many heads to draw from all, the same for every noise, as a control."
    )

    @model_validator(mode="after")
    def _has_heads(self) -> Self:
        if not (self.named or self.steepest or self.random):
            raise ValueError("No head is picked. Give `named`, `steepest` or `random`.")
        if len({_parse(name) for name in self.named}) < len(self.named):
            raise ValueError("`named` repeats a head. List each once.")
        if self.steepest:
            self.require_slopes()
        return self

    def columns(self) -> Mapping[str, Column]:
        drawn = self.steepest or self.random
        return {
            "text": TEXT,
            "noise": NOISE,
            "method": METHOD,
            "picked": Column("condition", "`named`, `steepest` or `random`.", str),
            "head": Column("condition", "Such as `L11H7`.", str, None if drawn else self.named),
            **HEAD_PLACE,
            "divergence": divergence_column("the intact model's clean and noisy outputs"),
            "divergence_gap": Column(
                "measure", "100 times its fall under the ablation.", bounds=(-100, 100)
            ),
            "kl": Column("measure", "The intact model's KL(clean || noisy).", bounds=(0, None)),
            "kl_gap": Column("measure", "100 times its fall under the ablation."),
        }

    def jobs(self) -> Iterator[Job]:
        for kind in self.noise:
            for picked, head in self._picks(kind):
                for method in self.methods:
                    yield from self.ablations(kind, head, method, picked=picked)

    def _picks(self, kind: Kind) -> Iterator[tuple[str, Pick]]:
        slopes = self.slopes(kind, self.slope_texts)
        yield from (("named", _parse(name)) for name in self.named)
        yield from (("steepest", SteepHead(rank, slopes)) for rank in range(self.steepest))
        yield from (("random", RandomHead(rank)) for rank in range(self.random))


def _parse(name: str) -> NamedHead:
    if not (found := re.fullmatch(r"L(0|[1-9][0-9]*)H(0|[1-9][0-9]*)", name)):
        raise ValueError(f"'{name}' is not a head's name. Write its layer and index as in L11H7.")
    return NamedHead(int(found[1]), int(found[2]))


EXPERIMENT = HeadAblation
