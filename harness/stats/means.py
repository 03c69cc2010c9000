"""How far the truth may lie from a weighted sum of means, paired or independent."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from harness.stats.bootstrap import BootstrapT, Part, student, welch
from harness.stats.bounded import bounded_reach, wilson_reach
from harness.stats.estimands import Floats
from harness.stats.terms import Term

Weighted = Sequence[tuple[float, Term]]


class Means:
    """Independent parts of one error. A reach is the distance down and up to an interval's ends."""

    def __init__(self, parts: Sequence[Part], proportions: Sequence[int] = ()) -> None:
        """`proportions` says for each part how many proportions it is made of, if of nothing else."""
        self.parts = parts
        self.kinds = dict(zip(parts, proportions, strict=False))
        self.resampled = [p for p in parts if not p.is_constant and not self.kinds.get(p)]
        self.errors = [(part.error, part.units) for part in parts]

    @classmethod
    def of(cls, weighted: Weighted) -> "Means":
        """Terms that share units are added unit by unit, which is what pairing means."""
        parts, proportions = [], []
        for group in sorted({group for _, term in weighted for group in term.shifts}):
            members = [(weight, term) for weight, term in weighted if group in term.shifts]
            room = sum(_room(weight, term) for weight, term in members)
            parts.append(
                Part(
                    sum(weight * term.influence(group) for weight, term in members),
                    min(term.counts[group] for _, term in members),
                    sum(abs(weight) * term.noise for weight, term in members),
                    tuple(room),
                )
            )
            proportions.append(len(members) * all(term.is_proportion for _, term in members))
        if any(term.design == "crossed" for _, term in weighted):
            # A factor with no effect is not a constant sample.
            parts = [part for part in parts if not part.is_constant] or parts
        return cls(parts, proportions)

    @property
    def is_constant(self) -> bool:
        return all(part.is_constant for part in self.parts)

    @property
    def is_blind(self) -> bool:
        """Whether some part shows no spread and has no bound to take its place."""
        return any(part.is_constant and min(part.room) == math.inf for part in self.parts)

    @cached_property
    def _bootstrap(self) -> BootstrapT:
        return BootstrapT(self.resampled)

    def t_reach(self, tail: float) -> Floats:
        error, freedom = welch(self.errors)
        return np.full(2, error * student(freedom, tail))

    def reach(self, tail: float) -> Floats:
        reach = np.zeros(2)
        if self.resampled:
            capped = np.hypot.reduce([bounded_reach(part, tail) for part in self.resampled])
            reach = np.minimum(self._bootstrap.reach(tail), capped)
            reach = np.maximum(reach, self._bootstrap.t_reach(tail))
        for part in self.parts:
            if part not in self.resampled:
                method = wilson_reach if self.kinds.get(part) == 1 else bounded_reach
                reach = np.hypot(reach, method(part, tail))
        return reach


def _room(weight: float, term: Term) -> Floats:
    if term.statistic != "mean":
        return np.full(2, np.inf)
    low, high = term.bounds
    room = np.maximum([term.value - low, high - term.value], 0)
    # An unseen unit of a pair design would take part in twice its share of the cells.
    room *= abs(weight) * (2 if term.design == "pair" else 1)
    return room if weight > 0 else room[::-1]
