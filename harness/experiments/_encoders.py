"""Parameters and columns of the experiments that read texts with a BERT-style encoder."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from harness.access.corpus import Corpus, TextBlock, text_blocks
from harness.experiment import Column, Experiment, Parameters
from harness.jobs import Data, Model
from harness.measure.encoders.jobs import Cut, FineTuning

TEXT = Column("unit", "A hash of the text.", str)
LAYER_COLUMNS = {
    "layer": Column("condition", "The hidden state: 0 is the embedding's output.", int),
    "depth": Column("attribute", "The layer over the number of layers, from 0 to 1."),
    "from_top": Column("attribute", "How many layers lie above it: 0 at the last.", int),
}


Count = Annotated[int, Field(ge=1)]
Tokens = Annotated[
    int, Field(ge=3, description="Texts are cut to this many tokens, with the two end marks.")
]
Keep = Annotated[
    Literal["start", "end"], Field(description="Which end of an over-long text is kept.")
]
SearchPosition = Annotated[
    int | None,
    Field(
        ge=0,
        description="Compare vocabulary entries as hidden state 0 at this position. By default"
        " they are compared as rows of the word table.",
    ),
]


class FineTune(Parameters):
    """Training of every weight on another split of the experiment's data set, with AdamW."""

    split: str = Field("train", description="The split to train on.")
    label_column: str = Field("label", description="The column of class numbers.")
    texts: int = Field(2000, ge=2, description="How many texts to train on.")
    tokens: Tokens = 60
    keep: Keep = "start"
    epochs: Count = Field(1, description="Passes over those texts.")
    batch: Count = Field(16, description="Texts in each step.")
    learning_rate: float = Field(
        5e-5, gt=0, description="The peak, reached after a tenth of the steps; it then falls to 0."
    )
    seed: int = Field(0, ge=0, description="Sets the sample, its order and the new head.")


class EncoderChoice(Parameters):
    name: str = Field(min_length=1, description="A hub id or a folder.")
    revision: str | None = Field(None, description="A commit, tag or branch on the hub.")
    fine_tune: FineTune | None = Field(None, description="Train it to classify texts first.")


def _named(given: Any) -> Any:
    return {"name": given} if isinstance(given, str) else given


class EncoderExperiment(Experiment):
    model: Annotated[
        EncoderChoice, BeforeValidator(_named, json_schema_input_type=str | EncoderChoice)
    ] = Field(
        description="A BERT, DistilBERT or RoBERTa: a hub id or folder, or `name` with `revision`"
        " or `fine_tune`."
    )
    dataset: str = Field(min_length=1, description="A hub id or a folder.")
    config: str | None = Field(None, description="The data set's configuration.")
    split: str = Field("test", description="The split that texts are drawn from.")
    column: str = Field("text", description="The column of texts.")
    seed: int = Field(0, ge=0, description="Sets the sample and every random choice.")
    tokens: Tokens = 60

    @model_validator(mode="after")
    def _held_out(self) -> Self:
        if self.model.fine_tune and self.model.fine_tune.split == self.split:
            raise ValueError(
                f"The model would be tested on '{self.split}', which it is fine-tuned on. Name"
                " another split for one of them"
            )
        return self

    def corpus(self, label_column: str | None = None) -> Corpus:
        return self._corpus(self.split, self.seed, label_column)

    def weights(self) -> Model | FineTuning:
        base = Model(self.model.name, self.model.revision)
        if not (tuning := self.model.fine_tune):
            return base
        return FineTuning(
            base=base,
            training=self._corpus(tuning.split, tuning.seed, tuning.label_column),
            # The order does not matter here, so experiments with other seeds share the weights.
            held_out=self._corpus(self.split, 0, None),
            texts=tuning.texts,
            cut=Cut(tuning.tokens, tuning.keep),
            epochs=tuning.epochs,
            batch=tuning.batch,
            learning_rate=tuning.learning_rate,
        )

    def _corpus(self, split: str, seed: int, label_column: str | None) -> Corpus:
        data = Data(self.dataset, self.config)
        return Corpus(
            data=data, split=split, column=self.column, label_column=label_column, seed=seed
        )


class ReadingExperiment(EncoderExperiment):
    texts: Count = Field(500, description="How many texts to draw.")
    keep: Keep = "start"

    def readings(self, size: int, label_column: str | None = None) -> Iterator[dict[str, Any]]:
        """The fields that a job has for each block of `size` texts."""
        for block in text_blocks(self.corpus(label_column), self.texts, size):
            yield self.reading(block)

    def reading(self, block: TextBlock) -> dict[str, Any]:
        cut = Cut(self.tokens, self.keep)
        return {"model": self.weights(), "block": block, "cut": cut, "units": block.places}
