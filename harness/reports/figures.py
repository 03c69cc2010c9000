"""Declared figures as SVG, one file per panel, so that panels reflow on a narrow page."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

from harness.results import Figure

DRAWING_CODE = ("drawing.py", "labels.py", "text.py", "../readable.py")


class Drawings(Protocol):
    """Somewhere to keep drawings between runs."""

    def drawing(self, key: str) -> bytes | None: ...

    def keep_drawing(self, key: str, svg: bytes) -> None: ...


def panel_names(figure: Figure) -> list[str | None]:
    return list(dict.fromkeys(series.panel for series in figure.series if series.x))


def panel_svg(
    figure: Figure, panel: str | None, earlier: Path | None, kept: Drawings | None = None
) -> bytes:
    """matplotlib is slow to load and run, so this very drawing is looked for before it is made."""
    key = _key(figure, panel)
    stamp = f"<!-- {key[:32]} -->\n".encode()
    if earlier and earlier.is_file() and (svg := earlier.read_bytes()).endswith(stamp):
        return svg
    if kept and (found := kept.drawing(key)):
        return found
    from harness.reports.drawing import draw

    svg = draw(figure, panel) + stamp
    if kept:
        kept.keep_drawing(key, svg)
    return svg


def _key(figure: Figure, panel: str | None) -> str:
    matplotlib, code = _what_draws()
    return hashlib.sha256(ascii((figure, panel, matplotlib)).encode() + code).hexdigest()


@cache
def _what_draws() -> tuple[str, bytes]:
    code = b"".join((Path(__file__).parent / name).read_bytes() for name in DRAWING_CODE)
    return version("matplotlib"), code
