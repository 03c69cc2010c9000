"""The output layer, run on a slab of the vocabulary at a time and reduced while in the cache."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from harness.access.kernels import FrozenLinear

SLAB_TOKENS = 2048
PAIRS_IN_CACHE = 64

Pair = tuple[int, int]  # a clean row and a noisy one
Floats = NDArray[np.float64]


class Slab(NamedTuple):
    top: Tensor  # each row's largest logit
    shifted: Tensor  # logits minus `top`
    weights: Tensor  # exp(shifted)
    total: Tensor  # each row's sum of weights


@dataclass(frozen=True)
class Prediction:
    """What is kept of the next-token distribution of each row."""

    best: list[int]
    log_totals: Floats  # a logit minus this is a log probability
    kl: Floats  # KL(clean || noisy) in nats, for each pair that was asked for


class OutputLayer:
    def __init__(self, weight: Tensor) -> None:
        self.weight = weight
        self.parts = [FrozenLinear(part) for part in weight.split(SLAB_TOKENS)]

    def slabs(self, final: Tensor) -> Iterator[Slab]:
        for part in self.parts:
            logits = part(final)
            top = logits.amax(1)
            logits -= top[:, None]
            weights = logits.exp()
            yield Slab(top, logits, weights, weights.sum(1))

    def losses(self, final: Tensor, log_totals: Floats, targets: Sequence[int]) -> Floats:
        logits = torch.linalg.vecdot(final.double(), self.weight[list(targets)].double())
        return log_totals - logits.cpu().numpy()


@torch.inference_mode()
def predict(
    slabs: Iterable[Slab], pairs: Sequence[Pair] = (), clean: Sequence[Slab] | None = None
) -> Prediction:
    """The clean rows of `pairs` are those of `clean`, or by default among `slabs` themselves."""
    first, second = torch.tensor(pairs, dtype=torch.long).reshape(-1, 2).T.contiguous()
    rows, compared = [], []
    for number, slab in enumerate(slabs):
        if number == 0:
            first, second = first.to(slab.top.device), second.to(slab.top.device)
            top, best = slab.top, slab.shifted.argmax(1)
        else:
            # argmax is ten times slower than amax, and few rows peak in any one slab.
            ahead = (slab.top > top).nonzero()[:, 0]
            best[ahead] = number * SLAB_TOKENS + slab.shifted.index_select(0, ahead).argmax(1)
            top = torch.maximum(top, slab.top)
        rows.append(torch.stack([slab.top, slab.total]))
        reference = clean[number] if clean else slab
        gaps = _weighted_gaps(reference, slab, first, second)
        compared.append(torch.stack([reference.top[first], reference.total[first], gaps]))
    tops, totals = torch.stack(rows, dim=1).double()
    clean_tops, clean_totals, weighted_gaps = torch.stack(compared, dim=1).double()
    log_totals = (tops + totals.log()).logsumexp(0)
    # Within a slab, a log probability is the shifted logit plus that slab's offset.
    offsets = (tops - log_totals)[:, second]
    clean_offsets = clean_tops - (clean_tops + clean_totals.log()).logsumexp(0)
    kl = (clean_offsets.exp() * (weighted_gaps + clean_totals * (clean_offsets - offsets))).sum(0)
    # Rounding can leave two all but equal distributions just below zero.
    return Prediction(best.tolist(), log_totals.cpu().numpy(), kl.clamp(min=0).cpu().numpy())


def _weighted_gaps(clean: Slab, noisy: Slab, first: Tensor, second: Tensor) -> Tensor:
    """For each pair of rows, the gaps between their shifted logits under the clean weights."""
    size = PAIRS_IN_CACHE if first.is_cpu else max(len(first), 1)
    sums = []
    for ours, theirs in zip(first.split(size), second.split(size), strict=True):
        gaps = clean.shifted.index_select(0, ours).sub_(noisy.shifted.index_select(0, theirs))
        sums.append(gaps.mul_(clean.weights.index_select(0, ours)).sum(1))
    return torch.cat(sums)


def same_places(first: int, second: int) -> list[Pair]:
    """The positions that two sequences of these lengths both have."""
    return [(place, place) for place in range(min(first, second))]
