"""The output layer, run on a slab of the vocabulary at a time and reduced while in the cache."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from harness.access.kernels import FrozenLinear
from harness.measure.causal.pairs import RowPairs

SLAB_TOKENS = 1024

Floats = NDArray[np.float64]


class Slab(NamedTuple):
    top: Tensor  # each row's largest logit
    log_total: Tensor  # of each row's exp(logits)
    logs: Tensor  # log probabilities, given that the next token is in this slab


class CleanSlab(NamedTuple):
    """What the KL needs of a slab's clean rows."""

    log_total: Tensor
    shares: Tensor  # exp(logs)
    mean_log: Tensor

    @classmethod
    def of(cls, slab: Slab, rows: int) -> "CleanSlab":
        shares = slab.logs[:rows].exp()
        return cls(slab.log_total[:rows], shares, torch.linalg.vecdot(shares, slab.logs[:rows]))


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
            logs = torch.log_softmax(logits, 1, out=logits)
            yield Slab(top, top.double() - logs.amax(1), logs)

    def logits(self, final: Tensor, targets: Sequence[int]) -> Floats:
        """Of one token for each row."""
        weights = self.weight[torch.tensor(targets, dtype=torch.long, device=final.device)]
        return (final * weights).sum(1, dtype=torch.float64).cpu().numpy()


@torch.inference_mode()
def predict(
    slabs: Iterable[Slab], pairs: RowPairs, clean: Sequence[CleanSlab] | None = None
) -> Prediction:
    """The clean rows of `pairs` are those of `clean`, or by default lead `slabs` themselves."""
    noisy_totals, clean_totals, clean_means, noisy_means = [], [], [], []
    for number, slab in enumerate(slabs):
        if number == 0:
            top, best = slab.top, slab.logs.argmax(1)
        else:
            # argmax is ten times slower than amax, and few rows peak in any one slab.
            ahead = (slab.top > top).nonzero()[:, 0]
            best[ahead] = number * SLAB_TOKENS + slab.logs.index_select(0, ahead).argmax(1)
            top = torch.maximum(top, slab.top)
        reference = clean[number] if clean else CleanSlab.of(slab, pairs.clean_rows)
        noisy_totals.append(slab.log_total)
        clean_totals.append(reference.log_total)
        clean_means.append(reference.mean_log)
        noisy_means.append(pairs.dots(reference.shares, slab.logs))
    # The chain rule: the KL of the choice of a slab, plus the expected KL within it.
    totals = torch.stack(noisy_totals)
    ours = torch.stack(clean_totals).log_softmax(0)[:, pairs.clean]
    theirs = totals.log_softmax(0)[:, pairs.noisy]
    within = torch.stack(clean_means)[:, pairs.clean] - torch.stack(noisy_means)
    kl = (ours.exp() * (ours - theirs + within)).sum(0)
    # Rounding can leave two all but equal distributions just below zero.
    return Prediction(
        best.tolist(), totals.logsumexp(0).cpu().numpy(), kl.clamp(min=0).cpu().numpy()
    )
