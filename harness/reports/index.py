"""One page over all papers, with each estimate from run to run."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from harness.readable import counted
from harness.reports.check_view import check_sentence
from harness.reports.sketch import Sketch
from harness.reports.status_badge import status_badge
from harness.reports.templating import filled
from harness.reports.trends import trend
from harness.reports.view import Overview, overview
from harness.reports.wording import FINDINGS, tally
from harness.results import PastRun, Results

MOST_RUNS = 60  # more would merge in a plot as wide as a phone
MARKS_PER_PAGE = 20_000  # about 400 kB
FEWEST_RUNS = 5


@dataclass(frozen=True)
class _Trend:
    label: str
    latest: str
    sketch: Sketch


@dataclass(frozen=True)
class _Paper:
    folder: str
    overview: Overview
    runs: int
    history: str
    trends: list[_Trend]


def render_index(papers: Sequence[tuple[Results, Sequence[PastRun]]]) -> dict[str, bytes]:
    """Each paper's report is in the folder that `Results.name` names, beside the page."""
    claims = [claim for results, _ in papers for claim in results.claims]
    checks = sum(len(claim.checks) for claim in claims)
    most_runs = max(FEWEST_RUNS, min(MOST_RUNS, MARKS_PER_PAGE // max(checks, 1)))
    total = [counted(len(papers), "paper"), tally(claim.verdict for claim in claims)]
    page = filled(
        "index.html.j2",
        total=": ".join(filter(None, total)),
        papers=[_paper(results, history, most_runs) for results, history in papers],
    )
    return {"index.html": page, "badge.svg": status_badge([results for results, _ in papers])}


def _paper(results: Results, history: Sequence[PastRun], most_runs: int) -> _Paper:
    runs = sorted((run for run in history if run.scale == results.scale), key=lambda r: r.created)
    shown = runs[-most_runs:]
    dates = [run.created[:10] for run in shown]
    by_label = [{part.label: part for part in run.checks} for run in shown]
    trends = []
    for claim in results.claims:
        for check in claim.checks:
            label = f"{claim.id}/{check.id}"
            if any(parts := [run.get(label) for run in by_label]):
                latest = check_sentence(check) if claim.verdict in FINDINGS else "not counted"
                trends.append(_Trend(label, latest, trend(dates, parts, check.expected)))
    cut = f"the last {len(shown)} of " if len(shown) < len(runs) else ""
    return _Paper(
        folder=quote(results.name, safe=""),
        overview=overview(results),
        runs=len(runs),
        history=f"{cut}{counted(len(runs), 'run')} at the {results.scale} scale",
        trends=trends,
    )
