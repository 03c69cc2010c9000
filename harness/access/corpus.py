"""How a job names the texts that it reads. Planning imports this, so it stays light."""

from collections.abc import Iterator
from dataclasses import dataclass

from harness.jobs import Data


@dataclass(frozen=True, kw_only=True)
class Corpus:
    """The distinct texts of one split, in an order that depends on their content and a seed."""

    data: Data
    split: str
    column: str = "text"
    label_column: str | None = None
    seed: int = 0
    min_words: int = 0  # texts with fewer words between white space are left out


@dataclass(frozen=True)
class TextBlock:
    """The texts from place `start` up to place `stop` in a corpus's order."""

    corpus: Corpus
    start: int
    stop: int

    @property
    def places(self) -> range:
        return range(self.start, self.stop)


def text_blocks(corpus: Corpus, count: int, size: int) -> Iterator[TextBlock]:
    """The first `count` texts. Raising the count leaves every full block as it was."""
    for start in range(0, count, size):
        yield TextBlock(corpus, start, min(start + size, count))
