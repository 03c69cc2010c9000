"""What a report says about one check."""

from dataclasses import dataclass
from typing import Literal

from harness.readable import Rounding, counted, ends, finite, region_text, significant
from harness.reports.check_plots import check_plots
from harness.reports.provenance import Facts, facts
from harness.reports.sketch import Sketch
from harness.reports.text import Reason
from harness.reports.wording import (
    FINDINGS,
    PRECONDITIONS,
    Badge,
    badge,
    tally,
)
from harness.results import CheckResult, ClaimResult, Interval, MarginRange, Part

MOST_PARTS_IN_VIEW = 8
NORMAL_DATA = "The interval assumes normal data."
Role = Literal["Precondition", "Check", "Estimate"]


@dataclass(frozen=True)
class PartTable:
    title: str
    rows: list[dict[str, str]]

    @property
    def folded(self) -> bool:
        return len(self.rows) > MOST_PARTS_IN_VIEW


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
    tables: list[PartTable]


def check_view(
    check: CheckResult, role: Role, claim: ClaimResult, stem: str, most_points: int
) -> CheckView:
    check = without_misleading_numbers(check)
    drawn = check_plots(check, most_points)
    kinds = {
        "interval": drawn.interval,
        "points": drawn.points,
        "forest": drawn.forest,
        "variants": drawn.variants,
    }
    return CheckView(
        role=role,
        id=check.id,
        badge=_badge(check, role, claim),
        description=check.description,
        numbers=_numbers(check),
        facts=facts(
            {
                "Reason": Reason(check.reason),
                "Why this margin": check.why,
                "Other margins": _other_margins(check),
                "Other analyses": variants_sentence(check),
                "Parts": _parts_summary(check),
                "Evidence": _evidence(check),
                "Method": f"{check.method}. {NORMAL_DATA}"
                if check.assumes_normal
                else check.method,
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
        tables=[
            PartTable(f"The numbers of each {noun}", [_part(noun, part, check) for part in parts])
            for noun, parts in {"part": check.parts, "variant": check.variants}.items()
            if parts
        ],
    )


def check_sentence(check: CheckResult) -> str:
    """Such as "pass: 2.00, 95% interval 1.50 to 2.50"."""
    numbers = ", ".join(
        value if name == "Estimate" else f"{name} {value}"
        for name, value in _numbers(check)
        if name not in ("Widened", "Expected")
    )
    return f"{check.verdict}: {numbers or 'no estimate'}"


def variants_sentence(check: CheckResult) -> str | None:
    if not check.variants:
        return None
    same = sum(part.verdict == check.verdict for part in check.variants)
    others = tally(part.verdict for part in check.variants if part.verdict != check.verdict)
    return (
        f"The verdict is the same in {same:,} of {counted(len(check.variants), 'variant')} of the"
        f" analysis{f' (the rest: {others})' if others else ''}. Variants decide nothing."
    )


def _other_margins(check: CheckResult) -> str | None:
    if not (check.margins and check.expected):
        return None
    rounding = Rounding.of(check.estimate, check.interval, check.expected)
    two = None not in (check.expected.low, check.expected.high)

    def stands(moved: MarginRange) -> str:
        name = f"any {'lower ' if moved.end == 'low' else 'upper '}margin" if two else "any margin"
        low, high = moved.stands
        if low is not None and high is not None:
            return f"{name} from {rounding.interval(moved.stands)}"
        if low is not None:
            return f"{name} above {rounding.number(low)}"
        return name if high is None else f"{name} below {rounding.number(high)}"

    ranges = ", or ".join(map(stands, check.margins))
    return f"This check's verdict stands for {ranges}{', the other staying as it is' * two}."


def without_misleading_numbers(check: CheckResult) -> CheckResult:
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
            f"{percent(check.confidence)} interval": rounding.interval(check.interval)
            if uncertain
            else None,
            "Widened": rounding.interval(check.widened) if check.widened else None,
            "Expected": region_text(check.expected) if check.expected else None,
        }
    )


def percent(confidence: float) -> str:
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


def _part(noun: str, part: Part, check: CheckResult) -> dict[str, str]:
    rounding = Rounding.of(part.estimate, part.interval, check.expected)
    cells = {
        noun.capitalize(): part.label,
        "Estimate": rounding.number(part.estimate),
        "Interval": rounding.interval(part.interval),
        "Units": f"{part.units:,}",
    }
    if check.expected:
        cells["Verdict"] = badge(part.verdict).text if part.verdict else ""
    return cells
