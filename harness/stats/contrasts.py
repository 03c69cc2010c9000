"""Differences and ratios, nested to any depth, as weighted sums of their samples' errors."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harness.stats.combined import Leaf, Sum
from harness.stats.estimands import Floats, Method
from harness.stats.shapes import SIGNS


@dataclass(eq=False)
class Node:
    """An estimand's value, and the weight of each sample in its error."""

    value: float
    noise: float
    limits: tuple[float, float]
    weighted: list[tuple[float, Leaf]]
    method: Method
    denominators: tuple["Node", ...] = ()  # of the ratios inside it
    quotient: tuple["Node", "Node"] | None = None  # if it is itself a ratio

    @cached_property
    def error(self) -> Sum:
        return Sum(self.weighted, self.method)

    def minus(self, other: "Node", times: float = 1.0) -> "Node":
        low, high = sorted(times * limit if times else 0.0 for limit in other.limits)
        return Node(
            self.value - times * other.value,
            self.noise + abs(times) * other.noise,
            (self.limits[0] - high, self.limits[1] - low),
            self.weighted + [(-times * weight, leaf) for weight, leaf in other.weighted],
            self.method,
            self.denominators + other.denominators,
        )

    def over(self, other: "Node") -> "Node":
        divisor = other.value if abs(other.value) > other.noise else math.nan
        value = self.value / divisor
        residual = self.minus(other, value)
        return Node(
            value,
            residual.noise / abs(divisor),
            (0.0 if min(self.limits[0], other.limits[0]) >= 0 else -math.inf, math.inf),
            [(weight / divisor, leaf) for weight, leaf in residual.weighted],
            self.method,
            (*residual.denominators, other),
            (self, other),
        )

    def doubt(self, tail: float) -> float:
        """The part of the way to zero that the interval covers; 1 or more if it may be zero."""
        return float(self.reach(tail)[0 if self.value > 0 else 1]) / abs(self.value)

    def reach(self, tail: float) -> Floats:
        # The weights of a ratio hold only near its value. Fieller's factor widens for that.
        doubt = max((node.doubt(tail) for node in self.denominators), default=0.0)
        if not doubt < 1:
            return np.full(2, np.inf)
        return self.error.reach(tail) / math.sqrt(1 - doubt * doubt)

    def interval(self, tail: float) -> Floats:
        if self.quotient is None:
            return self.value + SIGNS * self.reach(tail)
        first, second = self.quotient
        doubt = second.doubt(tail)
        at_estimate = self._residual.reach(tail)

        def distance(side: int) -> float:
            """To the last r whose interval for first - r * second still holds zero (Fieller)."""
            outward, end = SIGNS[side], side if second.value > 0 else 1 - side

            def slack(step: float) -> float:
                reach = first.minus(second, self.value + outward * step).reach(tail)
                return reach[end] / abs(second.value) - step

            near = at_estimate[end] / abs(second.value)
            if doubt < 1:
                return _root(slack, near, (near or self.noise) / (1 - doubt), math.inf)
            if second.limits[0] >= 0 and outward * self.value < 0:
                # A denominator that cannot be negative may be zero on one side only.
                return _root(slack, near, abs(self.value), abs(self.value))
            return math.inf

        return self.value + SIGNS * [distance(0), distance(1)]

    @cached_property
    def _residual(self) -> "Node":
        assert self.quotient is not None
        return self.quotient[0].minus(self.quotient[1], self.value)


def _root(slack: Callable[[float], float], at_zero: float, guess: float, farthest: float) -> float:
    """Where `slack` turns negative; infinite if it never does.

    This is the Illinois method, as scipy.optimize would double the time that a run takes to start.
    """
    if not 0 < guess < math.inf:
        return guess
    inner, inner_slack, outer = 0.0, at_zero, guess
    while not (outer_slack := slack(outer)) <= 0:
        if outer >= min(farthest, 1e6 * guess):
            return math.inf
        inner, inner_slack, outer = outer, outer_slack, 2 * outer
    moved_inner = None
    for _ in range(50):
        share = inner_slack / (inner_slack - outer_slack) if 0 < inner_slack < math.inf else 0.5
        middle = inner + share * (outer - inner)
        found = slack(middle)
        if abs(found) <= 1e-6 * middle:
            return middle
        damping = 2 if moved_inner == (found > 0) else 1
        if moved_inner := found > 0:
            inner, inner_slack, outer_slack = middle, found, outer_slack / damping
        else:
            outer, outer_slack, inner_slack = middle, found, inner_slack / damping
    return outer
