"""A small picture of the verdicts, for a README."""

from collections.abc import Sequence

from harness.reports.templating import filled
from harness.reports.wording import FINDINGS, tally
from harness.results import Results

# The first outcome present sets the colour, so green means that all that ran passed.
COLOURS = {"fail": "#b3261e", "error": "#6b7280", "inconclusive": "#9a6a00", "pass": "#17703f"}
CHARACTER_WIDTH = 6


def status_badge(papers: Sequence[Results]) -> bytes:
    claims = [claim for paper in papers for claim in paper.claims if claim.verdict != "skipped"]
    verdicts = [claim.verdict for claim in claims]
    fidelities = {claim.fidelity for claim in claims if claim.verdict in FINDINGS}
    label = "claims on stand-ins" if fidelities == {"stand-in"} else "claims"
    label = f"chosen {label}" if any(paper.provenance.only for paper in papers) else label
    message = tally(verdicts) or "none tested"
    return filled(
        "badge.svg.j2",
        label=label,
        message=message,
        left=len(label) * CHARACTER_WIDTH + 12,
        right=len(message) * CHARACTER_WIDTH + 12,
        colour=next((COLOURS[key] for key in COLOURS if key in verdicts), COLOURS["error"]),
    )
