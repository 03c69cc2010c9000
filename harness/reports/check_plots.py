"""The plots of one check: its interval over the raw points, and a forest plot of its parts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from harness.readable import counted, finite, margins, region_text, significant
from harness.reports.axis import Axis, bulk
from harness.reports.sketch import Sketch
from harness.reports.text import shortened
from harness.reports.wording import SYMBOLS
from harness.results import CheckResult, Part, Points, Region

LABEL_WIDTH = 52  # characters that fit across a phone
VARIANT_LABEL_WIDTH = 46  # their ends tell them apart, so these fit in a wide font too
COLUMN_LABEL_WIDTH = 21
ROWS_IN_ONE_COLUMN = 24
ROWS_PER_COLUMN = 48
SCATTER_HEIGHT = 150


@dataclass(frozen=True)
class CheckPlots:
    interval: list[Sketch]
    points: list[Sketch]  # those that need an axis of their own
    forest: list[Sketch]
    variants: list[Sketch]
    notes: list[str]


def check_plots(check: CheckResult, most_points: int) -> CheckPlots:
    groups = [_thinned(group, most_points) for group in check.points if finite(group.values)]
    fits = [group for group in groups if group.x is not None]
    strips = [group for group in groups if group.x is None]
    core = finite([check.estimate, *check.interval])
    candidates = [group for group in strips if group.on_estimate_axis and core]
    axis = Axis.around(
        core + margins(check.expected), finite(check.widened or ()) + _values(candidates)
    )
    # With thousands of units the interval is a sliver of their spread, so they get their own axis.
    under = [group for group in candidates if _beyond(group, axis) <= len(group.values) / 4]
    apart = [group for group in strips if group not in under]
    own_axis = Axis.around(
        [value for group in apart for value in bulk(finite(group.values))], _values(apart)
    )
    notes = [
        f"{group.label}: {len(group.values):,} of {group.total:,} points are drawn."
        for group in groups
        if group.total > len(group.values)
    ]
    notes += [_beyond_note(group, axis) for group in under if _beyond(group, axis)]
    notes += [_beyond_note(group, own_axis) for group in apart if _beyond(group, own_axis)]
    lone_dot = len(set(core)) == 1 and not (check.expected or under)
    return CheckPlots(
        interval=[_interval(check, axis, under)] if core and not lone_dot else [],
        points=([_strips(own_axis, apart)] if apart else []) + [_scatter(fit) for fit in fits],
        forest=_forest(check.parts, check.expected) if check.parts else [],
        variants=[_variants(check)] if check.variants else [],
        notes=notes,
    )


def _thinned(group: Points, most: int) -> Points:
    """Keep evenly spaced ranks, the two extremes among them."""
    count = len(group.values)
    if count <= most:
        return group
    ranked = sorted(range(count), key=group.values.__getitem__)
    kept = [ranked[round(step * (count - 1) / (most - 1))] for step in range(most)]
    x = group.x and [group.x[index] for index in kept]
    return group.model_copy(update={"values": [group.values[index] for index in kept], "x": x})


def _values(groups: Sequence[Points]) -> list[float]:
    return [value for group in groups for value in finite(group.values)]


def _beyond(group: Points, axis: Axis) -> int:
    return sum(value not in axis for value in finite(group.values))


def _beyond_note(group: Points, axis: Axis) -> str:
    values = finite(group.values)
    extremes = [significant(value) for value in (min(values), max(values)) if value not in axis]
    count = counted(_beyond(group, axis), "drawn point")
    return f"{group.label}: {count} beyond the axis, out to {' and '.join(extremes)}."


def _add_strips(sketch: Sketch, groups: Sequence[Points]) -> None:
    for group in groups:
        sketch.label(shortened(group.label, LABEL_WIDTH))
        sketch.strip(finite(group.values))


def _interval(check: CheckResult, axis: Axis, groups: Sequence[Points]) -> Sketch:
    sketch = Sketch("The estimate and its interval", axis)
    if check.expected:
        sketch.title += f", expected {region_text(check.expected)}"
        sketch.label(f"Shaded: expected {region_text(check.expected)}")
        sketch.height += 3
    top = sketch.height
    sketch.height += 8
    if check.widened:
        sketch.bar("widened", None, check.widened)
        sketch.height = top + 8
    sketch.bar("interval", check.estimate, check.interval)
    sketch.height += 4
    _add_strips(sketch, groups)
    sketch.close(top, check.expected)
    return sketch


def _strips(axis: Axis, groups: Sequence[Points]) -> Sketch:
    sketch = Sketch("One point per unit, on an axis of their own", axis)
    sketch.label("The units, on an axis of their own", "aside")
    _add_strips(sketch, groups)
    sketch.close(0)
    return sketch


def _scatter(group: Points) -> Sketch:
    pairs = [pair for pair in zip(group.x or [], group.values, strict=True) if finite(pair)[1:]]
    # A far point sways a fit, so none is left out.
    across, up = Axis.around([x for x, _ in pairs]), Axis.around([y for _, y in pairs])
    sketch = Sketch("One point per unit, as fitted", across, left=150, width=380)
    sketch.texts.append(("", 30, 13, shortened(group.label, LABEL_WIDTH)))
    top, bottom = 22, 22 + SCATTER_HEIGHT

    def y_of(value: float) -> int:
        return round(bottom - up.share(value) * SCATTER_HEIGHT)

    for value, text in up.ticks(5):
        sketch.paths["grid"] += f"M{sketch.left} {y_of(value)}H{sketch.right}"
        sketch.texts.append(("end", sketch.left - 15, y_of(value) + 4, text))
    sketch.dots("dots", ((sketch.x(x), y_of(y)) for x, y in pairs))
    sketch.height = bottom
    sketch.close(top, ticks=6)
    middle = (sketch.left + sketch.right) // 2
    sketch.texts.append(("mid", middle, sketch.height + 11, shortened(group.x_label or "", 40)))
    sketch.height += 16
    return sketch


def _forest(parts: Sequence[Part], expected: Region | None) -> list[Sketch]:
    """Many parts with short labels are dealt into columns that share one scale."""
    axis = _shared_axis(parts, expected)
    labels = [shortened(part.label, 32) for part in parts]
    longest = max(map(len, labels))
    single = len(parts) <= ROWS_IN_ONE_COLUMN or longest > COLUMN_LABEL_WIDTH
    columns = 1 if single else max(2, math.ceil(len(parts) / ROWS_PER_COLUMN))
    rows = math.ceil(len(parts) / columns)
    # A character takes about 17 thousandths of a phone's width, and 21 of a column's.
    left = 70 + longest * (17 if single else 21)
    sketches = []
    for start in range(0, len(parts), rows):
        sketch = Sketch("The interval of each part", axis, left=left, width=640 if single else 280)
        sketch.height = 3
        for part, label in zip(parts[start : start + rows], labels[start:], strict=False):
            text = f"{label} {SYMBOLS[part.verdict]}" if part.verdict else label
            sketch.texts.append(("end part", left - 15, sketch.height + 11, text))
            sketch.bar(f"part {part.verdict or ''}".strip(), part.estimate, part.interval)
        sketch.close(0, expected, ticks=6 if single else 4)
        sketches.append(sketch)
    return sketches


def _variants(check: CheckResult) -> Sketch:
    """In order of their estimates, so that the eye finds where the verdict flips."""
    sketch = Sketch(
        "The check under each analysis choice", _shared_axis(check.variants, check.expected)
    )
    sketch.label("Under other analysis choices", "aside")
    top = sketch.height = sketch.height + 3
    for part in sorted(check.variants, key=lambda part: (part.estimate is None, part.estimate)):
        flips = part.verdict != check.verdict
        mark = f"{SYMBOLS[part.verdict or 'skipped']} {'flips: ' * flips}"
        sketch.label(mark + shortened(part.label, VARIANT_LABEL_WIDTH - len(mark)))
        sketch.bar(f"part {part.verdict or ''}".strip(), part.estimate, part.interval)
    sketch.close(top, check.expected)
    return sketch


def _shared_axis(parts: Sequence[Part], expected: Region | None) -> Axis:
    estimates = finite(part.estimate for part in parts)
    ends = finite(end for part in parts for end in part.interval)
    return Axis.around(estimates + margins(expected), ends)
