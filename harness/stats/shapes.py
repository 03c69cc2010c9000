"""The interval of one statistic on its own: a spread, quantile, line or correlation."""

import math
from functools import cached_property

import numpy as np
from scipy.special import bdtr, chdtri, ndtri

from harness.stats.bootstrap import USUAL_TAIL, Part, student
from harness.stats.bounded import bounded_reach
from harness.stats.estimands import Floats, Method
from harness.stats.means import Means
from harness.stats.rounding import total
from harness.stats.terms import Term

SIGNS = np.array([-1.0, 1.0])
# These were set by simulation, on exponential, lognormal and Student data.
MOST_SKEW_ON_Z = 1.25
LEVERAGE_ON_LINES = 1.3
LEVERAGE_ON_Z = 0.3


def _kurtosis(values: Floats) -> float:
    centred = values - total(values) / len(values)
    squares = np.square(centred / np.abs(centred).max())
    return len(values) * total(squares * squares) / total(squares) ** 2


class Shape:
    """Subclasses give the textbook ends and the robust ends. The default takes the wider."""

    textbook_name = "t"

    def __init__(self, term: Term) -> None:
        self.term = term
        self.size = len(term.cells.values)
        self._reaches: dict[tuple[float, Method], Floats] = {}

    @cached_property
    def means(self) -> Means:
        return Means.of([(1.0, self.term)])

    def is_blind(self, method: Method) -> bool:
        return self.means.is_constant if method == "t" else self.means.is_blind

    def reach(self, tail: float, method: Method) -> Floats:
        """How far below and above the value the interval's ends lie."""
        if (tail, method) not in self._reaches:
            simple = self.term.design == "simple"
            ends = [self.textbook(tail) if simple else self.ends(self.means.t_reach(tail))]
            if method == "default":
                ends.append(self.robust(tail))
            reach = np.max(SIGNS * (np.array(ends) - self.term.value), axis=0)
            self._reaches[tail, method] = np.maximum(reach, 0)
        return self._reaches[tail, method]

    def textbook(self, tail: float) -> Floats:
        return self.ends(self.means.t_reach(tail))

    def robust(self, tail: float) -> Floats:
        return self.ends(self.means.reach(tail))

    def ends(self, reach: Floats) -> Floats:
        """The ends that a reach on the scale of `means` stands for."""
        return self.term.value + SIGNS * reach

    def leverage(self, tail: float, *columns: Floats | None) -> float:
        """How far a fit hangs on a few far points, such as a sample may well lack.

        It is the relative error of a sum of squares, beyond that of normal data. Like skew, it
        moves a critical value in proportion to its square.
        """
        excess = max(_kurtosis(column) for column in columns if column is not None) - 3
        return math.sqrt(max(excess, 0) / self.size) * (ndtri(tail) / ndtri(USUAL_TAIL)) ** 2


class Line(Shape):
    textbook_name = "least-squares t"

    def textbook(self, tail: float) -> Floats:
        x, y = self.term.cells.covariate, self.term.cells.values
        assert x is not None
        centre = total(x) / self.size
        x, y = x - centre, y - total(y) / self.size
        squares = total(x * x)
        residual = total((y - x * total(x * y) / squares) ** 2) / (self.size - 2)
        weight = 1 / squares
        if self.term.statistic == "intercept":
            weight = 1 / self.size + centre**2 / squares
        return self.ends(np.full(2, math.sqrt(residual * weight) * student(self.size - 2, tail)))

    def robust(self, tail: float) -> Floats:
        # A point of high leverage hides its own residual, so the skew seen may point either way.
        widening = 1 + LEVERAGE_ON_LINES * self.leverage(tail, self.term.cells.covariate)
        return self.ends(np.full(2, self.means.reach(tail).max() * widening))


class Spread(Shape):
    """Worked out for the variance, which is a mean of squares."""

    textbook_name = "chi-square"

    @cached_property
    def means(self) -> Means:
        term = self.term
        centre = total(term.cells.values) / self.size
        farthest = max(centre - term.bounds[0], term.bounds[1] - centre)
        room = (math.inf, farthest * farthest - term.value * term.value)
        noise = term.noise * (term.noise + 4 * term.value)
        return Means(
            [Part(term.influence(g, np.square), n, noise, room) for g, n in term.counts.items()]
        )

    def is_blind(self, method: Method) -> bool:
        return self.term.value == 0 if method == "t" else self.means.is_blind

    def textbook(self, tail: float) -> Floats:
        freedom = self.size - 1
        return self.term.value * np.sqrt(freedom / chdtri(freedom, [tail, 1 - tail]))

    def robust(self, tail: float) -> Floats:
        """Most of a variance can sit in outcomes too rare to have come up, so the top is raised.

        The factor was set by simulation, on lognormal and Student data.
        """
        down, up = self.means.reach(tail)
        if self.means.resampled:
            kurtosis, sd = _kurtosis(self.term.cells.values), self.term.value
            normal = self.textbook(tail)[1] ** 2 - sd * sd
            raised = max(up, normal) * (math.sqrt(0.6 * kurtosis) + 30 / self.term.units)
            up = max(up, min(raised, bounded_reach(self.means.parts, tail)[1]))
        return self.ends(np.array([down, up]))

    def ends(self, reach: Floats) -> Floats:
        variance = self.term.value * self.term.value
        low = variance * np.exp(-reach[0] / variance) if variance else 0.0
        return np.sqrt([low, variance + reach[1]])


class Correlation(Shape):
    """Worked out on Fisher's z scale. R squared takes the square of Pearson's interval."""

    textbook_name = "Fisher z"

    def _z(self, values: Floats) -> Floats:
        if self.term.statistic == "r_squared":
            values = np.sqrt(np.maximum(values, 0))
        # Ranks cannot show less disorder than one swap of neighbours.
        gap = 12 / (self.size**3 - self.size) if self.term.statistic == "spearman" else 1e-15
        return np.arctanh(np.clip(values, gap - 1, 1 - gap))

    @cached_property
    def means(self) -> Means:
        term = self.term
        return Means([Part(term.influence(g, self._z), n, 1e-9) for g, n in term.counts.items()])

    def is_blind(self, method: Method) -> bool:
        perfect = 1 - abs(self.term.value) < 1e-13
        return perfect and (self.term.statistic != "spearman" or self.term.design != "simple")

    def textbook(self, tail: float) -> Floats:
        # Bonett and Wright's variance for ranks.
        variance = 1 + self.term.value**2 / 2 if self.term.statistic == "spearman" else 1
        error = math.sqrt(variance / (self.size - 3)) if self.size > 3 else math.inf
        return self.ends(np.full(2, -ndtri(tail) * error))

    def robust(self, tail: float) -> Floats:
        # One stray point makes bootstrap-t span -1 to 1, where the jackknife's t is nearly enough.
        reach = np.minimum(self.means.reach(tail), MOST_SKEW_ON_Z * self.means.t_reach(tail))
        if self.term.statistic != "spearman":
            cells = self.term.cells
            reach *= 1 + LEVERAGE_ON_Z * self.leverage(tail, cells.values, cells.covariate)
        return self.ends(reach)

    def ends(self, reach: Floats) -> Floats:
        ends = np.tanh(self._z(np.array(self.term.value)) + SIGNS * reach)
        return np.maximum(ends, 0) ** 2 if self.term.statistic == "r_squared" else ends


class Quantile(Shape):
    """Between two order statistics, or up to a bound where the sample has too few."""

    textbook_name = "order statistics"

    @cached_property
    def _ordered(self) -> Floats:
        low, high = self.term.bounds
        return np.concatenate([[low], np.sort(self.term.cells.values), [high]])

    def is_blind(self, method: Method) -> bool:
        low, least, most, high = self._ordered[[0, 1, -2, -1]]
        return most - least <= self.term.noise and (low, high) == (-np.inf, np.inf)

    def reach(self, tail: float, method: Method) -> Floats:
        share, size = self.term.quantile, self.size
        if self.term.design != "simple":
            # Cells count as fewer independent points, by the jackknife's design effect.
            half = self.means.t_reach(USUAL_TAIL)[0]
            worth = share * (1 - share) * (1.96 / half) ** 2 if half else 0
            size = int(np.clip(worth, self.term.units // 2, size))
        below, above = (
            int(np.searchsorted(bdtr(np.arange(size), size, p), tail, side="right"))
            for p in (share, 1 - share)
        )
        ranks = [below * self.size // size, -1 - above * self.size // size]
        return np.maximum(SIGNS * (self._ordered[ranks] - self.term.value), 0)


def shape_of(term: Term) -> Shape:
    kinds: dict[str, type[Shape]] = {
        "sd": Spread,
        "quantile": Quantile,
        **dict.fromkeys(("slope", "intercept"), Line),
        **dict.fromkeys(("pearson", "spearman", "r_squared"), Correlation),
    }
    return kinds.get(term.statistic, Shape)(term)
