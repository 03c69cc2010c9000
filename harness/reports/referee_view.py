"""What a referee report says, worded once for every format."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from harness.readable import counted
from harness.reports.answers import STANDINGS, Weighed
from harness.reports.audit_view import audit_sentence
from harness.reports.evidence import SCOPES, Line, claim_outcome, sentence
from harness.reports.recommendation import PREAMBLE, RULE, Recommendation
from harness.reports.referee_comments import Item, comment_items
from harness.reports.wording import FINDINGS, alteration, tally
from harness.results import ClaimResult, Results

METHOD = (
    "Each claim was given checks that could refute it. A check passes when its whole interval lies"
    " in the region that the claim requires, fails when it lies wholly outside, and is inconclusive"
    " otherwise. A result on a stand-in is about that stand-in, and does not show the paper wrong."
)
PLOT_GUIDE = (
    "In a plot, the large dot is the estimate and the bar its interval. A thin line is the interval"
    " widened for the claim's number of checks, small dots are units, and shading is what the test"
    " asks for."
)
ALL_TESTED = "Nothing that this report lists went untested."


@dataclass(frozen=True)
class Section:
    title: str
    lines: list[Line]
    items: list[Item] = field(default_factory=list)

    @property
    def plot_guide(self) -> str:
        """For the formats that draw plots."""
        return PLOT_GUIDE if any(line.plots for item in self.items for line in item.lines) else ""


def referee_sections(
    results: Results, comments: Sequence[Weighed], recommendation: Recommendation
) -> list[Section]:
    none = [Line("None.")]
    return [
        Section("Summary", list(_summary(results, comments))),
        Section("Assessment", list(_assessment(results))),
        *(
            Section(f"{severity.capitalize()} comments", [] if listed else none, listed)
            for severity, listed in comment_items(results, comments).items()
        ),
        Section("What was not tested", list(_untested(results, comments)) or [Line(ALL_TESTED)]),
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
    tested = [claim for claim in results.claims if claim.verdict in FINDINGS]
    if not tested:
        yield Line("No experiment bears on the paper's claims.")
        return
    locked = sum(bool(c.lock and c.lock.state == "locked" and not alteration(c)) for c in tested)
    yield Line(f"{METHOD} Tests that ran as first locked: {locked:,} of {len(tested):,}.")
    for by, opening in {
        "paper": "The paper's claims:",
        "review": "Claims raised in review:",
        "re-test": "Controls that I added:",
    }.items():
        if claims := sorted(_tested(results, by), key=lambda claim: not claim.central):
            yield Line(opening)
        for claim in claims:
            lead = f"{claim.id}{' (central)' * claim.central}: {claim.verdict}."
            note = f" Note: {sentence(claim.note)}" if claim.note else ""
            yield Line(f"{sentence(claim.statement)} This {claim_outcome(claim)}{note}", lead, True)


def _untested(results: Results, comments: Sequence[Weighed]) -> Iterator[Line]:
    by_reason: dict[str, list[ClaimResult]] = {}
    for claim in results.claims:
        if claim.verdict not in FINDINGS:
            # An error's own words may name the referee's machine.
            why = "The experiment could not run." if claim.verdict == "error" else claim.reason
            by_reason.setdefault(why, []).append(claim)
    for why, claims in by_reason.items():
        yield Line(why, f"{counted(len(claims), 'claim')} with no finding.")
        yield from (Line(claim.statement, f"{claim.id}.", True) for claim in claims)
    for weighed in comments:
        comment = weighed.comment
        if comment.untested or weighed.standing == "not tested":
            why = comment.untested or "No result of this run bears on it."
            yield Line(why, f"Comment {comment.id}.")
    for finding in results.audit:
        if finding.status == "unchecked":
            yield Line(finding.text, "Printed numbers.")
    tested = [claim for claim in results.claims if claim.verdict in FINDINGS]
    if deviations := dict.fromkeys(item for claim in tested for item in claim.deviations):
        yield Line("The tests depart from the paper in these ways.")
        yield from (Line(item.text, f"{item.kind.capitalize()}.", True) for item in deviations)
