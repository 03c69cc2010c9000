"""Checks and their verdicts in words."""

from collections.abc import Collection

from harness.claims.checks import Estimate
from harness.claims.filters import describe, level_text
from harness.claims.queries import Query, Tree, queries
from harness.readable import region_text
from harness.results import Region
from harness.verdicts.rule import Ends, judge


def side_name(query: Query, tree: Tree) -> str:
    """What sets one side apart from the others."""
    others = list(queries(tree))
    words = [query.experiment] if any(o.experiment != query.experiment for o in others) else []
    words += [query.measure] if any(o.measure != query.measure for o in others) else []
    own = {n: f for n, f in query.where.items() if any(o.where.get(n) != f for o in others)}
    return ", ".join([*words, describe(own)] if own else words)


def description(check: Estimate, tree: Tree, within: Collection[bool]) -> str:
    sides = list(queries(tree))

    def column(name: str | None) -> str:
        return f"log {name}" if name in check.log else str(name)

    def compared(node: Tree, *, nested: bool) -> str:
        if isinstance(node, Query):
            return side_name(node, tree) or "all rows"
        word = "minus" if node.operation == "difference" else "over"
        text = f"{compared(node.first, nested=True)} {word} {compared(node.second, nested=True)}"
        return f"({text})" if nested else text

    measure = " and ".join(dict.fromkeys(column(side.measure) for side in sides))
    if any(side.metric for side in sides):
        text = f"Corpus {measure}"
    elif check.covariate:
        line = "Slope" if check.slope else "Intercept" if check.intercept else "R²"
        name = ("Rank correlation" if check.ranks else "Correlation") if check.correlation else line
        text = (
            f"{name} of {measure} {'with' if check.correlation else 'on'} {column(check.covariate)}"
        )
        text += "".join(f", {'within' if each else 'across'} units" for each in set(within))
    else:
        names = {None: "Mean", "mean": "Mean", "sd": "SD of", "median": "Median", "sum": "Total"}
        name = f"{check.quantile:g} quantile of" if check.quantile else names[check.statistic]
        text = f"{name} {measure}"
    if len(sides) > 1:
        text += f": {compared(tree, nested=False)}"
    if check.printed:
        text += f", minus the printed {level_text(check.printed.value)}"
    common = {n: f for n, f in sides[0].where.items() if all(s.where.get(n) == f for s in sides)}
    clauses = [text, f"where {describe(common)}" if common else ""]
    clauses += [f"pooled over {', '.join(check.pool)}" if check.pool else ""]
    clauses += [f"at each {' and '.join(check.each)}" if check.each else ""]
    clauses += [f"each {check.steps} minus the one before" if check.steps else ""]
    return "; ".join(filter(None, [*clauses, f"unit: {' and '.join(check.unit.names)}"]))


def finding(interval: Ends, region: Region, *, exact: bool) -> str:
    verbs = {"pass": "lies inside", "fail": "lies outside", "inconclusive": "crosses the edge of"}
    subject = "The exact value" if exact else "The interval"
    return f"{subject} {verbs[judge(interval, region)]} the expected region, {region_text(region)}."
