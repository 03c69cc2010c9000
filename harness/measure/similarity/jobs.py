"""Jobs that compare an encoder's representations of the same sentences in several languages."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar

from harness.jobs import Data, Job, Model

# With fewer, noise alone has a mean canonical correlation above one half.
ROWS_PER_DIRECTION = 3


@dataclass(frozen=True, kw_only=True)
class Sentences:
    """A seeded sample of parallel sentences, drawn article by article."""

    data: Data
    split: str
    key_column: str  # its text identifies a row and is counted for the word limits
    columns: tuple[str, ...]
    article_column: str | None  # None: the articles of NTREX, unless rows are `documents`
    documents: bool
    min_words: int
    max_words: int | None
    per_article: int | None
    count: int | None
    seed: int

    def rough_tokens(self) -> float:
        """For cost estimates, which take the sentences to be like those of NTREX."""
        words = min(self.max_words or 40, 40)
        return (self.count or 50 * words) * (4 + 1.2 * words)


@dataclass(frozen=True, kw_only=True)
class Scoring:
    variance: float  # the share that the in-sample score keeps
    max_directions: int | None  # of the in-sample score
    directions: int  # of the held-out score
    fits: int = 1
    seed: int


@dataclass(frozen=True)
class Language:
    column: str
    name: str
    script: str
    family: str
    genus: str


@dataclass(frozen=True, kw_only=True)
class Alignment:
    """Tokens are matched with those of the key column by their states at one layer."""

    layer: int
    directions: int  # kept of the matched tokens' states


@dataclass(frozen=True, kw_only=True)
class LanguageStates(Job):
    """One layer's mean-pooled states or, with `alignment`, the states of its aligned tokens."""

    function: ClassVar = "harness.measure.similarity.encoder_states:run"
    libraries: ClassVar = ("numpy", "torch", "transformers", "tokenizers")

    model: Model
    sentences: Sentences
    language: str
    layer: int
    alignment: Alignment | None

    def group(self) -> Hashable:
        return self.model, self.sentences, self.language

    def cost(self) -> float:
        # A pass is shared by the jobs of about ten layers and pairings.
        return 0.017 * self.sentences.rough_tokens()


@dataclass(frozen=True, kw_only=True)
class LanguageScores(Job):
    """All pairs of languages at one layer, which is all that is ever held in memory."""

    function: ClassVar = "harness.measure.similarity.language_scores:run"
    libraries: ClassVar = ("numpy", "scipy", "torch")

    states: tuple[LanguageStates, ...]
    sentences: Sentences
    scoring: Scoring

    def cost(self) -> float:
        return 0.25 * len(self.states) ** 2


@dataclass(frozen=True, kw_only=True)
class LanguageTable(Job):
    scores: LanguageScores
    languages: tuple[Language, ...]


@dataclass(frozen=True, kw_only=True)
class PairTable(LanguageTable):
    function: ClassVar = "harness.measure.similarity.language_tables:pairs"


@dataclass(frozen=True, kw_only=True)
class NeighbourTable(LanguageTable):
    function: ClassVar = "harness.measure.similarity.language_tables:neighbours"

    language: str


@dataclass(frozen=True, kw_only=True)
class ClusterTable(LanguageTable):
    function: ClassVar = "harness.measure.similarity.clusters:run"
    libraries: ClassVar = ("numpy", "scipy", "scikit-learn")

    permutations: int
