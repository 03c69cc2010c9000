"""A recommendation that follows from the verdicts by a stated rule."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from harness.reports.answers import Weighed
from harness.reports.audit_view import FAULTS
from harness.reports.wording import FINDINGS, alteration, reading
from harness.results import ClaimResult, Results

PREAMBLE = (
    "The first of these that applies is the recommendation. The rule weighs only what was tested,"
    " and not novelty or clarity. Claims made by a review, and controls added for the re-test,"
    " count only through comments. If no claim is marked central, all count as central, but none"
    " can lead to rejection."
)
RULE = {
    "Reject": "A central claim fails under the paper's own protocol, on a test that was not changed"
    " after being locked. Failures on stand-ins or at a reduced scale never lead here.",
    "Major revision": "A central claim fails in any other way, another claim fails under the"
    " paper's own protocol, evidence bears out a major comment and none contradicts it, or a"
    " printed p-value is wrong in a way that changes its decision.",
    "No recommendation": "No claim is settled, a claim could not run or was left out of the run, a"
    " locked claim was withdrawn or given another weight, or a central claim is unsettled, holds"
    " only on a stand-in or was changed after being locked.",
    "Minor revision": "Any other tested claim does not pass, a printed number is inconsistent or"
    " suspect, or a comment stands that was not contradicted, answered or corrected.",
    "Accept": "None of the above.",
}
_SETTLED_COMMENTS = ("contradicted", "answered", "corrected")


@dataclass(frozen=True)
class Recommendation:
    decision: str
    grounds: list[str]


def central_claims(results: Results) -> list[ClaimResult]:
    """All of the paper's claims count where none is marked."""
    claims = [claim for claim in results.claims if claim.by == "paper"]
    return [claim for claim in claims if claim.central] or claims


def recommend(results: Results, comments: Sequence[Weighed]) -> Recommendation:
    claims = [claim for claim in results.claims if claim.by == "paper"]
    central = central_claims(results)
    steps = {
        "Reject": _about(
            claim for claim in claims if claim.central and _refuted(claim) and not alteration(claim)
        ),
        "Major revision": _major(results, claims, central, comments),
        "No recommendation": _gaps(results, claims, central),
        "Minor revision": _minor(results, claims, comments),
    }
    for decision, found in steps.items():
        if grounds := list(found):
            return Recommendation(decision, grounds)
    return Recommendation("Accept", list(_about(c for c in claims if c.verdict in FINDINGS)))


def _refuted(claim: ClaimResult) -> bool:
    return claim.verdict == "fail" and claim.fidelity == "same"


def _about(claims: Iterable[ClaimResult]) -> Iterator[str]:
    for claim in claims:
        caveats = [f"Its test was {how}." for how in [alteration(claim)] if how]
        if _refuted(claim) and any(item.kind == "assumed" for item in claim.deviations):
            caveats.append("Its test assumes details that the paper does not give.")
        if _refuted(claim) and (not claim.lock or claim.lock.state == "never locked"):
            caveats.append("Its test was not locked beforehand.")
        kind = "Central claim" if claim.central else "Claim"
        yield " ".join([f"{kind} {claim.id}: {reading(claim)}.", *caveats])


def _about_comment(weighed: Weighed) -> str:
    comment = weighed.comment
    return f"{comment.severity.capitalize()} comment {comment.id}: {weighed.badge.text}."


def _major(
    results: Results,
    claims: Sequence[ClaimResult],
    central: Sequence[ClaimResult],
    comments: Sequence[Weighed],
) -> Iterator[str]:
    yield from _about(c for c in claims if _refuted(c) or (c.verdict == "fail" and c in central))
    for weighed in comments:
        if weighed.comment.severity == "major" and weighed.standing.endswith("borne out"):
            yield _about_comment(weighed)
    yield from (finding.text for finding in results.audit if finding.changes_decision)


def _gaps(
    results: Results, claims: Sequence[ClaimResult], central: Sequence[ClaimResult]
) -> Iterator[str]:
    if not any(claim.verdict in ("pass", "fail") for claim in claims):
        yield "No claim of the paper was settled."
    if results.provenance.only:
        yield "Only some of the claims were chosen for this run."
    for claim in results.claims:
        if claim.lock and claim.lock.recast:
            yield f"Claim {claim.id} was withdrawn or given another weight after being locked."
    for claim in claims:
        established = claim.verdict == "pass" and claim.fidelity != "stand-in"
        if claim.verdict == "error" or (
            claim in central and (alteration(claim) or not established)
        ):
            yield from _about([claim])


def _minor(
    results: Results, claims: Sequence[ClaimResult], comments: Sequence[Weighed]
) -> Iterator[str]:
    yield from _about(claim for claim in claims if claim.verdict in ("fail", "inconclusive"))
    yield from (finding.text for finding in results.audit if finding.status in FAULTS)
    yield from (_about_comment(each) for each in comments if each.standing not in _SETTLED_COMMENTS)
