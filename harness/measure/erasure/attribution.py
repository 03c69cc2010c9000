"""Gradient x activation of every token at every layer, from one backward pass."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from harness.measure.encoders.packed import Encoder, Pack
from harness.measure.erasure.jobs import Score


@dataclass(frozen=True)
class Attribution:
    predicted: int
    probabilities: np.ndarray  # (classes,)
    # (layers, tokens). The last hidden state has none: only its first token has any gradient.
    scores: dict[Score, np.ndarray]


def attribute(encoder: Encoder, sequences: Sequence[Sequence[int]]) -> list[Attribution]:
    found: dict[int, Attribution] = {}
    for pack in encoder.packs(sequences):
        found.update(zip(pack.places, _attribute_pack(encoder, pack), strict=True))
    return [found[place] for place in range(len(sequences))]


@torch.enable_grad()
def _attribute_pack(encoder: Encoder, pack: Pack) -> list[Attribution]:
    # States come one at a time, so the first is marked before any block reads it.
    *states, last = [state.requires_grad_() for state in encoder.states(pack, to_classify=True)]
    logits = encoder.head(last)
    predicted = logits.argmax(1, keepdim=True)
    # The log odds rank tokens exactly as the probability does, and do not round away near 1.
    others = logits.scatter(1, predicted, -torch.inf).logsumexp(1, keepdim=True)
    gradients = torch.autograd.grad((logits.gather(1, predicted) - others).sum(), states)
    products = torch.stack(gradients) * torch.stack(states).detach()
    scores = torch.stack([products.norm(dim=2), products.sum(2)]).cpu()
    probabilities = logits.detach().double().softmax(1).cpu().numpy()
    return [
        Attribution(
            int(predicted[row]),
            probabilities[row],
            {"magnitude": magnitude.numpy(), "signed": signed.numpy()},
        )
        for row, (magnitude, signed) in enumerate(scores.split(pack.lengths, dim=2))
    ]
