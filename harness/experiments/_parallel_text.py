"""Parameters and columns shared by the experiments on parallel text."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, model_validator

from harness.experiment import Column, Experiment
from harness.experiments._languages import LanguageFacts
from harness.jobs import Data, Model
from harness.measure.similarity.jobs import Scoring, Sentences

Layer = Annotated[int, Field(ge=0)]

IN_SAMPLE_COLUMNS = {
    "svcca": Column("measure", "Mean canonical correlation over all rows.", bounds=(0, 1)),
    "floor": Column("measure", "`svcca` with one side's rows shuffled.", bounds=(0, 1)),
    "cka": Column("measure", "Linear CKA of the directions that `svcca` keeps.", bounds=(0, 1)),
    "kept_first": Column("measure", "Directions that `svcca` keeps of the first side.", int),
    "kept_second": Column("measure", "Directions that `svcca` keeps of the second side.", int),
    "rows": Column("measure", "Paired rows behind the scores.", int),
}
HELD_OUT_COLUMN = Column(
    "measure",
    "Mean cosine between the two sides' canonical coordinates, on held-out articles.",
    bounds=(-1, 1),
)


class OnParallelText(Experiment):
    model: str = Field(description="A hub id or a folder.")
    revision: str | None = Field(None, description="The model's branch, tag or commit.")
    dataset: str = Field("mteb/NTREX", description="A data set with one column per language.")
    config: str | None = Field(None, description="The data set's configuration.")
    split: str = Field("test", description="The data set's split.")
    key_column: str = Field(
        "eng_Latn", description="The column that identifies a row and whose words are counted."
    )
    article_column: str | None = Field(
        None, description="The column that names each row's article. NTREX needs none."
    )
    documents: bool = Field(
        False, description="Each row is a whole article in one language, to be cut into sentences."
    )
    sentences: int | None = Field(None, ge=3, description="How many to use. Default: all.")
    min_words: int = Field(1, ge=1, description="Shorter sentences are left out.")
    max_words: int | None = Field(None, ge=1, description="Longer sentences are left out.")
    per_article: int | None = Field(None, ge=1, description="The most sentences of one article.")
    facts: dict[str, LanguageFacts] = Field(
        default_factory=dict, description="Languages that NTREX lacks, by column."
    )
    seed: int = Field(0, description="Orders the articles and draws the tokens.")

    def text_columns(self) -> Iterable[str]:
        raise NotImplementedError

    @model_validator(mode="after")
    def _readable(self) -> Self:
        if self.max_words is not None and self.max_words < self.min_words:
            raise ValueError("`max_words` must be at least `min_words`")
        if self.documents and set(self.text_columns()) != {self.key_column}:
            raise ValueError("With `documents`, only `key_column` has text. Use parallel sentences")
        return self

    @property
    def wanted_model(self) -> Model:
        return Model(self.model, self.revision)

    @cached_property
    def sample(self) -> Sentences:
        return Sentences(
            data=Data(self.dataset, self.config),
            split=self.split,
            key_column=self.key_column,
            columns=tuple(sorted(set(self.text_columns()))),
            article_column=self.article_column,
            documents=self.documents,
            min_words=self.min_words,
            max_words=self.max_words,
            per_article=self.per_article,
            count=self.sentences,
            seed=self.seed,
        )


class ScoredBySvcca(OnParallelText):
    variance: float = Field(
        0.99, gt=0, le=1, description="The share of variance that the in-sample score keeps."
    )
    max_directions: int | None = Field(
        None, ge=1, description="The most that it keeps. Each direction needs three sentences."
    )
    directions: int = Field(32, ge=2, description="Directions that the held-out score keeps.")

    def scoring(self, *, fits: int = 1) -> Scoring:
        return Scoring(
            variance=self.variance,
            max_directions=self.max_directions,
            directions=self.directions,
            fits=fits,
            seed=self.seed,
        )
