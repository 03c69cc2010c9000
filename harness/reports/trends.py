"""One check's estimate and interval from run to run."""

from collections.abc import Sequence

from harness.readable import ends, finite, margins
from harness.reports.axis import Axis
from harness.reports.sketch import Sketch
from harness.results import Part, Region

TOP, BOTTOM = 8, 68  # pixels


def trend(dates: Sequence[str], parts: Sequence[Part | None], region: Region | None) -> Sketch:
    """Runs are evenly spaced, oldest first, with a gap where one lacks the check."""
    seen = {place: part for place, part in enumerate(parts) if part}
    up = Axis.around(
        finite(part.estimate for part in seen.values()) + margins(region),
        finite(end for part in seen.values() for end in part.interval),
    )
    ticks = up.ticks(4)
    left = 40 + 26 * max((len(text) for _, text in ticks), default=0)
    across = Axis(-0.5, len(parts) - 0.5)
    sketch = Sketch("The estimate and its interval in each run", across, left=left, right=995)

    def y_of(value: float) -> int:
        return round(BOTTOM - up.share(value) * (BOTTOM - TOP))

    if region:
        low, high = map(y_of, ends((region.low, region.high)))
        sketch.shade = f"M{left} {high}H{sketch.right}V{low}H{left}z"
    for value, text in ticks:
        sketch.paths["grid"] += f"M{left} {y_of(value)}H{sketch.right}"
        sketch.texts.append(("end", left - 15, y_of(value) + 4, text))
    for margin in margins(region):
        sketch.paths["margin"] += f"M{left} {y_of(margin)}H{sketch.right}"
    for place, part in seen.items():
        if finite(part.interval):
            low, high = map(y_of, ends(part.interval))
            sketch.paths[f"part {part.verdict or ''}"] += f"M{sketch.x(place)} {low}V{high}"
    sketch.dots(
        "estimate",
        ((sketch.x(at), y_of(y)) for at, part in seen.items() for y in finite([part.estimate])),
    )
    sketch.height = BOTTOM + 20
    sketch.texts.append(("end", sketch.right, BOTTOM + 16, dates[-1]))
    if len(dates) > 1:
        sketch.texts.append(("", left, BOTTOM + 16, dates[0]))
    return sketch
