"""A referee report's numbered comments: the review's, then what it did not raise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from harness.reports.answers import Answer, Weighed, decides
from harness.reports.audit_view import BADGES, FAULTS
from harness.reports.evidence import (
    SCOPES,
    Line,
    check_line,
    claim_outcome,
    deciding_checks,
    lock_caveat,
    sentence,
)
from harness.reports.recommendation import central_claims
from harness.reports.wording import Badge, badge
from harness.results import AuditFinding, ClaimResult, Results

BEARINGS = {
    "for": "For the comment.",
    "against": "Against the comment.",
    "answers": "In answer.",
    "open": "Unsettled.",
}
STATUSES = {
    "inconsistent": "Inconsistent.",
    "suspect": "Worth checking.",
    "unchecked": "Not checked.",
    "consistent": "Consistent.",
}


@dataclass(frozen=True)
class Item:
    title: str
    badge: Badge
    lines: list[Line]


def comment_items(results: Results, comments: Sequence[Weighed]) -> dict[str, list[Item]]:
    """By severity."""
    items: dict[str, list[Item]] = {"major": [], "minor": []}
    for weighed in comments:
        items[weighed.comment.severity].append(_comment(weighed))
    central = {claim.id for claim in central_claims(results)}
    for claim in results.claims:
        if claim.by == "paper" and claim.verdict in ("fail", "inconclusive"):
            grave = claim.verdict == "fail" and (claim.id in central or claim.fidelity == "same")
            if not _is_cited(claim, _covering(comments, grave)):
                items["major" if grave else "minor"].append(_claim(claim))
    for grave in (True, False):
        shown = [finding for weighed in _covering(comments, grave) for finding in weighed.findings]
        if faults := [
            finding
            for finding in results.audit
            if finding.status in FAULTS
            and finding.changes_decision == grave
            and finding not in shown
        ]:
            items["major" if grave else "minor"].append(_faults(faults))
    return {
        severity: [
            replace(item, title=f"{severity.capitalize()} {number}. {item.title}")
            for number, item in enumerate(listed, 1)
        ]
        for severity, listed in items.items()
    }


def _covering(comments: Sequence[Weighed], grave: bool) -> list[Weighed]:
    """A minor comment does not keep a grave finding out of the major ones."""
    return [weighed for weighed in comments if weighed.comment.severity == "major" or not grave]


def _is_cited(claim: ClaimResult, comments: Sequence[Weighed]) -> bool:
    cited = {name for weighed in comments for name in weighed.comment.answered_by}
    checks = {f"{claim.id}/{check.id}" for check in deciding_checks(claim)}
    return claim.id in cited or bool(checks and checks <= cited)


def _titled(name: str, place: str | None) -> str:
    return f"{name} ({place})" if place else name


def _comment(weighed: Weighed) -> Item:
    comment = weighed.comment
    lines = [Line(comment.text)]
    if comment.correction:
        lines.append(Line(comment.correction, "Correction to the review."))
    lines += _evidence([answer for answer in weighed.answers if answer.bearing != "untested"])
    faults = [finding for finding in weighed.findings if finding.status != "consistent"]
    if weighed.findings:
        lines += [
            Line("The paper's printed numbers show this."),
            *_findings(faults or weighed.findings),
        ]
    missing = ", ".join(answer.name for answer in weighed.answers if answer.bearing == "untested")
    gaps = [f"This run has no result for {missing}." if missing else None, comment.untested]
    if any(gaps):
        lines.append(Line(" ".join(filter(None, gaps)), "Not tested."))
    return Item(_titled(comment.id, comment.section), weighed.badge, lines)


def _evidence(answers: Sequence[Answer]) -> Iterator[Line]:
    """Checks of one claim that bear the same way share their opening."""
    for opening, alike in groupby(answers, _opening):
        yield opening
        for answer in alike:
            assert answer.claim
            checks = (
                [answer.check] if answer.check and decides(answer.claim, answer.check) else None
            )
            yield from (
                check_line(answer.claim, c) for c in checks or deciding_checks(answer.claim)
            )


def _opening(answer: Answer) -> Line:
    claim, lead = answer.claim, BEARINGS[answer.bearing]
    assert claim
    quoted = f"\u201c{claim.statement.strip().removesuffix('.')}\u201d"
    if answer.check and decides(claim, answer.check):
        text = f"In testing the claim {quoted}, I measured this {SCOPES[claim.fidelity]}."
        return Line(text + lock_caveat(claim), lead)
    return Line(f"The claim {quoted} {claim_outcome(claim)}", lead)


def _claim(claim: ClaimResult) -> Item:
    request = "The evidence does not let me judge it either way."
    if claim.verdict == "fail" and claim.fidelity == "same":
        request = "Please account for this result, or restate the claim."
    elif claim.verdict == "fail":
        request = "Please report this test in the paper's own setting, or narrow the claim."
    falsifier = [Line(claim.falsifier, "What would refute it.")] if claim.falsifier else []
    lines = [
        Line(f"{sentence(claim.statement)} This {claim_outcome(claim)} {request}"),
        *falsifier,
        *(check_line(claim, check) for check in deciding_checks(claim)),
    ]
    return Item(_titled(claim.id, claim.source), badge(claim.verdict), lines)


def _findings(findings: Sequence[AuditFinding]) -> list[Line]:
    return [Line(finding.text, STATUSES[finding.status], listed=True) for finding in findings]


def _faults(findings: Sequence[AuditFinding]) -> Item:
    worst = min((finding.status for finding in findings), key=FAULTS.index)
    request = Line("Please check these numbers against the original results.")
    return Item("Printed numbers", BADGES[worst], [request, *_findings(findings)])
