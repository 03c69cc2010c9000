"""How far the truth may lie from a weighted sum of statistics of any kind."""

import math
from functools import cached_property

import numpy as np

from harness.stats.bootstrap import USUAL_TAIL, student, welch
from harness.stats.estimands import Floats, Method, Printed
from harness.stats.means import Means
from harness.stats.shapes import Shape

Leaf = Shape | Printed


class Sum:
    """Means are pooled. Other statistics keep their own intervals, which are squared and added."""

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
            return self.means.is_blind or (self.method == "t" and self.means.is_constant)
        if any(shape.is_blind(self.method) for _, shape in self.shapes):
            return True
        return self._is_joint and self.means.is_constant

    @property
    def _share_units(self) -> bool:
        groups = [group for _, shape in self.shapes for group in shape.term.shifts]
        return len(set(groups)) < len(groups)

    @property
    def _is_joint(self) -> bool:
        """Whether pseudo-values can be added unit by unit. Quantiles have none."""
        return self._share_units and "quantile" not in self.statistics

    def welch(self) -> tuple[float, float]:
        return welch(self.means.errors + self.printed)

    def reach(self, tail: float) -> Floats:
        if self.of_means and self.method == "t":
            error, freedom = self.welch()
            return np.full(2, error * student(freedom, tail))
        if self.of_means:
            reach = self.means.reach(tail)
        else:
            reach = self._pairing * np.hypot.reduce(np.abs(self._reaches(tail)))
            if self._is_joint and self.method == "default":
                reach = np.maximum(reach, self.means.t_reach(tail))
        published = math.hypot(*(error * student(n - 1, tail) for error, n in self.printed))
        return np.hypot(reach, published)

    def _reaches(self, tail: float) -> Floats:
        return np.array(
            [w * shape.reach(tail, self.method)[:: 1 if w > 0 else -1] for w, shape in self.shapes]
        )

    @cached_property
    def _pairing(self) -> Floats:
        """The factor by which correlated errors change the reach (Zou and Donner's method).

        It is fixed at one level, because otherwise intervals need not nest.
        """
        if not self._share_units:
            return np.ones(2)
        reaches = self._reaches(USUAL_TAIL)
        shares = reaches / np.hypot.reduce(reaches)
        squares = np.einsum("is,ij,js->s", shares, self._correlations(), shares)
        return np.sqrt(np.where(squares > 0, squares, 1))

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
