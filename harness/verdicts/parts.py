"""Splitting a check into its parts: one, or one for each level or step."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

import numpy as np

from harness.claims.checks import Estimate
from harness.claims.filters import level_text
from harness.claims.queries import Query, Tree, queries
from harness.errors import ClaimError, KeyPath
from harness.tables.table import Table
from harness.verdicts.due import absent_keys
from harness.verdicts.rows import Key, Rows, grouped, rank, require_listed, select

MAX_PARTS = 20_000


@dataclass(frozen=True, eq=False)
class Selection:
    query: Query
    rows: Rows
    look: int | None = None
    step: str = ""  # which end of a step it is, such as "layer 3"


@dataclass(frozen=True, eq=False)
class Compared:
    operation: Literal["difference", "ratio"]
    first: "Selected"
    second: "Selected"
    paired: bool | None
    at: KeyPath


Selected = Selection | Compared


def selections(selected: Selected) -> Iterator[Selection]:
    if isinstance(selected, Selection):
        yield selected
    else:
        yield from selections(selected.first)
        yield from selections(selected.second)


def parts_of(
    check: Estimate, tree: Tree, at: KeyPath, tables: Mapping[str, Table], look: int | None
) -> dict[str, Selected]:
    """The rows of each part, by its label. There may be none yet at an early look."""
    over = check.repeats_over
    groups: dict[Query, dict[Key, Rows]] = {}
    named = {text for query in queries(tree) for f in query.where.values() for text in f.named}
    for query in queries(tree):
        table = tables[query.experiment]
        if not len(rows := select(query, table, look)):
            return {}
        try:
            require_listed(query, table, rows, named)
        except ClaimError:
            if look is None:
                raise
            return {}  # later units may bring the level
        free = [name for name in over if name not in query.pinned]
        groups[query] = grouped(query, table, free, rows)
    leading = [query for query in groups if not query.pinned & set(over)]
    found = {key for query in leading for key in groups[query]}
    for query in leading if over and check.missing != "drop" else ():
        if (table := tables[query.experiment]).declared is None:
            found |= absent_keys(query, table, over, groups[query], look, compared=len(groups) > 1)
    keys = sorted(found, key=lambda key: rank(leading[0], over, key))
    if len(keys) > MAX_PARTS:
        raise ClaimError(f"A check repeats over at most {MAX_PARTS:,} levels.", at)

    def fill(node: Tree, key: Key) -> Selected:
        if not isinstance(node, Query):
            sides = fill(node.first, key), fill(node.second, key)
            return Compared(node.operation, *sides, node.paired, node.at)
        own = tuple(level for name, level in zip(over, key, strict=True) if name not in node.pinned)
        step = f"{check.steps} {level_text(key[-1])}" if check.steps else ""
        return Selection(node, groups[node].get(own, np.empty(0, dtype=np.int64)), look, step)

    def label(key: Key) -> str:
        return ", ".join(
            f"{name} {level_text(level)}" for name, level in zip(over, key, strict=True)
        )

    if not check.steps:
        return {label(key): fill(tree, key) for key in keys}
    listed = check.steps in check.where and check.where[check.steps].any_of
    if not listed and any(isinstance(key[-1], str) for key in keys):
        message = f"'{check.steps}' holds text. List its levels in order under `where`."
        raise ClaimError(message, (*at, "steps"))
    paired = check.paired if isinstance(tree, Query) else None
    steps: dict[str, Selected] = {}
    for _, run in groupby(keys, key=lambda key: key[:-1]):
        if len(levels := list(run)) < 2:
            raise ClaimError(f"There is no step from {label(levels[0])}.", (*at, "steps"))
        for before, after in pairwise(levels):
            step = Compared("difference", fill(tree, after), fill(tree, before), paired, at)
            steps[f"{label(before)} to {level_text(after[-1])}"] = step
    return steps
