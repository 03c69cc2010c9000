"""Next-token distributions of one sequence at a time, and what is read from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from harness.measure.causal.decoder import Decoder

Pair = tuple[int, int]  # a clean position and a noisy one


@dataclass(frozen=True)
class Prediction:
    # One row a position. Rows are views, so a shared prefix or an alignment copies nothing.
    log_probabilities: Sequence[Tensor]
    best: Sequence[int]

    @classmethod
    @torch.inference_mode()
    def of(cls, decoder: Decoder, final: Tensor) -> "Prediction":
        logits = decoder.logits(final)
        best = logits.max(-1).indices.tolist()
        return cls(torch.log_softmax(logits, -1, out=logits).unbind(), best)

    def after(self, clean: "Prediction", shared: int) -> "Prediction":
        """With the first `shared` positions of `clean` put in front."""
        return Prediction(
            [*clean.log_probabilities[:shared], *self.log_probabilities],
            [*clean.best[:shared], *self.best],
        )

    def losses(self, targets: Sequence[int]) -> NDArray[np.float64]:
        rows = zip(self.log_probabilities, targets, strict=True)
        return -_numbers(row[target] for row, target in rows)

    def same_places(self, noisy: "Prediction") -> list[Pair]:
        return [(place, place) for place in range(min(len(self.best), len(noisy.best)))]

    def kl(self, noisy: "Prediction", pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """KL(this || noisy) in nats at each pair of positions."""
        cross = _numbers(self._probabilities[i] @ noisy.log_probabilities[j] for i, j in pairs)
        # Rounding can leave two all but equal distributions just below zero.
        return np.maximum(self._negative_entropy[[i for i, _ in pairs]] - cross, 0)

    @cached_property
    def _probabilities(self) -> list[Tensor]:
        return [row.exp() for row in self.log_probabilities]

    @cached_property
    def _negative_entropy(self) -> NDArray[np.float64]:
        rows = zip(self._probabilities, self.log_probabilities, strict=True)
        return _numbers(probabilities @ logs for probabilities, logs in rows)


def _numbers(scalars: Iterable[Tensor]) -> NDArray[np.float64]:
    return torch.stack(list(scalars)).cpu().double().numpy()
