"""What a report says about one check."""

from dataclasses import dataclass
from typing import Literal

from harness.reports.check_plots import check_plots
from harness.reports.numbers import Rounding, counted, ends, finite, region_text, significant
from harness.reports.provenance import Facts, facts
from harness.reports.sketch import Sketch
from harness.reports.wording import (
    FINDINGS,
    PRECONDITIONS,
    Badge,
    badge,
    tally,
)
from harness.results import CheckResult, ClaimResult, Interval, Part

MOST_PARTS_IN_VIEW = 8
Role = Literal["Precondition", "Check", "Estimate"]


@dataclass(frozen=True)
class CheckView:
    role: Role
    id: str
    badge: Badge | None
    description: str
    numbers: Facts
    facts: Facts
    plots: dict[str, dict[str, Sketch]]  # by kind, then by path
    notes: list[str]
    parts: list[dict[str, str]]

    @property
    def parts_folded(self) -> bool:
        return len(self.parts) > MOST_PARTS_IN_VIEW


def check_view(
    check: CheckResult, role: Role, claim: ClaimResult, stem: str, most_points: int
) -> CheckView:
    check = _without_misleading_numbers(check)
    drawn = check_plots(check, most_points)
    kinds = {"interval": drawn.interval, "points": drawn.points, "forest": drawn.forest}
    return CheckView(
        role=role,
        id=check.id,
        badge=_badge(check, role, claim),
        description=check.description,
        numbers=_numbers(check),
        facts=facts(
            {
                "Reason": check.reason,
                "Why this margin": check.why,
                "Parts": _parts_summary(check),
                "Evidence": _evidence(check),
                "Method": check.method,
                "p-value": "".join(
                    f"{significant(p, 2)} (decides nothing)" for p in finite([check.p_value])
                ),
            }
        ),
        plots={
            kind: {f"{stem}-{kind}-{n}.svg": sketch for n, sketch in enumerate(sketches, 1)}
            for kind, sketches in kinds.items()
            if sketches
        },
        notes=drawn.notes,
        parts=[_part(part, check) for part in check.parts],
    )


def _without_misleading_numbers(check: CheckResult) -> CheckResult:
    if check.parts and not check.expected:
        # No part decides an estimate over levels, so none of them stands for the rest.
        return check.model_copy(
            update={"estimate": None, "interval": (None, None), "points": [], "p_value": None}
        )
    if check.widened and not _is_wider(check.widened, check.interval):
        # Over many levels, passing may take a wider interval than failing does.
        return check.model_copy(update={"widened": None})
    return check


def _is_wider(widened: Interval, interval: Interval) -> bool:
    (start, end), (low, high) = ends(widened), ends(interval)
    return start < low or end > high


def _badge(check: CheckResult, role: Role, claim: ClaimResult) -> Badge | None:
    if check.verdict is None:
        return None
    if check.verdict in FINDINGS and claim.verdict not in FINDINGS:
        return Badge("no-finding", "not counted")
    return badge(
        check.verdict, PRECONDITIONS.get(check.verdict) if role == "Precondition" else None
    )


def _numbers(check: CheckResult) -> Facts:
    rounding = Rounding.of(check.estimate, check.interval, check.expected)
    measured = bool(finite([check.estimate, *check.interval]))
    uncertain = measured and check.interval != (check.estimate, check.estimate)
    return facts(
        {
            "Estimate": rounding.number(check.estimate) if measured else None,
            f"{_percent(check.confidence)} interval": rounding.interval(check.interval)
            if uncertain
            else None,
            "Widened": rounding.interval(check.widened) if check.widened else None,
            "Expected": region_text(check.expected) if check.expected else None,
        }
    )


def _percent(confidence: float) -> str:
    """Rounds what is left uncovered, so that 99.97% never reads as 100%."""
    return f"{significant(100 - float(f'{100 * (1 - confidence):.2g}'), 10)}%"


def _evidence(check: CheckResult) -> str | None:
    if not (check.units or check.rows or check.missing):
        return None
    missing = counted(check.missing, "missing value") if check.missing else "none missing"
    return f"{counted(check.units, 'unit')}, {counted(check.rows, 'row')}, {missing}"


def _parts_summary(check: CheckResult) -> str | None:
    if not check.parts or check.needed is None:
        return None
    return (
        f"{check.needed:,} of {len(check.parts):,} must hold, and the estimate is that of the one"
        " that decides. The forest plot judges each alone, before widening for their number:"
        f" {tally(part.verdict for part in check.parts)}."
    )


def _part(part: Part, check: CheckResult) -> dict[str, str]:
    rounding = Rounding.of(part.estimate, part.interval, check.expected)
    cells = {
        "Part": part.label,
        "Estimate": rounding.number(part.estimate),
        "Interval": rounding.interval(part.interval),
        "Units": f"{part.units:,}",
    }
    if check.expected:
        cells["Verdict"] = badge(part.verdict).text if part.verdict else ""
    return cells
