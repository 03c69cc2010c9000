"""What the reports say about the audit of printed numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from harness.reports.wording import Badge
from harness.results import AuditFinding

BADGES = {
    "inconsistent": Badge("fail", "✗ inconsistent"),
    "suspect": Badge("inconclusive", "? suspect"),
    "unchecked": Badge("no-finding", "unchecked"),
    "consistent": Badge("pass", "✓ consistent"),
}
FAULTS = ("inconsistent", "suspect")


@dataclass(frozen=True)
class AuditRow:
    badge: Badge
    text: str
    entries: str


def audit_rows(findings: Sequence[AuditFinding]) -> list[AuditRow]:
    """The worst first."""
    return [
        AuditRow(badge, finding.text, ", ".join(finding.entries))
        for status, badge in BADGES.items()
        for finding in findings
        if finding.status == status
    ]


def audit_sentence(findings: Sequence[AuditFinding]) -> str:
    counts = Counter[str](finding.status for finding in findings)
    found = ", ".join(f"{counts[status]:,} {status}" for status in BADGES if counts[status])
    return f"Checks of printed numbers: {found}."
