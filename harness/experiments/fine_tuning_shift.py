from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Literal, Self

from pydantic import Field, model_validator

from harness.experiment import Column
from harness.experiments._distinct import Distinct
from harness.experiments._languages import language
from harness.experiments._parallel_text import IN_SAMPLE_COLUMNS, ScoredBySvcca
from harness.experiments._translating import Translating
from harness.jobs import Job
from harness.measure.translation.jobs import Direction, Probe, Shift, Tuning

PAIRINGS = {"pooled": "Sentence means", "token": "One source token a sentence"}


class FineTuningShift(Translating, ScoredBySvcca):
    """How far fine-tuning a translation model on one language moves each language's encoder
    states, and what it does to each language's translations.

    One row per fine-tuning language, seed, measured language and layer. Every weight is trained,
    with Adafactor, on the articles that are not measured. BLEU and chrF are those of the held-out
    third of the measured articles.
    """

    sentences: int = Field(ge=3, description="How many to measure. Other articles are trained on.")
    languages: Distinct[str] = Field(description="The languages to measure.")
    tune_on: Distinct[str] = Field(description="The languages to fine-tune on, one at a time.")
    key_side: Literal["target", "source"] = Field(
        "target", description="Whether the model translates into `key_column` or out of it."
    )
    seeds: int = Field(3, ge=1, description="Runs per language, with other batches and dropout.")
    steps: int = Field(200, ge=1, description="Training steps.")
    batch_size: int = Field(16, ge=1, description="Sentences a step.")
    learning_rate: float = Field(
        0.001, gt=0, le=1, description="The largest step, relative to a tensor's own size."
    )

    @model_validator(mode="after")
    def _translatable(self) -> Self:
        for column in (*self.languages, *self.tune_on):
            if column == self.key_column:
                raise ValueError(f"'{column}' is the other side of every direction. Leave it out")
            language(column, self.facts)
            self._with_key(column)
        return self

    def text_columns(self) -> Iterable[str]:
        return (*self.languages, *self.tune_on)

    def columns(self) -> Mapping[str, Column]:
        scores = {"shift": Column("measure", "1 minus the held-out score.", bounds=(0, 2))}
        return {
            "language": Column("unit", "The language that is measured.", str),
            "tuned_on": Column("condition", "The language that was fine-tuned on.", str),
            "seed": Column("condition", "The run.", int),
            "layer": Column("condition", "Of the encoder.", str, ("embeddings", "top")),
            "relation": Column(
                "attribute", "`same` language, `related` by genus, `unrelated`.", str
            ),
            "fertility": Column("measure", "The language's tokens per token of `key_column`."),
            **{
                f"{pairing}_{name}": replace(column, about=f"{rows}. {column.about}")
                for pairing, rows in PAIRINGS.items()
                for name, column in (scores | IN_SAMPLE_COLUMNS).items()
            },
            "chrf_before": Column("measure", "Corpus chrF before fine-tuning.", bounds=(0, 100)),
            "chrf_change": Column("measure", "After minus before.", bounds=(-100, 100)),
            "chrf_relative_change": Column("measure", "That over before.", bounds=(-1, None)),
            "bleu_before": Column("measure", "Corpus BLEU before fine-tuning."),
            "bleu_change": Column("measure", "After minus before."),
        }

    def jobs(self) -> Iterator[Job]:
        model, sample = self.wanted_model, self.sample
        for seed, tuned_on, column in product(range(self.seeds), self.tune_on, self.languages):
            yield Shift(
                model=model,
                sentences=sample,
                direction=self._with_key(column),
                language=column,
                before=Probe(model=model, sentences=sample, direction=self._with_key(column)),
                tuning=Tuning(
                    direction=self._with_key(tuned_on),
                    steps=self.steps,
                    batch_size=self.batch_size,
                    learning_rate=self.learning_rate,
                    seed=seed,
                ),
                scoring=self.scoring(),
                labels={
                    "language": column,
                    "tuned_on": tuned_on,
                    "seed": seed,
                    "relation": self._relation(column, tuned_on),
                },
            )

    def _with_key(self, column: str) -> Direction:
        if self.key_side == "target":
            return self.direction(column, self.key_column)
        return self.direction(self.key_column, column)

    def _relation(self, column: str, tuned_on: str) -> str:
        if column == tuned_on:
            return "same"
        related = language(column, self.facts).genus == language(tuned_on, self.facts).genus
        return "related" if related else "unrelated"


EXPERIMENT = FineTuningShift
