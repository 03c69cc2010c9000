"""Searching an encoder's vocabulary for the entries nearest to a token or a hidden state."""

from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor

from harness.access.kernels import FrozenLinear
from harness.access.models import LoadedModel
from harness.measure.encoders.packed import Encoder
from harness.measure.encoders.tokens import require_positions
from harness.measure.swaps.jobs import Metric

QUERIES_AT_ONCE = 256


class Vocabulary:
    """A vector for each entry. Only the `allowed` entries are offered as replacements."""

    def __init__(self, vectors: Tensor, allowed: Tensor) -> None:
        self.vectors = vectors
        self.allowed = allowed
        self.candidates: np.ndarray = allowed.nonzero()[:, 0].cpu().numpy()
        self._products = FrozenLinear(vectors)
        self._norms = vectors.norm(dim=1).clamp_min(1e-12)
        self._found: dict[tuple[Metric, bool], dict[int, int]] = {}

    def closeness(self, queries: Tensor, metric: Metric) -> Tensor:
        """(queries, entries). Each row is in the order of the metric, nearest highest."""
        products = self._products(queries)
        if metric == "cosine":
            return products.div_(self._norms)
        return products.sub_(self._norms.square() / 2)

    def neighbours(
        self, tokens: Iterable[int], metric: Metric, *, farthest: bool = False
    ) -> dict[int, int]:
        """The nearest other entry to each of these tokens, and to those asked for earlier."""
        found = self._found.setdefault((metric, farthest), {})
        new = sorted(set(tokens) - found.keys())
        for start in range(0, len(new), QUERIES_AT_ONCE):
            chunk = new[start : start + QUERIES_AT_ONCE]
            scores = self.closeness(self.vectors[chunk], metric)
            if farthest:
                scores.neg_()
            scores.masked_fill_(~self.allowed, -torch.inf)
            scores[list(range(len(chunk))), chunk] = -torch.inf
            found.update(zip(chunk, scores.argmax(1).tolist(), strict=True))
        return found

    def ranks(self, queries: Tensor, tokens: Tensor) -> Tensor:
        """Each token's place among all entries by cosine with its query. The nearest is 1."""
        places = []
        for rows, own in zip(
            queries.split(QUERIES_AT_ONCE), tokens.split(QUERIES_AT_ONCE), strict=True
        ):
            scores = self.closeness(rows, "cosine")
            places.append(1 + (scores > scores.gather(1, own[:, None])).sum(1))
        return torch.cat(places)


_vocabularies: WeakKeyDictionary[LoadedModel, dict[int | None, Vocabulary]] = WeakKeyDictionary()


def vocabulary_of(encoder: Encoder, position: int | None) -> Vocabulary:
    """The table's rows, or hidden state 0 at `position`. Special tokens replace nothing."""
    built = _vocabularies.setdefault(encoder.model, {})
    if position not in built:
        tokenizer = encoder.model.tokenizer
        vectors = encoder.embeddings.word_embeddings.weight[: len(tokenizer)]
        ids = torch.arange(len(vectors), device=vectors.device)
        if position is not None:
            require_positions(encoder, position + 1, "search_position")
            vectors = encoder.embed(ids, torch.full_like(ids, position))
        special = torch.isin(ids, encoder.tensor(tokenizer.all_special_ids))
        built[position] = Vocabulary(vectors, ~special)
    return built[position]


def embedding_shifts(
    encoder: Encoder, tokens: Sequence[int], replacements: Sequence[int], positions: Sequence[int]
) -> Tensor:
    """(tokens, width): how hidden state 0 moves when each token is replaced at its position."""
    places = encoder.tensor(positions)
    before = encoder.embed(encoder.tensor(tokens), places)
    return encoder.embed(encoder.tensor(replacements), places) - before


def minimal_shifts(
    encoder: Encoder, content: Sequence[int], neighbours: dict[int, int], norms: Iterable[float]
) -> np.ndarray:
    """(norms, tokens): the size of the shift when each token of a text is swapped on its own."""
    replacements = [neighbours[token] for token in content]
    shifts = embedding_shifts(encoder, content, replacements, range(1, len(content) + 1))
    return torch.stack([shifts.norm(p=norm, dim=1) for norm in norms]).cpu().numpy()
