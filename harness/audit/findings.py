"""Everything that the printed numbers alone can show."""

import math
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import get_args

from harness.audit.effects import check_effects
from harness.audit.p_values import check_p_value
from harness.claims.printed import AuditEntry, Rounded
from harness.results import AuditFinding, AuditStatus

# Shorter statistics repeat by chance in any long paper.
_DIGITS_TOO_MANY_FOR_CHANCE = 4
_ORDER = get_args(AuditStatus)


def audit_findings(entries: Sequence[AuditEntry]) -> list[AuditFinding]:
    values = [entry for entry in entries if entry.value]
    findings = [*_two_values(values), *_repeated_statistics(entries)]
    findings += [_attainable(entry) for entry in values if entry.percent_of or entry.whole_numbers]
    for entry in entries:
        if test := entry.printed_test:
            findings += [check_p_value(entry, test)] if test.relation else []
            findings += check_effects(entry, test, values) if entry.compares else []
    return sorted(findings, key=lambda finding: _ORDER.index(finding.status))


def _where(entry: AuditEntry) -> str:
    return f" in {entry.source}" if entry.source else ""


def _attainable(entry: AuditEntry) -> AuditFinding:
    """A mean of counts is a whole number of steps."""
    printed, runs = Rounded(str(entry.value)), entry.n or 1
    step = Fraction(100, entry.percent_of * runs) if entry.percent_of else Fraction(1, runs)
    value, slack = Fraction(printed.exact), Fraction(printed.half_step)
    below, above = math.floor(value / step) * step, math.ceil(value / step) * step
    fits = min(value - below, above - value) <= slack
    counted = f"a mean of {runs} whole numbers"
    if entry.percent_of:
        counted = f"a percentage of {entry.percent_of:,} items" + f" over {runs} runs" * (runs > 1)
    can = "can" if fits else "cannot"
    text = f"{entry.quantity}, {entry.value}{_where(entry)}, {can} be {counted}."
    places = max(printed.places, 0) + 1
    text += (
        "" if fits else f" The nearest are {float(below):.{places}f} and {float(above):.{places}f}."
    )
    status: AuditStatus = "consistent" if fits else "inconsistent"
    return AuditFinding(kind="attainable", status=status, entries=[entry.id], text=text)


def _disagree(texts: Sequence[str | None]) -> bool:
    """Whether no one number rounds to all of these."""
    numbers = [Rounded(text) for text in texts if text]
    lows = [number.exact - number.half_step for number in numbers]
    return bool(numbers) and max(lows) >= min(number.exact + number.half_step for number in numbers)


def _two_values(values: Sequence[AuditEntry]) -> Iterator[AuditFinding]:
    by_quantity: dict[str | None, list[AuditEntry]] = {}
    for entry in values:
        by_quantity.setdefault(entry.quantity, []).append(entry)
    for quantity, entries in by_quantity.items():
        if len(entries) > 1:
            differ = _disagree([e.value for e in entries]) or _disagree([e.sd for e in entries])
            shown = [f"{e.value}{f' ± {e.sd}' if e.sd else ''}{_where(e)}" for e in entries]
            yield AuditFinding(
                kind="two-values",
                status="inconsistent" if differ else "consistent",
                entries=[entry.id for entry in entries],
                text=f"{quantity} is printed as {' and as '.join(shown)}.",
            )


def _repeated_statistics(entries: Sequence[AuditEntry]) -> Iterator[AuditFinding]:
    by_value: dict[Hashable, list[AuditEntry]] = {}
    for entry in entries:
        test = entry.printed_test
        if (
            test
            and len(digits := test.value.exact.as_tuple().digits) >= _DIGITS_TOO_MANY_FOR_CHANCE
        ):
            by_value.setdefault((test.kind, test.degrees, digits, test.value.places), []).append(
                entry
            )
    for same in by_value.values():
        compared = {
            frozenset(e.compares or [e.id]): " against ".join(e.compares or [e.id]) for e in same
        }
        if len(compared) > 1 and (test := same[0].printed_test):
            yield AuditFinding(
                kind="repeated",
                status="suspect",
                entries=[entry.id for entry in same],
                text=f"{test.kind} = {test.value.text} is printed for {len(compared)} comparisons:"
                f" {'; '.join(compared.values())}. One may be a copy.",
            )
