"""The entry point: an estimand in, a value with its intervals or an obstacle out."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import stdtr

from harness.stats.bounded import with_unseen_collapse
from harness.stats.contrasts import Node
from harness.stats.estimands import Contrast, Design, Estimand, Estimate, Method, Printed, Sample
from harness.stats.log_scale import exponentiated, on_log_scale
from harness.stats.rounding import DOUBLE_DUST, dusted
from harness.stats.shapes import Quantile, shape_of
from harness.stats.terms import Term, terms_of

UNITS_NEEDED = {"default": 10, "t": 3, "exact": 1}
UNBOUNDED = (-math.inf, math.inf)


@np.errstate(all="ignore")
def estimate(
    estimand: Estimand,
    *,
    design: Design = "simple",
    method: Method = "default",
    alphas: Sequence[float] = (0.05,),
) -> Estimate:
    """The estimand's value, with a two-sided interval at each of `alphas`."""
    if method != "exact" and (logged := on_log_scale(estimand)):
        found = estimate(logged[0], design=design, method=method, alphas=alphas)
        return exponentiated(found, logged[1])
    terms = terms_of(list(_samples(estimand)), design)
    node = _node(estimand, iter(terms), method)
    value = dusted(node.value, node.noise) if math.isfinite(node.value) else None
    units = min(term.units for term in terms)
    name = _name(node, terms, method)
    obstacle = _obstacle(node, terms, method)
    if obstacle or value is None:
        return Estimate(value, dict.fromkeys(alphas, UNBOUNDED), units, name, obstacle)
    if method == "exact":
        return Estimate(value, dict.fromkeys(alphas, (value, value)), units, name)
    intervals = {alpha: _interval(node, value, alpha) for alpha in alphas}
    is_mean = not node.denominators and all(term.statistic == "mean" for term in terms)
    if method == "default" and design == "simple" and is_mean:
        intervals = {
            alpha: with_unseen_collapse(ends, value, node.limits, units, alpha)
            for alpha, ends in intervals.items()
        }
    if set(intervals.values()) == {UNBOUNDED}:
        obstacle = "Too few units differ to bound the result. Add units, or declare `bounds`."
        if not all(below.doubt(max(alphas) / 2) < 1 for below in node.denominators):
            obstacle = "The denominator may be zero. Add units, or compare by `difference`."
    return Estimate(value, intervals, units, name, obstacle, _p_value(node))


def _samples(estimand: Estimand) -> Iterator[Sample]:
    if isinstance(estimand, Sample):
        yield estimand
    elif isinstance(estimand, Contrast):
        yield from _samples(estimand.first)
        yield from _samples(estimand.second)


def _node(estimand: Estimand, terms: Iterator[Term], method: Method) -> Node:
    if isinstance(estimand, Contrast):
        first, second = _node(estimand.first, terms, method), _node(estimand.second, terms, method)
        return first.minus(second) if estimand.operation == "difference" else first.over(second)
    if isinstance(estimand, Printed):
        value = float(estimand.value)
        limits = UNBOUNDED if estimand.sd and estimand.n else (value, value)
        return Node(value, abs(value) * DOUBLE_DUST, limits, [(1.0, estimand)], method)
    term = next(terms)
    return Node(term.value, term.noise, term.limits, [(1.0, shape_of(term))], method)


def _interval(node: Node, value: float, alpha: float) -> tuple[float, float]:
    low, high = node.interval(alpha / 2)
    least, most = UNBOUNDED
    if node.method == "default":
        least, most = node.limits
        low, high = dusted(float(low), node.noise), dusted(float(high), node.noise)
    # Where an end overflowed into NaN, fmax and fmin leave it open.
    return min(float(np.fmax(low, least)), value), max(float(np.fmin(high, most)), value)


def _obstacle(node: Node, terms: list[Term], method: Method) -> str | None:
    for term in terms:
        if undefined := int(np.isnan(term.cells.values).sum()):
            return (
                f"The fit is undefined in {undefined} of {len(term.cells.values)} units, where a "
                "column does not vary. Filter those units out, or measure more levels in each."
            )
    units = min(term.units for term in terms)
    if (missing := UNITS_NEEDED[method] - units) > 0:
        short = f"needs {UNITS_NEEDED[method]} units and has {units}: add {missing} more."
        if method == "t":
            return f"`method: t` {short}"
        return (
            f"The default interval {short} `method: t` gives a verdict from {UNITS_NEEDED['t']}"
            " units, on the assumption of normal data."
        )
    if not math.isfinite(node.value):
        if all(math.isfinite(term.value) for term in terms) and node.denominators:
            return "The denominator is zero. Compare by `difference`."
        if any(term.room for term in terms):
            return "The metric is undefined, because the count that it divides by is zero."
        return "The statistic is undefined, because a column does not vary between units."
    if method == "exact":
        return None
    rests_on_jackknife = method == "default" or terms[0].design != "simple"
    if rests_on_jackknife and any(np.isnan(s).any() for t in terms for s in t.shifts.values()):
        return "The statistic is undefined without one of the units. Add more units like that one."
    if node.error.is_blind:
        if not node.error.of_means:
            mend = "Say `exact: true` if these rows are the whole population."
        elif method == "t":
            mend = "Declare `bounds` and use the default method, or say `exact: true`."
        else:
            mend = "Declare the measure's `bounds`, or say `exact: true` for a whole population."
        return f"The result does not vary between units, so its uncertainty is unknown. {mend}"
    return None


def _name(node: Node, terms: list[Term], method: Method) -> str:
    if method == "exact":
        return "exact"
    groups = len({group for term in terms for group in term.shifts})
    if all(term.statistic == "quantile" for term in terms):
        name = Quantile.textbook_name
    elif method == "t":
        name = shape_of(terms[0]).textbook_name if terms[0].design == "simple" else "t"
    elif all(term.is_proportion for term in terms):
        name = "Wilson" if groups == len(terms) else "exact proportions"
    elif all(term.discrete for term in terms):
        name = "Gaffke"
    else:
        name = "t and bootstrap-t"
        if node.error.of_means and math.isfinite(node.value) and node.error.means.is_constant:
            name = "worst case within bounds"
    if terms[0].design == "simple" and any(term.room for term in terms):
        name = f"jackknife {name}"
    if terms[0].design != "simple":
        name = f"jackknife {name}"
    elif groups < len(terms):
        name = f"paired {name}"
    elif groups > 1 or node.error.printed:
        name = "Welch t" if name == "t" else f"independent {name}"
    return f"{name}, Fieller" if node.quotient else name


def _p_value(node: Node) -> float | None:
    """The t test's, which only `method: t` on means agrees with."""
    if node.method != "t" or not node.error.of_means:
        return None
    effect = node.quotient[0].minus(node.quotient[1]) if node.quotient else node
    error, freedom = effect.error.welch()
    return float(2 * stdtr(freedom, -abs(effect.value) / error)) if error > 0 else None
