"""Differences and ratios, nested to any depth, as weighted sums of their samples' errors."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harness.stats.bootstrap import student, welch
from harness.stats.estimands import Floats, Method, Printed
from harness.stats.means import Means
from harness.stats.shapes import SIGNS, Shape

Leaf = Shape | Printed


class Sum:
    """A weighted sum of statistics."""

    def __init__(self, weighted: list[tuple[float, Leaf]], method: Method) -> None:
        self.method = method
        self.shapes = [(w, leaf) for w, leaf in weighted if w and isinstance(leaf, Shape)]
        self.printed = [
            (abs(w) * leaf.sd / math.sqrt(leaf.n), leaf.n)
            for w, leaf in weighted
            if isinstance(leaf, Printed) and leaf.sd and leaf.n
        ]
        self.statistics = {shape.term.statistic for _, shape in self.shapes}
        self.of_means = self.statistics <= {"mean"}

    @cached_property
    def means(self) -> Means:
        return Means.of([(weight, shape.term) for weight, shape in self.shapes])

    @property
    def is_blind(self) -> bool:
        if self.of_means:
            if self.method == "t":
                return self.means.is_constant and not self.printed
            return self.means.is_blind
        if any(shape.is_blind(self.method) for _, shape in self.shapes):
            return True
        return self._is_joint and self.means.is_constant

    @cached_property
    def _is_joint(self) -> bool:
        """Whether some statistics share units, and have pseudo-values to add unit by unit."""
        groups = [group for _, shape in self.shapes for group in shape.term.shifts]
        return len(set(groups)) < len(groups) and "quantile" not in self.statistics

    def welch(self) -> tuple[float, float]:
        return welch(self.means.errors + self.printed)

    def reach(self, tail: float) -> Floats:
        if self.of_means and self.method == "t":
            error, freedom = self.welch()
            return np.full(2, error * student(freedom, tail))
        if self.of_means:
            reach = self.means.reach(tail)
        else:
            reach = self._square_and_add(tail)
            if self._is_joint and self.method == "default":
                reach = np.maximum(reach, self.means.t_reach(tail))
        published = math.hypot(*(error * student(n - 1, tail) for error, n in self.printed))
        return np.hypot(reach, published)

    def _square_and_add(self, tail: float) -> Floats:
        """Zou and Donner's method: each statistic's own interval says how far it may be off."""
        reaches = np.array(
            [w * shape.reach(tail, self.method)[:: 1 if w > 0 else -1] for w, shape in self.shapes]
        )
        squares = np.einsum("is,ij,js->s", reaches, self._correlations, reaches)
        return np.where(np.isinf(reaches).any(axis=0), np.inf, np.sqrt(np.maximum(squares, 0)))

    @cached_property
    def _correlations(self) -> Floats:
        terms = [shape.term for _, shape in self.shapes]
        products = np.zeros((len(terms), len(terms)))
        for group in sorted({group for term in terms for group in term.shifts}):
            members = [i for i, term in enumerate(terms) if group in term.shifts]
            influence = np.array([terms[i].influence(group) for i in members])
            size = influence.shape[1]
            products[np.ix_(members, members)] += influence @ influence.T / size**2
        scale = np.sqrt(products.diagonal())
        correlations = np.nan_to_num(products / np.outer(scale, scale), posinf=0, neginf=0)
        if "quantile" in self.statistics:
            # Two sides often split the units alike by chance, which is no proof of lockstep.
            correlations *= 1 - 2 / max(min(term.units for term in terms), 2)
        np.fill_diagonal(correlations, 1)
        return correlations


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
        return np.array([self._fieller(tail, side) for side in (0, 1)])

    def _fieller(self, tail: float, side: int) -> float:
        """The farthest ratio r for which the interval of first - r * second still holds zero."""
        assert self.quotient is not None
        first, second = self.quotient
        outward, scale = SIGNS[side], abs(second.value)

        def slack(distance: float) -> float:
            reach = first.minus(second, self.value + outward * distance).reach(tail)
            return float(reach[side if second.value > 0 else 1 - side]) / scale - distance

        doubt = second.doubt(tail)
        if doubt < 1:
            near = slack(0.0)
            distance = _root(slack, near, (near or self.noise) / (1 - doubt), math.inf)
        elif second.limits[0] >= 0 and outward * self.value < 0:
            # A denominator that cannot be negative still keeps the ratio away from zero.
            distance = _root(slack, slack(0.0), abs(self.value), abs(self.value))
        else:
            distance = math.inf
        return self.value + outward * distance


def _root(slack, at_zero: float, guess: float, farthest: float) -> float:
    """Where `slack` turns negative, by the Illinois method; infinite if it never does."""
    inner, inner_slack, outer = 0.0, at_zero, guess
    if not 0 < guess < math.inf:
        return guess
    while (outer_slack := slack(outer)) > 0:
        if outer >= min(farthest, 1e6 * guess):
            return math.inf
        inner, inner_slack, outer = outer, outer_slack, 2 * outer
    kept = 0
    for _ in range(60):
        share = inner_slack / (inner_slack - outer_slack) if 0 < inner_slack < math.inf else 0.5
        middle = inner + share * (outer - inner)
        found = slack(middle)
        if abs(found) <= 1e-6 * middle:
            return middle
        if found > 0:
            inner, inner_slack = middle, found
            outer_slack, kept = outer_slack / (2 if kept > 0 else 1), 1
        else:
            outer, outer_slack = middle, found
            inner_slack, kept = inner_slack / (2 if kept < 0 else 1), -1
    return outer
