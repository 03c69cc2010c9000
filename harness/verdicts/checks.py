"""Judging one check, which may be a family of parts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from harness.claims.checks import Check, Estimate
from harness.claims.study import Asked
from harness.errors import ClaimError, KeyPath
from harness.results import CheckResult, Interval, Part, Region, Verdict
from harness.stats import estimands
from harness.stats.intervals import estimate
from harness.tables.table import Table
from harness.verdicts import rule, wording
from harness.verdicts.family import Family
from harness.verdicts.parts import Selected, parts_of
from harness.verdicts.points import raw_points
from harness.verdicts.samples import Evidence, gather
from harness.verdicts.settling import way_to_settle


@dataclass(frozen=True)
class View:
    """The observations as one look sees them."""

    tables: Mapping[str, Table]
    alpha: float = rule.ALPHA
    look: int | None = None  # None for all units


@dataclass(frozen=True)
class Judged:
    result: CheckResult
    refutes: bool  # it fails even when widened for the number of checks in its claim
    advice: str = ""  # what would settle it, if it fails only before that widening


@dataclass(frozen=True)
class _Measured:
    label: str
    selected: Selected
    evidence: Evidence
    estimate: estimands.Estimate


def judge_check(asked: Asked[Check] | Asked[Estimate], view: View, checks: int = 1) -> Judged:
    """`checks` is how many checks can fail the same claim."""
    check = asked.spec
    parts = parts_of(check, asked.tree, asked.at, view.tables, view.look)
    if not parts:
        verdict: Verdict | None = "inconclusive" if isinstance(check, Check) else None
        return Judged(CheckResult(id=check.id, verdict=verdict, reason="No rows yet."), False)
    if not isinstance(check, Check):
        measured = _measure(asked, parts, view, [view.alpha])
        reason = measured[0].estimate.obstacle or ""
        return Judged(_result(asked, measured, measured[0], view, view.alpha, reason=reason), False)

    region, needed = rule.region_of(check.expect), parts_needed(check, len(parts), asked.at)
    to_pass, to_fail = rule.family_alphas(view.alpha, len(parts), needed)
    widened = to_fail / checks
    measured = _measure(asked, parts, view, [view.alpha, to_pass, to_fail, widened])

    family = Family([each.estimate.intervals for each in measured], needed, to_pass, to_fail)
    place, alpha = family.deciding(region)
    deciding = measured[place]
    reason = _reason(check, deciding, region, alpha, to_fail)
    if check.repeats_over:
        passed, failed = (
            family.count("pass", region, to_pass),
            family.count("fail", region, to_fail),
        )
        tally = f"Of {len(parts)} parts, {needed} must hold: {passed} pass and {failed} fail."
        reason = f"{tally} It turns on {deciding.label}. {reason}"
    result = _result(
        asked,
        measured,
        deciding,
        view,
        alpha,
        verdict=family.verdict(region),
        reason=reason,
        expected=region,
        widened=_interval(deciding.estimate.intervals[widened]) if checks > 1 else None,
        needed=needed if check.repeats_over else None,
        margins=family.margin_ranges(region),
    )
    refutes = family.count("fail", region, widened) >= family.fatal
    if refutes or result.verdict != "fail":
        return Judged(result, refutes)
    return Judged(
        result, False, way_to_settle(check, deciding.evidence, deciding.estimate, widened)
    )


def parts_needed(check: Check, parts: int, at: KeyPath) -> int:
    if (needed := rule.how_many(check.holds, parts)) > parts:
        message = f"`holds` asks for {needed} levels, but there are only {parts}."
        raise ClaimError(message, (*at, "holds"))
    return needed


def units_seen(result: CheckResult) -> int:
    return sum(part.units for part in result.parts) or result.units


def as_part(label: str, result: CheckResult) -> Part:
    return Part(label=label, **result.model_dump(include=set(Part.model_fields)))


def _measure(
    asked: Asked[Check] | Asked[Estimate],
    parts: Mapping[str, Selected],
    view: View,
    alphas: Sequence[float],
) -> list[_Measured]:
    check, distinct = asked.spec, sorted(set(alphas))
    measured = []
    for label, selected in parts.items():
        evidence = gather(check, selected, asked.at, view.tables)
        if evidence.estimand is None:
            open_ended = dict.fromkeys(distinct, (-math.inf, math.inf))
            found = estimands.Estimate(None, open_ended, 0, "none", evidence.obstacle)
        else:
            method: estimands.Method = "exact" if check.exact else check.method
            design = check.unit.design
            found = estimate(evidence.estimand, design=design, method=method, alphas=distinct)
        measured.append(_Measured(label, selected, evidence, found))
    return measured


def _reason(check: Check, deciding: _Measured, region: Region, alpha: float, to_fail: float) -> str:
    found = deciding.estimate
    if found.obstacle or found.value is None:
        return found.obstacle or "The statistic is undefined."
    interval = found.intervals[alpha]
    if (
        rule.judge(interval, region) == "fail"
        and rule.judge(found.intervals[to_fail], region) != "fail"
    ):
        # One part of many may fail by chance.
        opening = "It fails alone, but not once its interval is widened for the number of parts."
        interval, alpha = found.intervals[to_fail], to_fail
    else:
        opening = wording.finding(interval, region, exact=check.exact)
    if rule.judge(interval, region) != "inconclusive":
        return opening
    return f"{opening} {way_to_settle(check, deciding.evidence, found, alpha)}"


def _interval(ends: rule.Ends) -> Interval:
    low, high = (float(end) if math.isfinite(end) else None for end in ends)
    return low, high


def _result(
    asked: Asked[Check] | Asked[Estimate],
    measured: Sequence[_Measured],
    deciding: _Measured,
    view: View,
    alpha: float,
    verdict: Verdict | None = None,
    **judgement: Any,
) -> CheckResult:
    check, found, region = asked.spec, deciding.estimate, judgement.get("expected")
    within = [sample.within for sample in deciding.evidence.samples.values()]
    parts = [
        Part(
            label=each.label,
            verdict=region and rule.judge(each.estimate.intervals[view.alpha], region),
            estimate=each.estimate.value,
            interval=_interval(each.estimate.intervals[view.alpha]),
            confidence=1 - view.alpha,
            units=each.estimate.units,
        )
        for each in measured
        if check.repeats_over
    ]
    return CheckResult(
        id=check.id,
        description=wording.description(check, asked.tree, within),
        estimate=found.value,
        interval=_interval(found.intervals[alpha]),
        confidence=1 - alpha,
        why=check.why,
        units=found.units,
        rows=sum(each.evidence.rows for each in measured),
        missing=sum(each.evidence.missing for each in measured),
        method=found.method,
        assumes_normal=check.method == "t" and not check.exact,
        p_value=found.p_value,
        points=raw_points(check, asked.tree, deciding.selected, deciding.evidence),
        parts=parts,
        verdict=verdict,
        **judgement,
    )
