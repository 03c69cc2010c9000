"""The numbers behind a claim's declared plots."""

from collections.abc import Sequence

import numpy as np

from harness.claims.filters import level_text
from harness.claims.queries import Query
from harness.claims.schema import Plot
from harness.claims.study import Asked
from harness.errors import ClaimError
from harness.jobs import Level
from harness.results import Figure, Interval, Series
from harness.stats.bootstrap import student
from harness.tables.table import Table
from harness.verdicts.checks import View
from harness.verdicts.points import rounded
from harness.verdicts.rows import Rows, codes_of, combined, grouped, require_pooled, select
from harness.verdicts.rule import ALPHA

MOST_MARKS = 2000  # in one series
MOST_SERIES = 200


def figure(asked: Asked[Plot], view: View) -> Figure:
    plot, (query,) = asked.spec, asked.queries
    table = view.tables[query.experiment]
    rows = select(query, table, view.look)
    for name in query.numeric:
        rows = rows[np.isfinite(table.numbers(name)[rows])]
    if plot.kind != "scatter" and (query.units or table.declared):
        units = [codes_of(query, table, name, rows) for name in query.units]
        require_pooled(query, table, rows, combined(units, len(rows)))
    splits = [name for name in (plot.panels, plot.by) if name]
    groups = grouped(query, table, splits, rows)
    if len(groups) > MOST_SERIES:
        raise ClaimError(f"A plot draws at most {MOST_SERIES} series. Filter it.", asked.at)
    draw = {"scatter": _scatter, "heatmap": _heatmap}.get(plot.kind, _means)
    shown = _largest(plot, query, table, rows) if plot.top else None
    series = []
    for key, members in groups.items():
        members = members if shown is None else np.intersect1d(members, shown)
        levels = dict(zip(splits, map(level_text, key), strict=True))
        panel = f"{plot.panels} {levels[plot.panels]}" if plot.panels else None
        drawn = draw(plot, query, table, members)
        series.append(drawn.model_copy(update={"panel": panel, "name": levels.get(plot.by or "")}))
    return Figure(
        kind=plot.kind,
        title=plot.title,
        x_label=plot.x,
        y_label=plot.y,
        value_label=plot.value,
        series_label=plot.by,
        series=series,
    )


def _axis(levels: Sequence[Level]) -> list[float] | list[str]:
    if any(isinstance(level, str | bool) for level in levels):
        return [level_text(level) for level in levels]
    return [float(level) for level in levels]


def _mean(query: Query, table: Table, rows: Rows) -> tuple[float, Interval]:
    """With a t band over units. Bands only illustrate, so they skip the default interval."""
    values = table.numbers(query.measure)[rows]
    if query.units:
        units = np.unique(codes_of(query, table, query.units[0], rows), return_inverse=True)[1]
        values = np.bincount(units, values) / np.bincount(units)
    if len(values) < 2 or not query.units:
        return rounded(values.mean(keepdims=True))[0], (None, None)
    reach = student(len(values) - 1, ALPHA / 2) * values.std(ddof=1) / len(values) ** 0.5
    low, mean, high = rounded(values.mean() + np.array([-reach, 0, reach]))
    return mean, (low, high)


def _cells(
    query: Query, table: Table, columns: Sequence[str], rows: Rows
) -> dict[tuple[Level, ...], tuple[float, Interval]]:
    groups = grouped(query, table, columns, rows)
    if len(groups) > MOST_MARKS * len(columns) ** 4:
        raise ClaimError(
            f"{' by '.join(columns)} has too many levels to draw. Filter it.", query.at
        )
    return {key: _mean(query, table, members) for key, members in groups.items()}


def _largest(plot: Plot, query: Query, table: Table, rows: Rows) -> Rows:
    """The rows of the `top` levels of x, so that every series shows the same bars."""
    groups = grouped(query, table, [plot.x], rows).values()
    values = table.numbers(query.measure)
    return np.concatenate([rows[:0], *sorted(groups, key=lambda g: -values[g].mean())[: plot.top]])


def _means(plot: Plot, query: Query, table: Table, rows: Rows) -> Series:
    cells = _cells(query, table, [plot.x], rows)
    keys = sorted(cells, key=lambda key: -cells[key][0]) if plot.top else list(cells)
    levels = [level for (level,) in keys]
    means: list[float | None] = [cells[key][0] for key in keys]
    return Series(
        x=[level_text(level) for level in levels] if plot.kind == "bars" else _axis(levels),
        y=means,
        bands=[cells[key][1] for key in keys] if plot.unit else None,
    )


def _heatmap(plot: Plot, query: Query, table: Table, rows: Rows) -> Series:
    cells = _cells(query, table, [plot.x, plot.y], rows)
    x, y = (_axis([key[place] for key in cells]) for place in (0, 1))
    return Series.model_validate({"x": x, "y": y, "values": [mean for mean, _ in cells.values()]})


def _scatter(plot: Plot, query: Query, table: Table, rows: Rows) -> Series:
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_MARKS)).astype(int)]
    labels = None
    if plot.label:
        factor = table.factor(plot.label)
        labels = [
            level_text(factor.levels[code]) if code >= 0 else "" for code in factor.codes[rows]
        ]
    x, y = (rounded(table.numbers(name)[rows]) for name in (plot.x, plot.y))
    return Series.model_validate({"x": x, "y": y, "labels": labels})
