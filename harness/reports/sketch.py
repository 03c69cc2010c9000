"""The marks of a small plot, for `templates/plot.svg.j2`.

Positions run across in thousandths of the width and down in pixels, so a plot fills any column
while its text and dots keep their size.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from harness.readable import ends, finite, margins
from harness.reports.axis import Axis
from harness.results import Interval, Region

GOLDEN_RATIO = 0.618034  # its multiples spread dots evenly, with no random stream
STRIP_HEIGHT = 18


@dataclass
class Sketch:
    """Filled from the top down; `height` is where the next row goes. Styles are CSS classes."""

    title: str
    axis: Axis
    left: int = 30
    right: int = 970
    width: int = 640  # in pixels, as a file of its own
    height: int = 0
    shade: str = ""
    paths: dict[str, str] = field(default_factory=lambda: defaultdict(str))
    texts: list[tuple[str, int, int, str]] = field(default_factory=list)
    arrows: list[tuple[int, int, int]] = field(default_factory=list)  # x, y and direction

    def x(self, value: float) -> int:
        return round(self.left + self.axis.share(value) * (self.right - self.left))

    def in_pixels(self, path: str) -> str:
        """For a file of its own: only browsers can stretch a path and not its stroke."""
        return re.sub(r"(?<=[MmH])-?\d+", lambda x: f"{int(x[0]) * self.width / 1000:g}", path)

    def label(self, text: str, style: str = "") -> None:
        self.height += 16
        self.texts.append((style, self.left, self.height - 3, text))

    def dots(self, style: str, positions: Iterable[tuple[int, int]]) -> None:
        """A dot is a round stroke of no length. Relative moves keep the file small."""
        distinct = list(dict.fromkeys(positions))
        self.paths[style] += "".join(f"M{x} {y}h0" for x, y in distinct[:1]) + "".join(
            f"m{x - last_x} {y - last_y}h0" for (last_x, last_y), (x, y) in pairwise(distinct)
        )

    def strip(self, values: Sequence[float]) -> None:
        """One dot per value, and an arrow where some lie beyond the axis."""
        top = self.height + 5
        self.dots(
            "dots",
            (
                (self.x(value), top + round((0.5 + rank * GOLDEN_RATIO) % 1 * STRIP_HEIGHT))
                for rank, value in enumerate(sorted(values))
                if value in self.axis
            ),
        )
        for value in (min(values), max(values)):
            self._arrow_if_beyond(value, top + STRIP_HEIGHT // 2)
        self.height += STRIP_HEIGHT + 10

    def bar(self, style: str, estimate: float | None, interval: Interval) -> None:
        """An interval and its estimate. An end that is open or beyond the axis gets an arrow."""
        y = self.height + 7
        self.height += 14
        if finite(interval):
            low, high = ends(interval)
            self.paths[style] += f"M{self.x(low)} {y}H{self.x(high)}"
            self._arrow_if_beyond(low, y)
            self._arrow_if_beyond(high, y)
        shown = [value for value in finite([estimate]) if value in self.axis]
        self.dots("estimate", [(self.x(value), y) for value in shown])

    def close(self, top: int, region: Region | None = None, *, ticks: int = 7) -> None:
        """Shade the expected region from `top` down, and draw the axis under it."""
        bottom = self.height + 3
        if region:
            start = self.left if region.low is None else self.x(region.low)
            end = self.right if region.high is None else self.x(region.high)
            self.shade = f"M{start} {top}H{end}V{bottom}H{start}z"
        for margin in margins(region):
            self.paths["margin"] += f"M{self.x(margin)} {top}V{bottom}"
        self.paths["axis"] += f"M{self.left} {bottom}H{self.right}"
        for value, text in self.axis.ticks(ticks):
            self.paths["axis"] += f"M{self.x(value)} {bottom}v4"
            self.texts.append(("mid", self.x(value), bottom + 16, text))
        self.height = bottom + 20

    def _arrow_if_beyond(self, value: float, y: int) -> None:
        if value not in self.axis:
            self.arrows.append((self.x(value), y, -1 if value < self.axis.low else 1))
