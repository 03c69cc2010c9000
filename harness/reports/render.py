"""Renders one paper's results as an HTML page, as Markdown with its figures, and as a badge."""

from pathlib import Path

from harness.reports.figures import Drawings, panel_svg
from harness.reports.status_badge import status_badge
from harness.reports.templating import filled, sketch_svg
from harness.reports.view import report_view
from harness.results import Results


def render(
    results: Results, *, earlier: Path | None = None, kept: Drawings | None = None
) -> dict[str, bytes]:
    """Map each path in the paper's folder to its contents.

    `earlier` is a folder that may hold a previous report, whose unchanged figures are reused.
    """
    report = report_view(results)
    files: dict[str, bytes] = {}
    for claim in report.claims:
        for check in claim.checks:
            for sketches in check.plots.values():
                files |= {path: sketch_svg(sketch) for path, sketch in sketches.items()}
        for figure in claim.figures:
            for path, panel in figure.panels.items():
                files[path] = panel_svg(figure.record, panel, earlier and earlier / path, kept)
    return {
        "report.html": filled("report.html.j2", report=report, files=files),
        "report.md": filled("report.md.j2", report=report),
        "badge.svg": status_badge([results]),
        **files,
    }
