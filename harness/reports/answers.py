"""Whether the results bear a review's comment out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from harness.reports.wording import FINDINGS, Badge
from harness.results import AuditFinding, CheckResult, ClaimResult, CommentRecord, Results

Bearing = Literal["for", "against", "answers", "open", "untested"]
STANDINGS = {
    "borne out": "fail",
    "partly borne out": "fail",
    "mixed": "inconclusive",
    "contradicted": "pass",
    "partly contradicted": "pass",
    "answered": "neutral",
    "partly answered": "neutral",
    "left open": "inconclusive",
    "corrected": "neutral",
    "not tested": "no-finding",
}


@dataclass(frozen=True)
class Answer:
    """What one claim, or one of its checks, says about a comment."""

    name: str
    bearing: Bearing
    claim: ClaimResult | None
    check: CheckResult | None = None


@dataclass(frozen=True)
class Weighed:
    comment: CommentRecord
    answers: list[Answer]
    findings: list[AuditFinding]

    @property
    def bearings(self) -> set[Bearing]:
        found = {answer.bearing for answer in self.answers}
        if self.comment.audit:
            found.add(_audit_bearing(self.findings))
        if self.comment.untested:
            found.add("untested")
        return found

    @property
    def standing(self) -> str:
        bearings = self.bearings
        if {"for", "against"} <= bearings:
            return "mixed"
        partly = "partly " * bool(bearings & {"open", "untested"})
        words = {"for": "borne out", "against": "contradicted", "answers": "answered"}
        for bearing, word in words.items():
            if bearing in bearings:
                return partly + word
        if "open" in bearings:
            return "left open"
        return "corrected" if self.comment.correction and not bearings else "not tested"

    @property
    def badge(self) -> Badge:
        """Coloured as it bears on the paper."""
        settled = [each.claim for each in self.answers if each.bearing not in ("open", "untested")]
        on_stand_ins = {claim and claim.fidelity for claim in settled} == {"stand-in"}
        scope = " on a stand-in" * (on_stand_ins and not self.findings)
        return Badge(STANDINGS[self.standing], self.standing + scope)


def weigh_comments(results: Results) -> list[Weighed]:
    claims = {claim.id: claim for claim in results.claims}
    return [
        Weighed(
            comment,
            [
                _answer(name, predicted, claims.get(name.partition("/")[0]))
                for name, predicted in comment.answered_by.items()
            ],
            [finding for finding in results.audit if set(finding.entries) & set(comment.audit)],
        )
        for comment in results.review.comments
    ]


def unmet_preconditions(claim: ClaimResult) -> list[CheckResult]:
    return [check for check in claim.preconditions if check.verdict != "pass"]


def decides(claim: ClaimResult, check: CheckResult) -> bool:
    """A comment gets no more from a check than its claim did."""
    if check in claim.preconditions:
        return True
    by_chance = check.verdict == "fail" and claim.verdict != "fail"
    return not (by_chance or unmet_preconditions(claim))


def _answer(name: str, predicted: str, claim: ClaimResult | None) -> Answer:
    if claim is None or claim.verdict not in FINDINGS:
        return Answer(name, "untested", claim)
    if not (check_id := name.partition("/")[2]):
        return Answer(name, _bearing(claim.verdict, predicted), claim)
    everything = [*claim.preconditions, *claim.checks, *claim.estimates]
    if not (check := next((each for each in everything if each.id == check_id), None)):
        return Answer(name, "untested", claim)
    if not decides(claim, check):
        return Answer(name, "open", claim, check)
    if check.verdict is None:
        measured = check.estimate is not None or bool(check.parts)
        return Answer(
            name, "answers" if measured and predicted == "either" else "open", claim, check
        )
    return Answer(name, _bearing(check.verdict, predicted), claim, check)


def _bearing(verdict: str, predicted: str) -> Bearing:
    if verdict not in ("pass", "fail"):
        return "open"
    return "answers" if predicted == "either" else "for" if verdict == predicted else "against"


def _audit_bearing(findings: Sequence[AuditFinding]) -> Bearing:
    statuses = {finding.status for finding in findings}
    if "inconsistent" in statuses:
        return "for"
    return "against" if statuses == {"consistent"} else "open"
