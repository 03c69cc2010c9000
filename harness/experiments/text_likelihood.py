from collections.abc import Iterator, Mapping

from pydantic import Field

from harness.access.corpus import Corpus, text_blocks
from harness.experiment import Column
from harness.experiments._benchmarks import (
    MODEL,
    BenchmarkExperiment,
    Contender,
    Contenders,
    Window,
)
from harness.jobs import Data
from harness.measure.evaluation.jobs import Score

BLOCK = 20


class TextLikelihood(BenchmarkExperiment):
    """The negative log-likelihood of each whole text under each of several language models.

    Every token is scored once, the first from the start mark. Perplexity per word or per byte can
    be compared across tokenizers; per token it cannot.
    """

    models: Contenders[Contender] = Field(
        description="Causal models: hub ids or folders, or `name` with `revision` or `called`."
    )
    column: str = Field("text", description="The column of texts.")
    texts: int = Field(200, ge=1, description="How many distinct texts to draw.")
    min_words: int = Field(1, ge=1, description="Texts with fewer words are left out.")
    window: Window = 1024
    stride: int | None = Field(
        None,
        ge=1,
        description="How far the window moves along a long text. By default its whole length.",
    )

    def columns(self) -> Mapping[str, Column]:
        return {
            "model": MODEL,
            "text": Column("unit", "A hash of the text.", str),
            "nll": Column("measure", "In nats, summed over its tokens.", bounds=(0, None)),
            "tokens": Column("measure", "How many tokens this model splits it into.", int),
            "words": Column("attribute", "How many words white space splits it into.", int),
            "bytes": Column("attribute", "Its length in UTF-8.", int),
        }

    def jobs(self) -> Iterator[Score]:
        corpus = Corpus(
            data=Data(self.dataset, self.config),
            split=self.split,
            column=self.column,
            seed=self.seed,
            min_words=self.min_words,
        )
        for model in self.models:
            for block in text_blocks(corpus, self.texts, BLOCK):
                yield Score(
                    **model.job_fields(),
                    block=block,
                    units=block.places,
                    window=self.window,
                    stride=self.stride or self.window,
                )


EXPERIMENT = TextLikelihood
