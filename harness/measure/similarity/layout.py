"""Which article each row comes from, and which articles are fitted on or held out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from harness.access.sampling import stream

Indices = NDArray[np.intp]

HELD_OUT = -1
HOLD_OUT_EVERY = 3


@dataclass(frozen=True)
class Layout:
    names: NDArray[np.str_]  # of the articles
    folds: Indices  # of each article: the fit that it belongs to, or HELD_OUT
    articles: Indices  # of each row

    @classmethod
    def of(cls, articles: Sequence[str], *, fits: int = 1) -> Self:
        """Hold out every third article, and give each of the others to the fit with fewest rows."""
        codes = {name: code for code, name in enumerate(dict.fromkeys(articles))}
        rows = np.array([codes[name] for name in articles], dtype=np.intp)
        folds = np.full(len(codes), HELD_OUT, dtype=np.intp)
        filled = np.zeros(fits)
        for code, size in enumerate(np.bincount(rows)):
            if code % HOLD_OUT_EVERY:
                folds[code] = filled.argmin()
                filled[folds[code]] += size
        return cls(np.array(list(codes)), folds, rows)

    @property
    def held_out_articles(self) -> Indices:
        return np.flatnonzero(self.folds == HELD_OUT)

    def rows_in(self, fold: int) -> Indices:
        return np.flatnonzero(self.folds[self.articles] == fold)

    def take(self, rows: Indices) -> Self:
        return replace(self, articles=self.articles[rows])

    def article_means(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Means of the held-out rows' values, NaN for a held-out article that has no rows."""
        articles = self.articles[self.rows_in(HELD_OUT)]
        totals = np.bincount(articles, values, len(self.names))
        counts = np.bincount(articles, minlength=len(self.names))
        return (totals / np.where(counts, counts, np.nan))[self.held_out_articles]


class TokenDraw:
    """Draws as many tokens from each article as it has sentences, so that row counts match.

    Tokens are numbered through all sentences. Each keeps its random priority whichever others
    are eligible, so different comparisons draw the same tokens where they can.
    """

    def __init__(self, layout: Layout, lengths: Sequence[int] | Indices, seed: int) -> None:
        self.layout = layout
        self.sentences = np.repeat(np.arange(len(lengths)), lengths)
        self.priority = stream(seed, "tokens").random(len(self.sentences))

    def __call__(self, eligible: NDArray[np.bool_] | None = None) -> tuple[Indices, Layout]:
        """One eligible token a sentence. The rest of its article stands in for one with none."""
        tokens = np.arange(len(self.sentences)) if eligible is None else np.flatnonzero(eligible)
        tokens = tokens[np.lexsort((self.priority[tokens], self.sentences[tokens]))]
        turn = _place_in_run(self.sentences[tokens])
        articles = self.layout.articles[self.sentences[tokens]]
        order = np.lexsort((self.priority[tokens], turn, articles))
        tokens, articles = tokens[order], articles[order]
        quota = np.bincount(self.layout.articles)
        drawn = np.sort(tokens[_place_in_run(articles) < quota[articles]])
        return drawn, self.layout.take(self.sentences[drawn])


def _place_in_run(ascending: Indices) -> Indices:
    return np.arange(len(ascending)) - np.searchsorted(ascending, ascending)
