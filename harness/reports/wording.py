"""What the reports call verdicts and fidelities."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from harness.readable import SCOPES
from harness.results import ClaimResult, Fidelity, Verdict

FINDINGS: tuple[Verdict, ...] = ("pass", "fail", "inconclusive")
SYMBOLS: dict[Verdict, str] = {
    "pass": "✓",
    "fail": "✗",
    "inconclusive": "?",
    "error": "!",
    "skipped": "·",
}
FIDELITIES: dict[Fidelity | None, str] = {
    "same": "same protocol",
    "reduced": "reduced",
    "stand-in": "stand-in",
    None: "not run",
}
READINGS: dict[Verdict, str] = {
    "pass": "holds{scope}",
    "fail": "does not hold{scope}",
    "inconclusive": "not settled{scope}",
    "error": "could not run",
    "skipped": "not tested",
}
NO_FINDING = "This says nothing about the paper."
# A precondition tests the apparatus, so its outcome is not worded as a finding.
PRECONDITIONS: dict[Verdict, str] = {"pass": "met", "fail": "not met", "inconclusive": "not shown"}


@dataclass(frozen=True)
class Badge:
    style: str
    text: str


def badge(verdict: Verdict, word: str | None = None) -> Badge:
    if verdict in FINDINGS:
        return Badge(verdict, f"{SYMBOLS[verdict]} {word or verdict}")
    return Badge("no-finding", verdict)


def reading(claim: ClaimResult) -> str:
    return READINGS[claim.verdict].format(scope=SCOPES.get(claim.fidelity, ""))


def alteration(claim: ClaimResult) -> str | None:
    """Locking again over a change does not undo that its result may have been seen."""
    if claim.lock and claim.lock.state == "changed":
        return "changed since its lock"
    return "amended since its first lock" if claim.lock and claim.lock.amendments else None


def tally(verdicts: Iterable[Verdict | None]) -> str:
    counts = Counter(verdicts)
    return ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in SYMBOLS if counts[verdict])
