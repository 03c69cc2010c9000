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

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self.resampled = [part for part in parts if not (part.is_constant or part.proportions)]
        self.errors = [(part.error, part.units) for part in parts]

    @classmethod
    def of(cls, weighted: Weighted) -> "Means":
        """Terms that share units are added unit by unit, which is what pairing means."""
        parts = []
        for group in sorted({group for _, term in weighted for group in term.shifts}):
            members = [(weight, term) for weight, term in weighted if group in term.shifts]
            down, up = zip(*(_room(weight, term) for weight, term in members), strict=True)
            proportions = [term.proportions for _, term in members]
            parts.append(
                Part(
                    np.add.reduce([weight * term.influence(group) for weight, term in members]),
                    min(term.counts[group] for _, term in members),
                    sum(abs(weight) * term.noise for weight, term in members),
                    (sum(down), sum(up)),
                    sum(proportions) if all(proportions) else 0,
                )
            )
        if any(term.design == "crossed" for _, term in weighted):
            # A factor with no effect is not a constant sample.
            parts = [part for part in parts if not part.is_constant] or parts
        return cls(parts)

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
        """The default: bootstrap-t, which the bounds may shorten but never to less than t."""
        others = [part for part in self.parts if part not in self.resampled]
        single = all(part.proportions == 1 for part in others)
        reach = (wilson_reach if single else bounded_reach)(others, tail)
        if not self.resampled:
            return reach
        capped = np.minimum(self._bootstrap.reach(tail), bounded_reach(self.resampled, tail))
        return np.hypot(reach, np.maximum(capped, self._bootstrap.t_reach(tail)))


def _room(weight: float, term: Term) -> tuple[float, float]:
    if term.statistic != "mean":
        return math.inf, math.inf
    # An unseen unit of a pair design would take part in twice its share of the cells.
    scale = abs(weight) * (2 if term.design == "pair" else 1)
    room = term.room or (term.value - term.bounds[0], term.bounds[1] - term.value)
    down, up = scale * room[0], scale * room[1]
    return (down, up) if weight > 0 else (up, down)
