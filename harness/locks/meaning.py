"""What a claim means: all that its verdict and weight depend on, and no wording or layout."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

from harness.claims.checks import Check
from harness.claims.filters import Filter
from harness.claims.origins import fidelity_of
from harness.claims.own_code import what_runs
from harness.claims.queries import Query, Tree
from harness.claims.study import Asked, ScaledClaim, Study

Meaning = dict[str, dict[str, Any]]  # each check and experiment, as dotted paths to values
# These are wording, decide nothing, or stand in the tree of sides with inheritance filled in.
_NOT_MEANING = {"id", "why", "scales", "vary", "experiment", "where", "measure", "pool"}
_NOT_MEANING |= {"difference", "ratio"}
ROLE = ("by", "central")  # how much a claim weighs in a recommendation


def meaning_of(study: Study, claim: ScaledClaim) -> Meaning:
    experiments = {}
    for name in sorted({query.experiment for query in claim.deciding}):
        origin = study.origins[name]
        experiments[name] = {
            "runs": what_runs(origin.entry) or origin.entry.table,
            **origin.parameters.model_dump(mode="json", by_alias=True, exclude_defaults=True),
        }
    parts: dict[str, Any] = {f"experiments.{name}": each for name, each in experiments.items()}
    parts |= {f"preconditions.{asked.spec.id}": _check(asked) for asked in claim.preconditions}
    parts |= {f"checks.{asked.spec.id}": _check(asked) for asked in claim.checks}
    parts["claim"] = {
        **claim.spec.model_dump(mode="json", include={"looks", *ROLE}),
        "fidelity": fidelity_of(study.origins[name] for name in experiments),
    }
    return {name: dict(sorted(_flatten(parts[name], ""))) for name in sorted(parts)}


def meaning_hash(meaning: object) -> str:
    return hashlib.sha256(json.dumps(meaning, sort_keys=True).encode()).hexdigest()


def meaning_changes(before: Meaning, now: Meaning) -> list[str]:
    found = [f"{part} was removed" for part in sorted(before.keys() - now.keys())]
    found += [
        f"{part} was added: {json.dumps(now[part])}" for part in sorted(now.keys() - before.keys())
    ]
    for part in sorted(before.keys() & now.keys()):
        found += [f"{part}.{text}" for text in differences(before[part], now[part])]
    return found


def differences(before: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    def shown(meaning: Mapping[str, Any], path: str) -> str:
        return json.dumps(meaning[path], ensure_ascii=False) if path in meaning else "unset"

    return [
        f"{path} was {shown(before, path)} and is {shown(now, path)}"
        for path in sorted(before.keys() | now.keys())
        if shown(before, path) != shown(now, path)
    ]


def _check(asked: Asked[Check]) -> dict[str, Any]:
    own = asked.spec.model_dump(mode="json", exclude=_NOT_MEANING, exclude_defaults=True)
    if not isinstance(asked.tree, Query):
        own.pop("paired", None)
    return {**own, **_side(asked.tree, asked.spec)}


def _side(tree: Tree, check: Check) -> dict[str, Any]:
    if isinstance(tree, Query):
        where = {name: _filter(kept, name == check.steps) for name, kept in tree.where.items()}
        # A side that restates the check's filter averages those levels, and does not repeat.
        shared = tree.pinned & set(check.repeats_over) & check.where.keys()
        averaged = sorted(
            n for n in shared if where[n] == _filter(check.where[n], n == check.steps)
        )
        own = {"experiment": tree.experiment, "measure": tree.measure}
        return {**own, "where": where, "averaged": averaged}
    sides = {"first": _side(tree.first, check), "second": _side(tree.second, check)}
    return {tree.operation: {**sides, "paired": tree.paired}}


def _filter(kept: Filter, ordered: bool) -> dict[str, Any]:
    """The order of listed levels matters only to `steps`."""
    listed = list(kept.any_of or ())
    return {
        "in": listed if ordered else sorted(listed),
        "not": sorted(kept.none_of),
        "from": kept.start,
        "to": kept.stop,
    }


def _flatten(nested: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in nested.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        elif value is not None and value != []:
            yield f"{prefix}{key}", value
