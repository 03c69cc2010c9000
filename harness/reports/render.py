"""Renders one paper's results as an HTML page and as Markdown with its figures."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.reports.figures import panel_svg
from harness.reports.text import markdown_text, printable
from harness.reports.view import report_view
from harness.results import Results


def render(results: Results, *, earlier: Path | None = None) -> dict[str, bytes]:
    """Map each path in the paper's folder to its contents.

    `earlier` is a folder that may hold a previous report, whose unchanged figures are reused.
    """
    report = report_view(results)
    plot = _markup().get_template("plot.svg.j2")
    files = {}
    for claim in report.claims:
        for check in claim.checks:
            for sketches in check.plots.values():
                for path, sketch in sketches.items():
                    files[path] = plot.render(sketch=sketch, standalone=True).encode()
        for figure in claim.figures:
            for path, panel in figure.panels.items():
                files[path] = panel_svg(figure.record, panel, earlier and earlier / path)
    page = _markup().get_template("report.html.j2").render(report=report, files=files)
    markdown = _markdown().get_template("report.md.j2").render(report=report)
    return {"report.html": page.encode(), "report.md": markdown.encode(), **files}


@cache
def _markup() -> Environment:
    environment = _environment(printable, autoescape=True)
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    return environment


@cache
def _markdown() -> Environment:
    environment = _environment(markdown_text, autoescape=False)
    environment.filters["printable"] = printable
    return environment


def _environment(clean: Callable[[str], str], *, autoescape: bool) -> Environment:
    """Whatever a template prints goes through `clean`, unless it is marked safe."""
    return Environment(
        loader=PackageLoader("harness.reports"),
        autoescape=autoescape,
        finalize=lambda value: value if isinstance(value, Markup | int) else clean(str(value)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
