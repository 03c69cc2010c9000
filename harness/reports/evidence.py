"""Claims and checks in sentences that a referee could send.

No recorded reason is quoted: those speak to whoever runs the harness, and may name their machine.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.readable import Rounding, counted, finite, region_text
from harness.reports.answers import unmet_preconditions
from harness.reports.check_plots import check_plots
from harness.reports.check_view import (
    NORMAL_DATA,
    percent,
    variants_sentence,
    without_misleading_numbers,
)
from harness.reports.sketch import Sketch
from harness.reports.wording import PRECONDITIONS, alteration, tally
from harness.results import CheckResult, ClaimResult, Fidelity

MOST_POINTS = 100
MOST_PARTS_DRAWN = 24
SCOPES: dict[Fidelity | None, str] = {
    "same": "under the paper's protocol",
    "reduced": "at a reduced scale",
    "stand-in": "on a stand-in for the paper's model or data",
    None: "here",
}
OUTCOMES = {"pass": "holds", "fail": "does not hold", "inconclusive": "is not settled"}
CHECK_OUTCOMES = {"pass": "passes", "fail": "fails", "inconclusive": "is inconclusive"}


@dataclass(frozen=True)
class Line:
    """A paragraph, or with `listed` an item of a list."""

    text: str
    lead: str = ""
    listed: bool = False
    plots: list[Sketch] = field(default_factory=list)


def sentence(text: str) -> str:
    text = text.strip()
    return text if text.endswith((".", "?", "!", '."', ".)")) else f"{text}."


def claim_outcome(claim: ClaimResult) -> str:
    """What follows "The claim"."""
    text = f"{OUTCOMES[claim.verdict]} {SCOPES[claim.fidelity]}"
    if unmet := unmet_preconditions(claim):
        state = "met" if any(check.verdict == "fail" for check in unmet) else "shown to hold"
        text += f", because a precondition of the test was not {state}"
    elif claim.verdict == "inconclusive" and any(c.verdict == "fail" for c in claim.checks):
        text += ": a check fails alone, but not once the number of checks is allowed for"
    return f"{text}.{lock_caveat(claim)}"


def lock_caveat(claim: ClaimResult) -> str:
    return " The test was changed after it had been locked." if alteration(claim) else ""


def deciding_checks(claim: ClaimResult) -> list[CheckResult]:
    """Those that a reader needs in order to follow the claim's verdict."""
    failed = [check for check in claim.checks if check.verdict == "fail"]
    unsettled = [check for check in claim.checks if check.verdict != "pass"]
    if claim.verdict == "fail":
        return failed
    return unmet_preconditions(claim) or unsettled or claim.checks


def check_line(claim: ClaimResult, check: CheckResult) -> Line:
    if check.verdict is None:
        lead = f"Estimate {check.id}."
    elif check in claim.preconditions:
        lead = f"Precondition {check.id} is {PRECONDITIONS[check.verdict]}."
    else:
        lead = f"Check {check.id} {CHECK_OUTCOMES[check.verdict]}."
    check = without_misleading_numbers(check)
    sentences = [check.description, _numbers(check), *_caveats(check), variants_sentence(check)]
    drawn = check_plots(check, MOST_POINTS)
    plots = drawn.forest if 0 < len(check.parts) <= MOST_PARTS_DRAWN else drawn.interval
    return Line(" ".join(sentence(text) for text in sentences if text), lead, True, plots)


def _caveats(check: CheckResult) -> Iterator[str]:
    if check.missing:
        yield f"The data has {counted(check.missing, 'missing value')}"
    if check.assumes_normal:
        yield NORMAL_DATA


def _numbers(check: CheckResult) -> str:
    rounding = Rounding.of(check.estimate, check.interval, check.expected)
    if check.parts and not check.expected:
        if not (values := finite(part.estimate for part in check.parts)):
            return "No estimate could be made"
        low, high = (Rounding(None, []).number(pick(values)) for pick in (min, max))
        return f"Over {counted(len(values), 'level')}, the estimate ranges from {low} to {high}"
    if not finite([check.estimate]):
        return "No estimate could be made"
    value, units = rounding.number(check.estimate), counted(check.units, "unit")
    if check.interval == (check.estimate, check.estimate):
        text = f"the value is {value}"
    elif finite(check.interval):
        interval = f"{percent(check.confidence)} interval {rounding.interval(check.interval)}"
        text = f"the estimate is {value} ({interval}; {units})"
    else:
        text = f"the estimate is {value}, with no interval from {units}"
    if check.expected:
        text += f", where the test asks for a value {region_text(check.expected)}"
    if len(check.parts) < 2 or check.needed is None:
        return f"T{text[1:]}"
    alone = tally(part.verdict for part in check.parts)
    return (
        f"Of {counted(len(check.parts), 'part')}, {check.needed:,} must hold (each on its own:"
        f" {alone}). In the part that decides, {text}"
    )
