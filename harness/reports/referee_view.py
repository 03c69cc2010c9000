"""What a referee report says, worded once for every format."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from harness.reports.answers import STANDINGS, Answer, Weighed, unmet_preconditions
from harness.reports.audit_view import FAULTS, audit_sentence
from harness.reports.evidence import (
    SCOPES,
    Line,
    check_line,
    claim_outcome,
    deciding_checks,
    lock_caveat,
    sentence,
)
from harness.reports.numbers import counted
from harness.reports.recommendation import PREAMBLE, RULE, Recommendation
from harness.reports.wording import FINDINGS, Badge, badge, tally
from harness.results import AuditFinding, ClaimResult, Results

METHOD = (
    "Each claim was given checks that could refute it. A check passes when its whole interval lies"
    " in the region that the claim requires, fails when it lies wholly outside, and is inconclusive"
    " otherwise. A result on a stand-in is about that stand-in, and does not show the paper wrong."
)
BEARINGS = {
    "for": "For the comment.",
    "against": "Against the comment.",
    "answers": "In answer.",
    "open": "Unsettled.",
    "untested": "Not tested.",
}
STATUSES = {
    "inconsistent": "Inconsistent as printed.",
    "suspect": "Worth checking.",
    "unchecked": "Not checked.",
    "consistent": "Consistent as printed.",
}


@dataclass(frozen=True)
class Item:
    title: str
    badge: Badge
    lines: list[Line]


@dataclass(frozen=True)
class Section:
    title: str
    lines: list[Line]
    items: list[Item] = field(default_factory=list)


def referee_sections(
    results: Results, comments: Sequence[Weighed], recommendation: Recommendation
) -> list[Section]:
    items: dict[str, list[Item]] = {"major": [], "minor": []}
    for severity, item in _items(results, comments):
        numbered = f"{len(items[severity]) + 1}. {item.title}"
        items[severity].append(Item(numbered, item.badge, item.lines))
    none = [Line("None.")]
    return [
        Section("Summary", list(_summary(results, comments))),
        Section("Assessment", list(_assessment(results))),
        *(
            Section(f"{severity.capitalize()} comments", [] if listed else none, listed)
            for severity, listed in items.items()
        ),
        Section(
            "What was not tested",
            list(_untested(results, comments))
            or [Line("Every listed claim and comment was tested.")],
        ),
        Section("Recommendation", recommendation_lines(recommendation)),
    ]


def recommendation_lines(recommendation: Recommendation) -> list[Line]:
    return [
        Line("The grounds are these.", f"{recommendation.decision}."),
        *(Line(ground, listed=True) for ground in recommendation.grounds),
        Line(PREAMBLE, "The rule."),
        *(Line(condition, f"{decision}.", listed=True) for decision, condition in RULE.items()),
    ]


def _tested(results: Results, by: str) -> list[ClaimResult]:
    return [claim for claim in results.claims if claim.by == by and claim.verdict in FINDINGS]


def _summary(results: Results, comments: Sequence[Weighed]) -> Iterator[Line]:
    if results.review.summary:
        yield Line(results.review.summary)
    tested = _tested(results, "paper")
    listed = sum(claim.by == "paper" for claim in results.claims)
    scopes = "; ".join(
        f"{scope}, {tally(verdicts)}"
        for fidelity, scope in SCOPES.items()
        if (verdicts := [claim.verdict for claim in tested if claim.fidelity == fidelity])
    )
    sentences = [
        f"I tested {len(tested):,} of {counted(listed, 'claim')} drawn from the paper: {scopes}."
        if tested
        else "I tested none of the paper's claims by experiment."
    ]
    if results.audit:
        sentences.append(audit_sentence(results.audit))
    if counts := Counter(weighed.standing for weighed in comments):
        standings = ", ".join(f"{counts[word]} {word}" for word in STANDINGS if counts[word])
        sentences.append(f"The review's comments, set against the evidence: {standings}.")
    if corrected := sum(bool(weighed.comment.correction) for weighed in comments):
        sentences.append(f"The review itself is corrected in {counted(corrected, 'comment')}.")
    yield Line(" ".join(sentences))


def _assessment(results: Results) -> Iterator[Line]:
    tested = [*_tested(results, "paper"), *_tested(results, "review")]
    if not tested:
        yield Line("No experiment bears on the paper's claims.")
        return
    locked = sum(
        claim.lock is not None and claim.lock.state == "locked" and not lock_caveat(claim)
        for claim in tested
    )
    yield Line(
        f"{METHOD} Of {counted(len(tested), 'test')}, {locked or 'none'} ran as first locked."
    )
    for by, opening in {
        "paper": "The paper's claims:",
        "review": "Claims raised in review:",
    }.items():
        if claims := sorted(_tested(results, by), key=lambda claim: not claim.central):
            yield Line(opening)
        for claim in claims:
            lead = f"{claim.id}{' (central)' * claim.central}: {claim.verdict}."
            note = f" Note: {sentence(claim.note)}" if claim.note else ""
            yield Line(f"{sentence(claim.statement)} This {claim_outcome(claim)}{note}", lead, True)


def _items(results: Results, comments: Sequence[Weighed]) -> Iterator[tuple[str, Item]]:
    for weighed in comments:
        yield weighed.comment.severity, _comment(weighed)
    answers = [answer for weighed in comments for answer in weighed.answers]
    cited = {answer.name for answer in answers}
    for claim in _tested(results, "paper"):
        checks = {f"{claim.id}/{check.id}" for check in deciding_checks(claim)}
        if claim.verdict != "pass" and claim.id not in cited and not (checks and checks <= cited):
            grave = claim.verdict == "fail" and (claim.central or claim.fidelity == "same")
            yield "major" if grave else "minor", _claim(claim)
    shown = [finding for weighed in comments for finding in weighed.findings]
    for finding in results.audit:
        if finding.status in FAULTS and finding not in shown:
            yield "major" if finding.changes_decision else "minor", _finding(finding)


def _comment(weighed: Weighed) -> Item:
    comment = weighed.comment
    lines = [Line(comment.text)]
    if comment.correction:
        lines.append(Line(comment.correction, "Correction to the review."))
    for answer in weighed.answers:
        lines += _answer(answer)
    if faults := [finding for finding in weighed.findings if finding.status != "consistent"]:
        lines += [Line(finding.text, STATUSES[finding.status], True) for finding in faults]
    else:
        lines += [Line(f.text, STATUSES[f.status], True) for f in weighed.findings]
    if comment.untested:
        lines.append(Line(comment.untested, BEARINGS["untested"]))
    place = f" ({comment.section})" if comment.section else ""
    return Item(f"{comment.id}{place}", weighed.badge, lines)


def _answer(answer: Answer) -> list[Line]:
    claim, lead = answer.claim, BEARINGS[answer.bearing]
    if claim is None or answer.bearing == "untested":
        return [Line(f"This run has no result for {answer.name}.", lead)]
    quoted = f"\N{LEFT DOUBLE QUOTATION MARK}{claim.statement.strip().rstrip('.')}\N{RIGHT DOUBLE QUOTATION MARK}"
    if answer.check and not unmet_preconditions(claim):
        text = f"As part of the claim {quoted}, I measured this {SCOPES[claim.fidelity]}."
        return [Line(text + lock_caveat(claim), lead), check_line(claim, answer.check)]
    checks = [answer.check] if answer.check in claim.preconditions else deciding_checks(claim)
    opening = Line(f"The claim {quoted} {claim_outcome(claim)}", lead)
    return [opening, *(check_line(claim, check) for check in checks if check)]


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
    place = f" ({claim.source})" if claim.source else ""
    return Item(f"{claim.id}{place}", badge(claim.verdict), lines)


def _finding(finding: AuditFinding) -> Item:
    lines = [Line(f"{finding.text} Please check this against the original results.")]
    style = "fail" if finding.status == "inconsistent" else "inconclusive"
    return Item("Printed numbers", Badge(style, finding.status), lines)


def _untested(results: Results, comments: Sequence[Weighed]) -> Iterator[Line]:
    for claim in results.claims:
        if claim.verdict not in FINDINGS:
            # An error's own words may name the referee's machine.
            why = "Its experiment could not run." if claim.verdict == "error" else claim.reason
            yield Line(f"{sentence(claim.statement)} {sentence(why)}", f"Claim {claim.id}.", True)
    for weighed in comments:
        comment = weighed.comment
        if comment.untested or weighed.standing == "not tested":
            why = comment.untested or "No result of this run bears on it."
            yield Line(why, f"Comment {comment.id}.", True)
    for finding in results.audit:
        if finding.status == "unchecked":
            yield Line(finding.text, "Printed numbers.", True)
    tested = [claim for claim in results.claims if claim.verdict in FINDINGS]
    if deviations := dict.fromkeys(item for claim in tested for item in claim.deviations):
        yield Line("The tests depart from the paper in these ways.")
        yield from (Line(item.text, f"{item.kind.capitalize()}.", True) for item in deviations)
