"""Perplexities and their ratios, whose intervals are worked out for the logarithm."""

from dataclasses import replace

import numpy as np

from harness.stats.estimands import Contrast, Estimand, Estimate, Printed, Sample


def on_log_scale(estimand: Estimand) -> tuple[Estimand, float] | None:
    """An exponent and a shift, if the estimand is e to that exponent minus that shift."""
    match estimand:
        case Contrast("difference", first, Printed(shift, None, None)):
            exponent = _exponent(first)
        case _:
            exponent, shift = _exponent(estimand), 0.0
    return None if exponent is None else (exponent, shift)


def exponentiated(found: Estimate, shift: float) -> Estimate:
    def undo(value: float) -> float:
        return float(np.exp(value)) - shift

    value = None if found.value is None else undo(found.value)
    if value == np.inf:
        obstacle = "The perplexity overflows. Check that `per` counts what the loss is summed over."
        return replace(
            found,
            value=None,
            intervals=dict.fromkeys(found.intervals, (-value, value)),
            obstacle=obstacle,
        )
    if found.obstacle:
        return replace(found, value=value)
    intervals = {alpha: (undo(low), undo(high)) for alpha, (low, high) in found.intervals.items()}
    method = f"{found.method} on the logarithm"
    return Estimate(value, intervals, found.units, method, None, None if shift else found.p_value)


def _exponent(estimand: Estimand) -> Estimand | None:
    match estimand:
        case Sample(counts=counts) if counts and counts.exponentiated:
            return replace(
                estimand, counts=replace(counts, exponentiated=False, limits=(0, np.inf))
            )
        case Contrast("ratio", first, second):
            above, below = _exponent(first), _exponent(second)
            return Contrast("difference", above, below) if above and below else None
    return None
