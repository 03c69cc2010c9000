"""Draws one panel of a declared figure. A series keeps its colour in every panel."""

import io
import math
import textwrap
import warnings
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import matplotlib.figure
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, NullLocator

from harness.readable import finite, significant
from harness.reports.labels import GAP, place_labels
from harness.reports.text import one_line, shortened
from harness.results import Figure, Series

STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "claim-harness",
    "text.parse_math": False,
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#6b7280",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e5e7eb",
    "legend.frameon": False,
    "legend.fontsize": 8,
}
# Okabe and Ito's colours, for colour-blind readers. Markers and hatching differ too.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
MARKERS = "os^DvPX<>*"
HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "----")
MOST_VECTOR_POINTS = 600  # beyond this a bitmap is the smaller file
MOST_LABELS = 300
LABEL_SIZE = 6.5
LINE_HEIGHT = 0.14  # inches that a tick label needs


def draw(figure: Figure, panel: str | None) -> bytes:
    painters = {"curve": _curve, "bars": _bars, "scatter": _scatter, "heatmap": _heatmap}
    shown = [series for series in figure.series if series.panel == panel and series.x]
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # Text stays text, so it is the reader's fonts that must hold a glyph.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas = matplotlib.figure.Figure(figsize=(4.6, 2.5) if panel is None else (3.4, 2.1))
        axes = canvas.add_axes((0, 0, 1, 1))
        axes.set(xlabel=_wrapped(figure.x_label), ylabel=_wrapped(figure.y_label))
        axes.set_title(_wrapped(panel or ""))
        painters[figure.kind](axes, figure, shown)
        file = io.BytesIO()
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        canvas.savefig(file, format="svg", dpi=150, bbox_inches="tight", metadata=metadata)
    return file.getvalue()


def _wrapped(text: str) -> str:
    return textwrap.fill(one_line(text), 40, max_lines=3, placeholder="…")


def _numbers(values: Iterable[Any]) -> np.ndarray:
    array = np.array(list(values), dtype=float)
    return np.where(np.isfinite(array), array, np.nan)


def _levels(values: Iterable[Any]) -> dict[Any, int]:
    """Each level's position: numbers ascending, and text in the order that it comes."""
    levels = list(dict.fromkeys(value for value in values if value is not None))
    if not any(isinstance(level, str) for level in levels):
        levels.sort()
    return {level: position for position, level in enumerate(levels)}


def _name_ticks(axis: Axis, levels: Collection[Any], inches: float) -> None:
    names = [shortened(v, 28) if isinstance(v, str) else significant(v, 6) for v in levels]
    room = inches / LINE_HEIGHT / max(1, len(names))
    # A skipped number can be inferred but a skipped name cannot, so names shrink first.
    shrink = min(1, max(0.45, room)) if any(isinstance(level, str) for level in levels) else 1
    every = math.ceil(shrink / room - 1e-9)
    crowded = max(map(len, names), default=0) * 0.08 * len(names) / every > inches
    rotation = 90 if crowded and axis is axis.axes.xaxis else 0
    axis.set_ticks(
        range(0, len(names), every),
        names[::every],
        rotation=rotation,
        size=STYLE["font.size"] * shrink,
    )


def _positions(axis: Axis, values: Sequence[Any], everywhere: Sequence[Any]) -> np.ndarray:
    """Where `values` lie on an axis that has room for the values of every panel."""
    if not any(isinstance(value, str) for value in everywhere):
        return _numbers(values)
    levels = _levels(everywhere)
    _name_ticks(axis, levels, 2.5)
    axis.axes.set(**{"xlim" if axis is axis.axes.xaxis else "ylim": (-0.5, len(levels) - 0.5)})
    return _numbers(levels.get(value) for value in values)


def _look(figure: Figure, series: Series) -> tuple[int, dict[str, Any]]:
    index = list(dict.fromkeys(other.name for other in figure.series)).index(series.name)
    return index, {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def _legend(axes: Axes, figure: Figure, shown: list[Series], handles: list[Any]) -> None:
    names = [shortened(series.name or "", 40) for series in shown]
    if any(names):
        width = axes.bbox.width / axes.figure.dpi
        columns = max(1, int(width / (0.55 + 0.07 * max(map(len, names)))))
        below = axes.xaxis.get_tightbbox()
        top = axes.transAxes.inverted().transform(below.min)[1] if below else 0
        axes.legend(
            handles,
            names,
            title=_wrapped(figure.series_label or ""),
            loc="upper center",
            bbox_to_anchor=(0.5, top),
            ncols=columns,
            columnspacing=1,
        )


def _band(series: Series) -> tuple[np.ndarray, np.ndarray]:
    bands = series.bands or [(None, None)] * len(series.x)
    return _numbers(low for low, _ in bands), _numbers(high for _, high in bands)


def _curve(axes: Axes, figure: Figure, shown: list[Series]) -> None:
    every_x = [x for series in figure.series for x in series.x]
    handles = []
    for series in shown:
        x = _positions(axes.xaxis, series.x, every_x)
        order = np.argsort(x)
        _, look = _look(figure, series)
        sparse = math.ceil(len(x) / 25)
        handles += axes.plot(x[order], _numbers(series.y)[order], **look, ms=3.5, markevery=sparse)
        low, high = _band(series)
        axes.fill_between(x[order], low[order], high[order], color=look["color"], alpha=0.2, lw=0)
    if not any(isinstance(x, str) for x in every_x):
        _scale_x(axes, np.unique(_numbers(every_x)))
    axes.grid(axis="y")
    _legend(axes, figure, shown, handles)


def _scale_x(axes: Axes, levels: np.ndarray) -> None:
    """Levels that grow by factors, such as doses, get a logarithmic axis."""
    if levels[0] > 0 and levels[-1] >= 30 * levels[0] and np.median(levels) < levels[-1] / 4:
        axes.set_xscale("log")
        ticks = levels[:: math.ceil(len(levels) / 7)]
        axes.set_xticks(ticks, [significant(tick) for tick in ticks])
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_xlabel(f"{axes.get_xlabel()} (log scale)")
    elif (levels % 1 == 0).all():
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def _bars(axes: Axes, figure: Figure, shown: list[Series]) -> None:
    """Bars lie on their side, where long names can be read."""
    levels = _levels(x for series in shown for x in series.x)
    height = min(16, max(0.8, len(levels) * (0.08 + 0.13 * len(shown))))
    _resize(axes, 3.4, height)
    thickness = 0.8 / len(shown)
    handles = []
    for slot, series in enumerate(shown):
        index, look = _look(figure, series)
        y = _numbers(levels[x] for x in series.x) - 0.4 + (slot + 0.5) * thickness
        paint = {"color": look["color"], "hatch": HATCHES[index % len(HATCHES)], "ec": "white"}
        handles.append(axes.barh(y, _numbers(series.y), thickness, lw=0, **paint))
        axes.hlines(y, *_band(series), color="#111111", lw=1)
    axes.axvline(0, color="#6b7280", lw=0.8)
    _name_ticks(axes.yaxis, levels, height)
    axes.set(xlabel=axes.get_ylabel(), ylabel=axes.get_xlabel(), ylim=(len(levels) - 0.4, -0.6))
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="x")
    _legend(axes, figure, shown, handles)


def _scatter(axes: Axes, figure: Figure, shown: list[Series]) -> None:
    every_x = [x for series in figure.series for x in series.x]
    every_y = [y for series in figure.series for y in series.y]
    labelled = sum(len(series.labels or []) for series in shown)
    if labelled > 25:
        _resize(axes, 6, 4.6)
    handles, labels = [], []
    for series in shown:
        x = _positions(axes.xaxis, series.x, every_x)
        y = _positions(axes.yaxis, series.y, every_y)
        dense = len(every_x) > MOST_VECTOR_POINTS
        paint: dict[str, Any] = {"ms": 2 if dense else 4.5, "alpha": 0.8, "rasterized": dense}
        handles += axes.plot(x, y, ls="", mew=0, **_look(figure, series)[1], **paint)
        labels += [
            (point, shortened(label, 24))
            for *point, label in zip(x, y, series.labels or [], strict=False)
            if len(finite(point)) == 2
        ]
    axes.margins(0.08)
    if labels:
        _write_labels(axes, labels)
    _legend(axes, figure, shown, handles)


def _write_labels(axes: Axes, labels: list[tuple[list[float], str]]) -> None:
    axes.autoscale_view()
    points = axes.transData.transform([point for point, _ in labels]) * 72 / axes.figure.dpi
    placed = list(place_labels(points, [text for _, text in labels[:MOST_LABELS]], LABEL_SIZE))
    for index, right, up in placed:
        (x, y), text = labels[index]
        axes.annotate(
            text,
            (x, y),
            (right * GAP, up * GAP),
            textcoords="offset points",
            size=LABEL_SIZE,
            ha={1: "left", 0: "center", -1: "right"}[right],
            va={1: "bottom", 0: "center", -1: "top"}[up],
        )
    if len(placed) < len(labels):
        note = f"{len(labels) - len(placed):,} of {len(labels):,} labels have no room"
        axes.set_title(note, loc="right", size=7)


def _heatmap(axes: Axes, figure: Figure, shown: list[Series]) -> None:
    columns = _levels(x for series in shown for x in series.x)
    rows = _levels(y for series in shown for y in series.y)
    cells = np.full((len(rows) or 1, len(columns)), np.nan)
    for series in shown:
        for x, y, value in zip(series.x, series.y, _numbers(series.values or []), strict=True):
            cells[rows[y], columns[x]] = value
    values = finite(value for series in figure.series for value in series.values or [])
    low, high = min(values, default=0), max(values, default=1)
    diverging = low < 0 < high
    if diverging:
        high = max(-low, high)
        low = -high
    colours = matplotlib.colormaps["RdBu_r" if diverging else "viridis"].with_extremes(bad="#bbb")
    width = min(8, max(2.7, len(columns) * LINE_HEIGHT))
    height = min(8, max(2.1, len(rows) * LINE_HEIGHT))
    _resize(axes, width, height)
    image = axes.imshow(cells, colours, vmin=low, vmax=high, aspect="auto", interpolation="none")
    _name_ticks(axes.xaxis, columns, width)
    _name_ticks(axes.yaxis, rows, height)
    label = _wrapped(figure.value_label or "")
    if np.isnan(cells).any():
        label += "\n(grey: no value)"
    scale = axes.inset_axes((1 + 0.1 / width, 0, 0.12 / width, 1))
    axes.figure.colorbar(image, cax=scale, label=label)


def _resize(axes: Axes, width: float, height: float) -> None:
    canvas = axes.get_figure(root=True)
    assert canvas is not None
    canvas.set_size_inches(width, height)
