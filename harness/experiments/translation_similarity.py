from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, product
from typing import Self

from pydantic import Field, model_validator

from harness.experiment import Column
from harness.experiments._distinct import Distinct
from harness.experiments._parallel_text import (
    HELD_OUT_COLUMN,
    IN_SAMPLE_COLUMNS,
    Layer,
    ScoredBySvcca,
)
from harness.experiments._translating import Pair, Prompt, Translating
from harness.jobs import Job
from harness.measure.translation.jobs import Comparison, Direction, Pairing, Reading, Stack

MIXED = "mixed"


class TranslationSimilarity(Translating, ScoredBySvcca):
    """How a translation model's states change with the source language, the target language or
    the mere wording of the prompt, by SVCCA and CKA.

    One row per pair of directions, stack, layer, pairing, fit and held-out article. The prompt's
    tokens and special tokens are left out. The decoder is fed the reference, and is compared only
    between directions with one target. With ten `fits`, `unit: {crossed: [fit, article]}` gives
    an interval that covers the fitted directions too.
    """

    pairs: Distinct[Pair] = Field(description="Directions, each as [source, target].")
    reworded: Prompt | None = Field(
        None, description="A control: each direction is compared with itself under this prompt."
    )
    stacks: Distinct[Stack] = Field(("encoder",), description="`encoder`, `decoder` or both.")
    layers: Distinct[Layer] = Field(description="0 is the embeddings.")
    pairings: Distinct[Pairing] = Field(
        ("pooled", "same_token"),
        description="`pooled`: sentence means. `same_token`: where both sides share their text."
        " `cross_attention`: source tokens that the decoder aligns with a target token. There are"
        " as many token rows as sentences.",
    )
    fits: int = Field(
        10, ge=1, description="Disjoint sets of articles on which directions are fitted."
    )

    @model_validator(mode="after")
    def _can_differ(self) -> Self:
        for change, first, second in self._compared():
            if first.source != second.source or first.prompt != second.prompt:
                continue
            if change == "wording":
                raise ValueError("`reworded` must differ from `prompt`")
            raise ValueError(
                f"The encoder gets the same input for {first.target} and {second.target}. A model"
                " whose encoder never sees the target language, such as M2M100 or NLLB, would"
                " score 1 by construction. Use one target, or a model with {target} in its `prompt`"
            )
        if next(self.jobs(), None) is None:
            raise ValueError("Nothing can be compared. Add `pairs`, `pairings` or `reworded`")
        return self

    def text_columns(self) -> Iterable[str]:
        forced = "decoder" in self.stacks or "cross_attention" in self.pairings
        return [column for pair in self.pairs for column in (pair if forced else pair[:1])]

    def columns(self) -> Mapping[str, Column]:
        return {
            "fit": Column("unit", "The set of articles that gave the directions.", int),
            "article": Column("unit", "A held-out article.", str),
            "pair": Column("condition", "The two directions.", str),
            "change": Column("condition", "`source`, `target`, `both` or `wording`.", str),
            "stack": Column("condition", "`encoder` or `decoder`.", str),
            "layer": Column("condition", "0 is the embeddings.", int),
            "pairing": Column("condition", "How rows are paired.", str),
            "source": Column("attribute", "The source that both share, or `mixed`.", str),
            "target": Column("attribute", "The target that both share, or `mixed`.", str),
            "held_out": HELD_OUT_COLUMN,
            "distance": Column("measure", "1 minus `held_out`.", bounds=(0, 2)),
            **IN_SAMPLE_COLUMNS,
        }

    def jobs(self) -> Iterator[Job]:
        for change, *sides in self._compared():
            first, second = sides
            other = "reworded" if change == "wording" else f"{second.source}>{second.target}"
            labels = {
                "pair": f"{first.source}>{first.target} / {other}",
                "change": change,
                "source": first.source if first.source == second.source else MIXED,
                "target": first.target if first.target == second.target else MIXED,
            }
            for stack, pairing, layer in product(self.stacks, self.pairings, self.layers):
                if not _applies(change, stack, pairing):
                    continue
                linked = sides if pairing == "cross_attention" else []
                yield Comparison(
                    states=tuple(self._reading(side, stack, layer) for side in sides),
                    links=tuple(self._reading(side, "decoder", None) for side in linked),
                    pairing=pairing,
                    sentences=self.sample,
                    scoring=self.scoring(fits=self.fits),
                    labels={**labels, "stack": stack, "layer": layer, "pairing": pairing},
                )

    def _compared(self) -> Iterator[tuple[str, Direction, Direction]]:
        for first, second in combinations([self.direction(*pair) for pair in self.pairs], 2):
            if first.source == second.source:
                yield "target", first, second
            else:
                yield "source" if first.target == second.target else "both", first, second
        if self.reworded is not None:
            for pair in self.pairs:
                yield "wording", self.direction(*pair), self.direction(*pair, prompt=self.reworded)

    def _reading(self, direction: Direction, stack: Stack, layer: int | None) -> Reading:
        return Reading(
            model=self.wanted_model,
            sentences=self.sample,
            direction=direction,
            stack=stack,
            layer=layer,
        )


def _applies(change: str, stack: Stack, pairing: Pairing) -> bool:
    if stack == "decoder":
        return change in ("source", "wording") and pairing != "cross_attention"
    if pairing == "same_token":
        return change in ("target", "wording")
    return pairing == "pooled" or change != "both"


EXPERIMENT = TranslationSimilarity
