"""What would settle a check whose interval crosses a margin."""

import math

from harness.claims.checks import Check
from harness.readable import counted
from harness.stats.bootstrap import student
from harness.stats.estimands import Estimate
from harness.stats.intervals import estimate
from harness.stats.power import units_to_settle
from harness.verdicts.rule import limits, region_of
from harness.verdicts.samples import Evidence

# An interval this many times as long as t's is held open by its few units, not by their spread.
_STRETCHED = 2


def way_to_settle(check: Check, evidence: Evidence, found: Estimate, alpha: float) -> str:
    value, (low, high) = found.value, found.intervals[alpha]
    crossed = [edge for edge in limits(region_of(check.expect)) if low <= edge <= high]
    if value is None or evidence.estimand is None or not crossed:
        return "More units would settle it."
    margin = min(crossed, key=lambda edge: abs(edge - value))
    end, distance = int(margin >= value), abs(margin - value)
    reach = abs((low, high)[end] - value)
    if math.isinf(reach):
        return "It is open on that side: more units, or `bounds` on the measure, may close it."
    textbook = estimate(evidence.estimand, design=check.unit.design, method="t", alphas=[alpha])
    plain_reach = abs(textbook.intervals[alpha][end] - value)
    if stretched := reach > _STRETCHED * plain_reach:
        reach = plain_reach
    if fixed := _printed_reach(check, alpha):
        if distance <= fixed:
            why = "the printed sample alone is too uncertain"
            return f"If the estimate holds, no number of units would settle it: {why}."
        distance, reach = (math.sqrt(max(each**2 - fixed**2, 0)) for each in (distance, reach))
    total = units_to_settle(distance, reach, max(found.units, 2), alpha)
    if total is None:
        return "If the estimate holds, no practical number of units would settle it."
    more = int(float(f"{total - found.units:.2g}"))
    units = counted(more, "more unit")
    if not stretched:
        return f"If the estimate holds, about {units} would settle it."
    unbounded = any(math.isinf(b) for sample in evidence.samples.values() for b in sample.bounds)
    hint = " Declaring `bounds` may shorten the interval." if unbounded else ""
    least = f"at least {units}" if more > 1 else "more units, though perhaps few"
    return f"The interval allows for outliers. Settling it would take {least}.{hint}"


def _printed_reach(check: Check, alpha: float) -> float:
    """The part of the interval that no further unit can shorten."""
    printed = check.printed
    if not (printed and printed.sd and printed.n):
        return 0.0
    return student(printed.n - 1, alpha / 2) * printed.sd / math.sqrt(printed.n)
