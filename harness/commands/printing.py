"""Results as lines on a terminal."""

import re
from collections.abc import Sequence
from pathlib import Path

from harness.results import AuditFinding, Difference, Results

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str) -> None:
    """Text from a claim file must not steer the terminal."""
    print(_CONTROL.sub("\ufffd", text))


def print_paper(paper: Results, out: Path) -> None:
    say(f"\n{paper.paper.title} ({paper.scale})")
    for claim in paper.claims:
        marks: list[str | None] = [claim.fidelity, claim.lock.state if claim.lock else None]
        if claim.stopping:
            marks.append(f"{claim.stopping.stopped_at} of {claim.stopping.looks[-1]} units")
        shown = ", ".join(filter(None, marks))
        say(f"  {claim.verdict:<12}  {claim.id}{f'  [{shown}]' if shown else ''}")
        details = [claim.reason] if claim.verdict in ("inconclusive", "error") else []
        for line in [*details, *(claim.lock.differences if claim.lock else ())]:
            say(f"{'':18}{line}")
    print_findings([f for f in paper.audit if f.status in ("inconsistent", "suspect")])
    for experiment in paper.experiments:
        if experiment.error:
            say(f"  The experiment '{experiment.name}' could not run. {experiment.error}")
            for line in (experiment.log or "").splitlines():
                say(f"    | {line}")
    if any(experiment.uses for experiment in paper.experiments):
        computed = sum(experiment.computed for experiment in paper.experiments)
        say(f"  Jobs: {computed} computed, {sum(e.reused for e in paper.experiments)} reused.")
    say(f"  Report: {out / paper.name / 'report.html'}")


def print_findings(findings: Sequence[AuditFinding]) -> None:
    for finding in findings:
        say(f"  {finding.status:<12}  {finding.text}")


def print_differences(differences: Sequence[Difference]) -> None:
    drifted = any(difference.drift for difference in differences)
    say("\nDrift from the baseline:" if drifted else "\nNo drift from the baseline.")
    for each in differences:
        place = "/".join(filter(None, [each.paper, each.subject]))
        say(f"  {'drift' if each.drift else 'note':<5}  {place}: {each.text}")
