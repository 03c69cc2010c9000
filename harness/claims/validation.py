"""Mistakes that can be found from an experiment's declaration, before it runs."""

import math
from collections import ChainMap, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations

from harness.claims.filters import describe, level_text, readings, tagged
from harness.claims.origins import Origin, units_needed
from harness.claims.queries import Comparison, Query, Tree, queries
from harness.claims.study import ScaledClaim, Study, located
from harness.errors import ClaimError, KeyPath, listing, unknown
from harness.experiment import Column, Experiment
from harness.jobs import Level

Labels = Mapping[str, Level]


def require_columns(query: Query, present: Collection[str]) -> None:
    for name, at in query.columns.items():
        if name not in present:
            raise ClaimError(unknown("column", name, present), at)


def require_levels(query: Query, column: str, levels: Sequence[Level]) -> None:
    kept, at = query.where[column], query.columns[column]
    present = set(map(tagged, levels))
    for text in kept.named:
        if not readings(text) & present:
            raise ClaimError(unknown(column, text, map(level_text, levels)), (*at, text))
    if kept.is_range and all(isinstance(level, str) for level in levels):
        raise ClaimError(f"'{column}' holds text, so `from` and `to` do not apply.", at)
    if levels and kept.is_range and not any(map(kept.keeps, levels)):
        raise no_rows(query, column)


def require_selected(query: Query, column: str, selected: Iterable[Level]) -> None:
    """A listed level that the other filters leave without rows would vanish unnoticed."""
    present = set(map(tagged, selected))
    for text in query.where[column].any_of or ():
        if not readings(text) & present:
            others = describe({name: kept for name, kept in query.where.items() if name != column})
            found = f"No row of '{query.experiment}' with {others} has {column} {text}"
            at = (*query.columns[column], text)
            raise ClaimError(f"{found}. Supply it, or take it off the list.", at)


def no_rows(query: Query, column: str | None = None) -> ClaimError:
    """`column` is the filter to blame, where one matches nothing on its own."""
    where = {column: query.where[column]} if column else query.where
    condition = f" has {describe(where)}" if where else " exists"
    at = query.columns[next(iter(where))] if where else query.at
    return ClaimError(f"No row of '{query.experiment}'{condition}.", at)


def unpooled(query: Query, column: str, levels: Iterable[Level]) -> ClaimError:
    inside = f" within a {' and '.join(query.units)}" if query.units else ""
    shown = listing(map(level_text, levels))
    return ClaimError(
        f"'{column}' varies{inside}{f' ({shown})' if shown else ''}. Pick a level with"
        f" `where`, compare its levels, or average over them with `pool: [{column}]`.",
        query.at,
    )


def partial_overlap(at: KeyPath, unit: Sequence[str], unmatched: Sequence[str]) -> ClaimError:
    return ClaimError(
        f"The two sides share only some of their units. Unmatched {' and '.join(unit)}:"
        f" {listing(unmatched)}. Filter those out to pair the rest, or say `paired: false` if the"
        " sides are independent.",
        at,
    )


def validate_declared(study: Study) -> None:
    with located(study.document):
        declared = {}
        for name, origin in study.origins.items():
            settings = origin.parameters  # reading them checks them
            # Listing a registered experiment's jobs is slow, so it waits for a need.
            if (study.queries_of(name) or not isinstance(settings, Experiment)) and origin.jobs:
                declared[name] = _Declaration(origin)
        for claim in study.claims:
            for query in claim.queries:
                if query.experiment in declared:
                    declared[query.experiment].validate(query)
            if claim.spec.looks and (problem := _looks_problem(claim, study.origins)):
                raise ClaimError(problem, (*claim.at, "looks"))
            for asked in (*claim.preconditions, *claim.checks):
                if asked.spec.unit.design == "simple" and not asked.spec.repeats_over:
                    _validate_pairing(asked.tree, declared)


def _looks_problem(claim: ScaledClaim, origins: Mapping[str, Origin]) -> str | None:
    """An early look must see fewer units of the same question, not part of the question."""
    if any(not origins[query.experiment].jobs for query in claim.evidence):
        return "`looks` need experiments that run. A table already has all its rows."
    for asked in claim.checks:
        if asked.spec.exact:
            return "An `exact` check needs all its rows, so its claim cannot have `looks`."
        for query in asked.queries:
            origin = origins[query.experiment]
            counted = {name for name, column in origin.columns.items() if column.role == "unit"}
            if not counted <= set(query.units):
                units = listing(sorted(counted))
                return f"`looks` count {units}, so that must be each check's `unit`."
            for name in set(asked.spec.repeats_over) & origin.columns.keys():
                if origin.columns[name].role != "condition":
                    return f"An early look may not see every '{name}', so it cannot repeat over it."
            first_seen: dict[str, float] = {}
            for job in origin.jobs_for(query):
                arm = str([level for name, level in job.labels.items() if name not in counted])
                first_seen[arm] = min(first_seen.get(arm, math.inf), units_needed(job))
            if (
                min(first_seen.values()) <= claim.spec.looks[-1]
                and (latest := max(first_seen.values())) > claim.spec.looks[0]
            ):
                return f"Some conditions have no rows before {latest} units. Look no earlier."
    return None


class _Declaration:
    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        # A user's code has further columns, which only running it reveals.
        self.columns = ChainMap(dict(origin.columns), defaultdict(lambda: Column("attribute", "")))

    def matching(self, query: Query) -> list[Labels]:
        return [job.labels for job in self.origin.jobs_for(query)]

    def is_label(self, column: str) -> bool:
        return column in self.origin.label_levels

    def levels(self, column: str, among: Sequence[Labels]) -> Sequence[Level] | None:
        if self.is_label(column):
            return list(dict.fromkeys(labels[column] for labels in among))
        return self.columns[column].levels

    def validate(self, query: Query) -> None:
        if self.origin.entry.uses:
            require_columns(query, self.origin.columns)
        for name in query.numeric:
            if self.columns[name].type is str:
                raise ClaimError(f"'{name}' holds text, not numbers.", query.columns[name])
        for name in query.where:
            if levels := list(
                self.origin.label_levels.get(name) or self.columns[name].levels or ()
            ):
                require_levels(query, name, levels)
        if not (matching := self.matching(query)):
            raise no_rows(query)
        for name in filter(self.is_label, query.where):
            require_selected(query, name, {labels[name] for labels in matching})
        # A filter on an attribute may leave one level of a condition, which only the rows can tell.
        if all(self.columns[name].role != "attribute" for name in (*query.where, *query.units)):
            for name, column in self.origin.columns.items():
                if column.role == "condition" and name not in query.columns:
                    self._require_constant(query, name, matching)

    def _require_constant(self, query: Query, column: str, matching: Sequence[Labels]) -> None:
        levels = self.levels(column, matching)
        if self.is_label(column):
            units = [tuple(labels.get(name) for name in query.units) for labels in matching]
            pairs = {(unit, labels[column]) for unit, labels in zip(units, matching, strict=True)}
            varies = len(pairs) > len(set(units))
        else:
            varies = levels is None or len(levels) > 1
        if varies:
            raise unpooled(query, column, levels or ())

    def units(self, query: Query) -> set[str] | None:
        thinning = [name for name in query.where if self.columns[name].role != "condition"]
        if not all(map(self.is_label, (*query.units, *thinning))):
            return None
        return {
            "/".join(level_text(labels[name]) for name in query.units)
            for labels in self.matching(query)
        }


def _validate_pairing(tree: Tree, declared: Mapping[str, _Declaration]) -> None:
    if not isinstance(tree, Comparison):
        return
    _validate_pairing(tree.first, declared)
    _validate_pairing(tree.second, declared)
    if tree.paired is False:
        return
    sides = [next(queries(side)) for side in (tree.first, tree.second)]
    known = [declared[q.experiment].units(q) for q in sides if q.experiment in declared]
    for first, second in combinations(filter(None, known), 2):
        if first & second and first != second:
            unmatched = sorted(first ^ second, key=lambda unit: (len(unit), unit))
            raise partial_overlap(tree.at, sides[0].units, unmatched)
