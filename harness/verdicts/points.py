"""The raw points that are drawn under an interval."""

import numpy as np

from harness.claims.checks import Estimate
from harness.claims.queries import Tree
from harness.results import Points
from harness.stats.estimands import Floats, Sample
from harness.stats.units import cells_of
from harness.verdicts.parts import Compared, Selected, Selection
from harness.verdicts.samples import Evidence
from harness.verdicts.wording import side_name

MOST_POINTS = 120


def raw_points(check: Estimate, tree: Tree, selected: Selected, evidence: Evidence) -> list[Points]:
    # A corpus metric is no average of points.
    if evidence.estimand is None or any(sample.counts for sample in evidence.samples.values()):
        return []
    per_unit = {leaf: _per_unit(sample) for leaf, sample in evidence.samples.items()}
    sample = next(iter(evidence.samples.values()))
    is_average = sample.within or sample.statistic == "mean"
    shift = check.printed.value if check.printed else 0.0

    def differences(node: Selected) -> tuple[np.ndarray, Floats] | None:
        """Paired differences of averages are on the estimate's own axis."""
        if not isinstance(node, Compared):
            return per_unit[node][:2]
        first, second = differences(node.first), differences(node.second)
        if node.operation == "ratio" or not first or not second:
            return None
        return (first[0], first[1] - second[1]) if np.array_equal(first[0], second[0]) else None

    points = []
    if (is_average or (sample.statistic == "quantile" and len(per_unit) == 1)) and (
        on_axis := differences(selected)
    ):
        label = "each unit" if len(per_unit) == 1 else "difference in each unit"
        points.append(_thinned(label, on_axis[1] - shift, on_axis=True))
    if len(per_unit) > 1 or not points:
        for leaf, (_, values, covariate) in per_unit.items():
            x = None if sample.within else covariate
            points.append(_thinned(_name(leaf, tree), values, x=x, x_label=check.covariate))
    return points


def _name(leaf: Selection, tree: Tree) -> str:
    return ", ".join(filter(None, [side_name(leaf.query, tree), leaf.step])) or leaf.query.measure


def _per_unit(sample: Sample) -> tuple[np.ndarray, Floats, Floats | None]:
    """Where a row has two units, a point is one cell."""
    if sample.units.ndim == 2:
        cells = sample.units[:, 0] * 2**31 + sample.units[:, 1]
        sample = Sample(**{**vars(sample), "units": cells})
    found = cells_of(sample)
    return found.codes, found.values, found.covariate


def _thinned(
    label: str,
    values: Floats,
    *,
    x: Floats | None = None,
    x_label: str | None = None,
    on_axis: bool = False,
) -> Points:
    order = np.argsort(values, kind="stable")[: np.isfinite(values).sum()]
    kept = order[np.linspace(0, len(order) - 1, min(len(order), MOST_POINTS)).round().astype(int)]
    return Points(
        label=label,
        values=rounded(values[kept]),
        x=None if x is None else rounded(x[kept]),
        x_label=None if x is None else x_label,
        total=len(order),
        on_estimate_axis=on_axis,
    )


def rounded(values: Floats) -> list[float]:
    """Enough digits to draw, which keeps results.json small."""
    return [float(f"{value:.7g}") for value in values.tolist()]
