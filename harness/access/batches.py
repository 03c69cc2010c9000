"""Length-sorted, right-padded batches under a token budget."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from harness.access.models import LoadedModel

# Enough rows for a matrix product to reach its peak, and few enough to stay near the cache.
TOKEN_BUDGET = 1024

Result = TypeVar("Result")


@dataclass(frozen=True)
class Batch:
    places: list[int]  # of its rows among the sequences given
    lengths: list[int]
    ids: Tensor  # (rows, longest)
    mask: Tensor  # (rows, longest): 1 on tokens, 0 on padding

    def unpadded(self, values: Tensor) -> list[Tensor]:
        """Each row of `values` (rows, longest, ...) without its padding."""
        return [row[:length] for row, length in zip(values, self.lengths, strict=True)]


def length_groups(lengths: Sequence[int], budget: int = TOKEN_BUDGET) -> Iterator[list[int]]:
    """Places, longest first, in groups that fit the budget once padded. None is ever empty."""
    order = sorted(range(len(lengths)), key=lambda place: -lengths[place])
    start = 0
    while start < len(order):
        rows = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + rows]
        start += rows


def pad(model: LoadedModel, sequences: Sequence[Sequence[int]], places: Iterable[int]) -> Batch:
    """The sequences at `places` as one batch. Padding on the right leaves positions unmoved."""
    places = list(places)
    rows = [torch.as_tensor(sequences[place], dtype=torch.long) for place in places]
    lengths = [len(row) for row in rows]
    ids = pad_sequence(rows, batch_first=True, padding_value=model.pad_id)
    mask = torch.arange(ids.shape[1]) < torch.tensor(lengths)[:, None]
    return Batch(places, lengths, ids.to(model.device), mask.long().to(model.device))


def batches(
    model: LoadedModel, sequences: Sequence[Sequence[int]], *, budget: int = TOKEN_BUDGET
) -> Iterator[Batch]:
    for places in length_groups([len(sequence) for sequence in sequences], budget):
        yield pad(model, sequences, places)


def map_batches(
    model: LoadedModel,
    sequences: Sequence[Sequence[int]],
    function: Callable[[Batch], Iterable[Result]],
    *,
    budget: int = TOKEN_BUDGET,
) -> list[Result]:
    """One result per sequence, in the order given. `function` returns one per row of a batch."""
    results: dict[int, Result] = {}
    for batch in batches(model, sequences, budget=budget):
        results.update(zip(batch.places, function(batch), strict=True))
    return [results[place] for place in range(len(sequences))]
