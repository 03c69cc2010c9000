"""Declared figures as SVG, one file per panel, so that panels reflow on a narrow page."""

import hashlib
from importlib.metadata import version
from pathlib import Path

from harness.results import Figure

DRAWING_CODE = ("drawing.py", "labels.py", "text.py", "../readable.py")


def panel_names(figure: Figure) -> list[str | None]:
    return list(dict.fromkeys(series.panel for series in figure.series if series.x))


def panel_svg(figure: Figure, panel: str | None, earlier: Path | None) -> bytes:
    """Reuse the file `earlier` if it is this very drawing: matplotlib is slow to load and run."""
    stamp = _stamp(figure, panel)
    if earlier and earlier.is_file() and (svg := earlier.read_bytes()).endswith(stamp):
        return svg
    from harness.reports.drawing import draw

    return draw(figure, panel) + stamp


def _stamp(figure: Figure, panel: str | None) -> bytes:
    digest = hashlib.sha256(ascii((figure, panel, version("matplotlib"))).encode())
    for name in DRAWING_CODE:
        digest.update((Path(__file__).parent / name).read_bytes())
    return f"<!-- {digest.hexdigest()[:32]} -->\n".encode()
