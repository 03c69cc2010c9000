"""The rows that a check or plot asks for, with everything that its sides inherit filled in."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from harness.claims.checks import FITS, Estimate, Side, given
from harness.claims.filters import Filter
from harness.claims.metrics import Metric
from harness.claims.schema import Plot
from harness.errors import ClaimError, KeyPath, unknown


@dataclass(frozen=True, eq=False)
class Query:
    """One selection of rows from one experiment."""

    at: KeyPath
    experiment: str = ""
    measure: str = ""
    where: Mapping[str, Filter] = field(default_factory=dict)
    units: tuple[str, ...] = ()
    pool: tuple[str, ...] = ()
    # Every column that it names, with the place that names it. These may vary within a unit.
    columns: Mapping[str, KeyPath] = field(default_factory=dict)
    numeric: frozenset[str] = frozenset()
    # Columns that a side filters itself, which `each` and `steps` leave alone.
    pinned: frozenset[str] = frozenset()
    metric: Metric | None = None  # if the measure is a corpus metric, which `measure` then words


@dataclass(frozen=True, eq=False)
class Comparison:
    operation: Literal["difference", "ratio"]
    first: "Tree"
    second: "Tree"
    paired: bool | None
    at: KeyPath


Tree = Query | Comparison


def queries(tree: Tree) -> Iterator[Query]:
    if isinstance(tree, Query):
        yield tree
    else:
        yield from queries(tree.first)
        yield from queries(tree.second)


def check_tree(check: Estimate, at: KeyPath, experiments: Sequence[str]) -> Tree:
    columns = dict.fromkeys(check.unit.names, (*at, "unit"))
    columns |= dict.fromkeys(check.each, (*at, "each"))
    columns |= {getattr(check, key): (*at, key) for key in given(check, "steps", *FITS)}
    start = Query(
        at,
        units=check.unit.names,
        columns=columns,
        numeric=frozenset([check.covariate] if check.covariate else []),
    )
    tree = _branch(check, at, start, experiments)
    for query in queries(tree):
        if query.metric:
            _require_plain(check, query.metric, at)
    fitted = {name for query in queries(tree) for name in query.numeric}
    for name in check.log:
        if name not in fitted:
            raise ClaimError(unknown("measure or covariate", name, sorted(fitted)), (*at, "log"))
    if all(query.pinned & set(check.repeats_over) for query in queries(tree)):
        raise ClaimError("A check cannot repeat over a column that both its sides filter.", at)
    return tree


def _require_plain(check: Estimate, metric: Metric, at: KeyPath) -> None:
    """A corpus metric is a statistic already, and its rows have no values of their own."""
    clashes = dict.fromkeys(given(check, "statistic", "quantile", *FITS), True) | {
        "log": bool(check.log),
        "pair": bool(check.unit.pair),
        "bounds": bool(check.bounds and not metric.rate),
        "missing: NUMBER": isinstance(check.missing, float),
    }
    for key, found in clashes.items():
        if found:
            raise ClaimError(f"`{key}` does not go with `{metric.kind}`. Remove it.", (*at, key))


def _branch(side: Side, at: KeyPath, above: Query, experiments: Sequence[str]) -> Tree:
    columns = {**above.columns, **dict.fromkeys(side.pool, (*at, "pool"))}
    columns |= {name: (*at, "where", name) for name in side.where}
    if side.measure:
        if above.measure not in above.where:
            columns.pop(above.measure, None)
        if isinstance(side.measure, str):
            columns[side.measure] = (*at, "measure")
    metric = side.measure or above.metric
    query = replace(
        above,
        at=at,
        experiment=_experiment(side.experiment, at, experiments) or above.experiment,
        measure=str(side.measure or above.measure),
        metric=metric if isinstance(metric, Metric) else None,
        where={**above.where, **side.where},
        pool=tuple(dict.fromkeys((*above.pool, *side.pool))),
        columns=columns,
        pinned=above.pinned if isinstance(side, Estimate) else above.pinned | set(side.where),
    )
    if sides := side.difference or side.ratio:
        operation: Literal["difference", "ratio"] = "difference" if side.difference else "ratio"
        place = (*at, operation)
        if sides[0] == sides[1]:
            raise ClaimError("Both sides are the same. Compare two different things.", place)
        first, second = (_branch(sides[i], (*place, i), query, experiments) for i in (0, 1))
        return Comparison(operation, first, second, side.paired, place)
    if not query.measure:
        raise ClaimError("The key `measure` is missing.", at)
    read = query.metric.columns if query.metric else (query.measure,)
    return replace(
        query,
        experiment=query.experiment or _only(experiments, at),
        columns=columns | {name: (*at, "measure") for name in read if name not in columns},
        numeric=query.numeric.union(() if query.metric and query.metric.against else read),
    )


def plot_query(plot: Plot, at: KeyPath, experiments: Sequence[str]) -> Query:
    keys = given(plot, "x", "y", "value", "by", "panels", "label", "unit")
    columns = {getattr(plot, key): (*at, key) for key in keys}
    columns |= dict.fromkeys(plot.pool, (*at, "pool"))
    columns |= {name: (*at, "where", name) for name in plot.where}
    measure = plot.value or plot.y
    return Query(
        at,
        _experiment(plot.experiment, at, experiments) or _only(experiments, at),
        measure,
        plot.where,
        units=(plot.unit,) if plot.unit else (),
        columns=columns,
        numeric=frozenset([measure, plot.x] if plot.kind == "scatter" else [measure]),
    )


def _experiment(name: str | None, at: KeyPath, experiments: Sequence[str]) -> str | None:
    if name is not None and name not in experiments:
        raise ClaimError(unknown("experiment", name, experiments), (*at, "experiment"))
    return name


def _only(experiments: Sequence[str], at: KeyPath) -> str:
    if len(experiments) != 1:
        choices = ", ".join(experiments) or "none yet; add one under `experiments`"
        raise ClaimError(f"The key `experiment` is missing. Choices: {choices}.", at)
    return experiments[0]
