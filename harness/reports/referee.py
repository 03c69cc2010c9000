"""A report that a referee can send, and a note to the editor."""

import re
from pathlib import Path
from typing import Any

from harness.privacy import without_paths
from harness.reports.answers import weigh_comments
from harness.reports.figures import panel_svg
from harness.reports.pdf import referee_pdf
from harness.reports.recommendation import recommend
from harness.reports.referee_view import recommendation_lines, referee_sections
from harness.reports.templating import filled
from harness.reports.view import figure_views, overview
from harness.reports.wording import FINDINGS
from harness.results import Results

_PARAGRAPH_OR_ITEM = re.compile(r"\n\s*\n|\n(?=\s*(?:[-*]|\d+[.)]) )")


def referee_report(
    results: Results, *, remarks: str | None = None, pdf: bool = True, earlier: Path | None = None
) -> dict[str, bytes]:
    """Map each file's name to its contents. `remarks` appear in editor.md alone.

    `earlier` is a folder that may hold the paper's report, whose figures are reused.
    """
    results = Results.model_validate(_without_paths(results.model_dump()))
    comments = weigh_comments(results)
    recommendation = recommend(results, comments)
    arxiv = f" (arXiv {results.paper.arxiv})" if results.paper.arxiv else ""
    title = f"{results.paper.title}{arxiv}"
    sections = referee_sections(results, comments, recommendation)
    figures = [
        (
            f"{figure.record.title} ({row.record.id}).",
            figure.note,
            [
                panel_svg(figure.record, panel, earlier and earlier / path)
                for path, panel in figure.panels.items()
            ],
        )
        for row in overview(results).rows
        if row.record.verdict in FINDINGS
        for figure in figure_views(row)
    ]
    files = {
        "referee.html": filled("referee.html.j2", title=title, sections=sections, figures=figures),
        "referee.md": filled("referee.openreview.j2", title=title, sections=sections),
        "editor.md": filled(
            "editor.openreview.j2",
            title=title,
            lines=recommendation_lines(recommendation),
            remarks=[text for text in _PARAGRAPH_OR_ITEM.split(remarks or "") if text.strip()],
        ),
    }
    return files | {"referee.pdf": referee_pdf(title, sections, figures)} if pdf else files


def _without_paths(value: Any) -> Any:
    """A level in a table may be a local model or file, and its folders name their owner."""
    if isinstance(value, str):
        return without_paths(value)
    if isinstance(value, dict):
        return {key: _without_paths(item) for key, item in value.items()}
    return [_without_paths(item) for item in value] if isinstance(value, list) else value
