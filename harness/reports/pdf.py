"""The referee report as a PDF. Typst is handed text as data, and never reads it as markup."""

import json
from collections.abc import Sequence
from importlib.resources import files

from harness.errors import InputError
from harness.reports.evidence import Line
from harness.reports.referee_view import Section
from harness.reports.templating import sketch_svg
from harness.reports.text import one_line

FONT = "DejaVu Sans"  # matplotlib ships it, so every machine sets the same page


def referee_pdf(
    title: str, sections: Sequence[Section], figures: Sequence[tuple[str, str, list[bytes]]]
) -> bytes:
    """Each figure is its title, its note and its panels."""
    try:
        import typst
    except ImportError:
        raise InputError(
            "A PDF needs the `pdf` extra: pip install 'claim-harness[pdf]'. Or pass --no-pdf."
        ) from None
    document = {
        "title": one_line(title),
        "sections": [
            {
                "title": section.title,
                "guide": section.plot_guide,
                "lines": _lines(section.lines),
                "items": [
                    {"title": one_line(item.title), **vars(item.badge), "lines": _lines(item.lines)}
                    for item in section.items
                ],
            }
            for section in sections
        ],
        "figures": [
            {"title": one_line(name), "note": note, "panels": [svg.decode() for svg in panels]}
            for name, note, panels in figures
        ],
    }
    return typst.compile(
        files("harness.reports").joinpath("templates/referee.typ").read_bytes(),
        font_paths=typst.Fonts(font_paths=[str(files("matplotlib") / "mpl-data/fonts/ttf")]),
        sys_inputs={"report": json.dumps(document)},
    )


def _lines(lines: Sequence[Line]) -> list[dict[str, object]]:
    return [
        {
            "lead": one_line(line.lead),
            "text": one_line(line.text),
            "listed": line.listed,
            "plots": [sketch_svg(sketch, font=FONT).decode() for sketch in line.plots],
        }
        for line in lines
    ]
