"""Markdown for the summary page of a CI job."""

from collections.abc import Sequence

from harness.reports.templating import filled
from harness.reports.view import ClaimRow, overview
from harness.results import Difference, Results

MOST_ROWS = 100  # in one table; GitHub drops a summary of over 1 MiB
ORDER = ("error", "fail", "inconclusive", "pass", "skipped")


def job_summary(papers: Sequence[Results], differences: Sequence[Difference] | None) -> str:
    """`differences` is None when the run had no baseline."""
    return filled(
        "summary.md.j2",
        papers=[(paper, sorted(paper.rows, key=_urgency)) for paper in map(overview, papers)],
        compared=differences is not None,
        drift=[difference for difference in differences or () if difference.drift],
        context=[difference for difference in differences or () if not difference.drift],
        most=MOST_ROWS,
    ).decode()


def _urgency(row: ClaimRow) -> int:
    return ORDER.index(row.record.verdict)
