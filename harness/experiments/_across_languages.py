"""What the experiments that compare an encoder's languages have in common."""

from collections.abc import Iterable, Iterator
from typing import Literal, Self

from pydantic import Field, model_validator

from harness.experiment import Column
from harness.experiments._distinct import Distinct
from harness.experiments._languages import language, ntrex_languages
from harness.experiments._parallel_text import Layer, ScoredBySvcca
from harness.jobs import Level
from harness.measure.similarity.jobs import (
    Alignment,
    Language,
    LanguageScores,
    LanguageStates,
)

CONDITION_COLUMNS = {
    "layer": Column("condition", "0 is the embeddings.", int),
    "pairing": Column("condition", "How rows are paired across languages.", str),
}
UNKNOWN_COLUMN = Column(
    "measure", "The larger of the two languages' shares of unknown tokens.", bounds=(0, 1)
)


class AcrossLanguages(ScoredBySvcca):
    languages: Distinct[str] | None = Field(
        None, description="The columns to compare. Default: all 122 of NTREX."
    )
    layers: Distinct[Layer] = Field(description="0 is the embeddings.")
    pairings: Distinct[Literal["pooled", "aligned"]] = Field(
        ("pooled",),
        description="`pooled`: sentence means. `aligned`: tokens that are mutual nearest"
        " neighbours of the same token of `key_column`, as many as there are sentences.",
    )
    alignment_layer: Layer = Field(
        8, description="The layer that aligns tokens. It gets no `aligned` score itself."
    )

    @model_validator(mode="after")
    def _enough_languages(self) -> Self:
        if len(self.described()) < 4:
            raise ValueError("Name at least four `languages`")
        if "aligned" in self.pairings and self.layers == (self.alignment_layer,):
            raise ValueError("A layer cannot align its own tokens. Change `alignment_layer`")
        return self

    def described(self) -> tuple[Language, ...]:
        columns = sorted(self.languages or ntrex_languages())
        return tuple(language(column, self.facts) for column in columns)

    def text_columns(self) -> Iterable[str]:
        return [each.column for each in self.described()]

    def scores(self) -> Iterator[tuple[dict[str, Level], LanguageScores]]:
        """The labels and the job of each layer and pairing."""
        model, sample = self.wanted_model, self.sample
        aligned = Alignment(layer=self.alignment_layer, directions=self.directions)
        for pairing in self.pairings:
            alignment = aligned if pairing == "aligned" else None
            for layer in self.layers:
                if alignment and layer == self.alignment_layer:
                    continue
                states = tuple(
                    LanguageStates(
                        model=model,
                        sentences=sample,
                        language=column,
                        layer=layer,
                        alignment=alignment,
                    )
                    for column in self.text_columns()
                )
                job = LanguageScores(states=states, sentences=sample, scoring=self.scoring())
                yield {"layer": layer, "pairing": pairing}, job
