"""The settings that the experiments on noisy input to a causal language model share."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from harness.access.corpus import Corpus, TextBlock, text_blocks
from harness.experiment import Column, Experiment
from harness.experiments._distinct import EACH_ONCE
from harness.jobs import Data, Level, Model
from harness.measure.causal.jobs import (
    EntropySlopes,
    HeadAblation,
    Kind,
    Method,
    Noise,
    NoisyPass,
    Passages,
    Pick,
)

BLOCK_TEXTS = 10
SHUFFLES = ("shuffle", "word-shuffle")
Levels = Annotated[list[Annotated[int, Field(ge=1, le=100)]], Field(min_length=1), EACH_ONCE]

TEXT = Column("unit", "A hash of the text.", str)
NOISE = Column("condition", "The kind of noise.", str)
LEVEL = Column("condition", "The level of noise, in percent. Level 0 is the clean text.", int)
METHOD = Column("condition", "What the ablation zeroes.", str)
HEAD_PLACE = {
    "layer": Column("attribute", "The head's layer, from 0.", int),
    "index": Column("attribute", "The head's place in its layer, from 0.", int),
}


def divergence_column(between: str) -> Column:
    about = f"Edit distance in characters over the longer length, between {between}."
    return Column("measure", about, bounds=(0, 1))


class NoisyTexts(Experiment):
    model: str = Field(description="A causal language model, by hub id or folder.")
    revision: str | None = Field(None, description="The model's revision on the hub.")
    dataset: str = Field(description="A text data set, by hub id or folder.")
    config: str | None = Field(None, description="The data set's configuration.")
    split: str = Field("test", description="The split to sample from.")
    column: str = Field("text", description="The column of texts.")
    texts: PositiveInt = Field(30, description="How many texts to measure.")
    seed: NonNegativeInt = Field(0, description="Fixes the sample, the noise and any random heads.")
    min_words: int = Field(128, ge=8, description="Texts with fewer words are left out.")
    length: int = Field(128, ge=8, description="Tokens read of each text. No BOS token is added.")
    leading_space: bool = Field(
        False, description="Whether to put a space before each text, as WikiText's lines have."
    )
    noise: dict[Kind, Levels] = Field(
        min_length=1,
        description="Levels in percent for each kind of noise. `token` replaces token ids by"
        " uniformly random ones, and `token-text` then decodes and tokenises again. `char` replaces"
        " characters by letters, digits or punctuation. `resegment` keeps the characters and cuts"
        " them into tokens where `char` would. `shuffle` permutes one window of the tokens read,"
        " and `word-shuffle` one window of the whole text's words, rejoined by single spaces.",
    )
    shortfall: NonNegativeInt = Field(
        0,
        description="Points by which each rate of substitution falls short of its level, to match"
        " code that is off by one. Shuffles are unaffected.",
    )

    @model_validator(mode="after")
    def _leaves_noise(self) -> Self:
        for kind, levels in self.noise.items():
            if self.rate(kind, min(levels)).percent <= 0:
                raise ValueError(
                    f"`shortfall` leaves `{kind}` no noise at {min(levels)}. Lower it."
                )
        return self

    def rate(self, kind: Kind, level: int) -> Noise:
        return Noise(kind, level if kind in SHUFFLES or not level else level - self.shortfall)

    def blocks(self, count: int, *, skip: int = 0) -> list[Passages]:
        corpus = Corpus(
            data=Data(self.dataset, self.config),
            split=self.split,
            column=self.column,
            seed=self.seed,
            min_words=self.min_words,
        )
        return _blocks(
            Model(self.model, self.revision), corpus, count, skip, self.length, self.leading_space
        )

    def slopes(self, kind: Kind, count: int) -> tuple[EntropySlopes, ...]:
        """The entropy slopes of the first `count` texts, block by block."""
        noises = [self.rate(kind, level) for level in sorted(self.noise[kind])]
        return tuple(
            EntropySlopes(
                passes=tuple(NoisyPass(passages=passages, noise=noise) for noise in noises),
                labels={"noise": kind},
                units=passages.block.places,
            )
            for passages in self.blocks(count)
        )

    def require_slopes(self) -> None:
        for kind, levels in self.noise.items():
            if len(levels) < 2:
                raise ValueError(f"A slope needs two levels, and `{kind}` has one. Add another.")


class LevelSweep(NoisyTexts):
    equal_tokens: bool = Field(
        False,
        description="Whether a level is the percentage of tokens changed. The rate that comes"
        " nearest to it is then found for each text, so that kinds of noise can be compared.",
    )

    @model_validator(mode="after")
    def _one_meaning_of_level(self) -> Self:
        if self.equal_tokens and self.shortfall:
            raise ValueError("With `equal_tokens` a level is no rate. Remove `shortfall`.")
        return self

    def conditions(self) -> Iterator[tuple[Passages, Noise, dict[str, Level]]]:
        """Each block under each level, from 0 up, with its labels."""
        for passages in self.blocks(self.texts):
            for kind, levels in self.noise.items():
                for level in (0, *sorted(levels)):
                    noise = Noise(kind, self.rate(kind, level).percent, self.equal_tokens)
                    yield passages, noise, {"noise": kind, "level": level}


class Ablations(NoisyTexts):
    slope_texts: PositiveInt = Field(
        30,
        description="The first texts of the sample, on which entropy slopes are fitted. Ablations"
        " are measured on the `texts` that come after them.",
    )
    methods: Annotated[list[Method], EACH_ONCE] = Field(
        ["head"],
        min_length=1,
        description="`head` zeroes the head's output before the attention's output projection."
        " `channels` zeroes the same slice after that projection, which removes no head.",
    )

    def ablations(
        self, kind: Kind, head: Pick, method: Method, **labels: Level
    ) -> tuple[HeadAblation, ...]:
        """One head under the highest level of one kind of noise, block by block."""
        return tuple(
            HeadAblation(
                passages=passages,
                noise=self.rate(kind, max(self.noise[kind])),
                head=head,
                method=method,
                labels={"noise": kind, "method": method, **labels},
                units=unshifted.block.places,
            )
            for passages, unshifted in zip(
                self.blocks(self.texts, skip=self.slope_texts), self.blocks(self.texts), strict=True
            )
        )


@cache
def _blocks(
    model: Model, corpus: Corpus, count: int, skip: int, length: int, leading_space: bool
) -> list[Passages]:
    return [
        Passages(
            model, TextBlock(corpus, skip + block.start, skip + block.stop), length, leading_space
        )
        for block in text_blocks(corpus, count, BLOCK_TEXTS)
    ]
