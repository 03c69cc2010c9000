"""Locking claims, and telling how a claim stands against its lock."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from harness.claims.study import NOT_CHOSEN, ScaledClaim, Study, located
from harness.locks.lockfile import Lock, Locked
from harness.locks.meaning import ROLE, meaning_changes, meaning_hash, meaning_of
from harness.results import ClaimResult, LockStatus, PastRun
from harness.tables.table import Table
from harness.verdicts.checks import View, judge_check, units_seen

REMOVED = "It was removed from the claim file after it was locked."


def _unit_changes(before: Mapping[str, int], now: Mapping[str, int]) -> list[str]:
    return [
        f"checks.{check} had {before[check]} units when first seen and has {units}"
        for check, units in now.items()
        if before.get(check, units) != units
    ]


def with_standing(
    study: Study, results: Sequence[ClaimResult], lock: Lock, history: Sequence[PastRun]
) -> list[ClaimResult]:
    """Each result with its lock's state. A locked claim that no longer runs stays listed."""
    locked, marked = dict(lock.get(study.scale, {})), []
    for claim, result in zip(study.claims, results, strict=True):
        was = locked.pop(claim.spec.id, None)
        status = None if claim.skipped else _status(study, claim, result, was, history)
        if was and claim.skipped and claim.skipped != NOT_CHOSEN:
            status = _withdrawn(was)
        marked.append(result.model_copy(update={"lock": status}))
    return marked + [
        ClaimResult(
            id=name, verdict="skipped", reason=REMOVED, statement=name, lock=_withdrawn(was)
        )
        for name, was in locked.items()
    ]


def _withdrawn(was: Locked) -> LockStatus:
    differences = ["it was locked at this scale and no longer runs"]
    return LockStatus(
        state="changed", meaning="", locked_on=was.locked_on, differences=differences, recast=True
    )


def _status(
    study: Study,
    claim: ScaledClaim,
    result: ClaimResult,
    locked: Locked | None,
    history: Sequence[PastRun],
) -> LockStatus:
    """`history` remembers the first look at a table that did not exist when it was locked."""
    meaning = meaning_of(study, claim)
    if not locked:
        return LockStatus(state="never locked", meaning=meaning_hash(meaning))
    lock_id = meaning_hash([locked.meaning, locked.amendments])[:16]
    on_tables = {
        asked.spec.id
        for asked in claim.checks
        if any(study.origins[query.experiment].entry.table for query in asked.queries)
    }
    first_seen = dict(locked.units)
    for past in reversed(history):
        if past.locks.get(result.id) == lock_id:
            seen = {check: past.units.get(f"{result.id}/{check}") for check in on_tables}
            first_seen |= {check: units for check, units in seen.items() if units}
    units = {check.id: units_seen(check) for check in result.checks if check.id in on_tables}
    found = meaning_changes(locked.meaning, meaning)
    found += _unit_changes(locked.units, units) or _unit_changes(first_seen, units)
    changes = found + locked.amendments
    return LockStatus(
        state="changed" if found else "locked",
        meaning=meaning_hash(meaning),
        lock_id=lock_id,
        locked_on=locked.locked_on,
        differences=found,
        amendments=locked.amendments,
        recast=any(f"claim.{key} was" in text for key in ROLE for text in changes),
    )


def lock_study(study: Study, tables: Mapping[str, Table], lock: Lock) -> list[str]:
    """Bring `lock` up to date at this scale, and say what is new. Removed claims stay on record."""
    today, news = datetime.now(UTC).date().isoformat(), []
    claims = lock.setdefault(study.scale, {})
    for claim in (claim for claim in study.claims if not claim.skipped):
        meaning, name = meaning_of(study, claim), claim.spec.id
        with located(study.document):
            units = {
                asked.spec.id: units_seen(judge_check(asked, View(tables)).result)
                for asked in claim.checks
                if all(query.experiment in tables for query in asked.queries)
            }
        old = claims.get(name)
        found = (
            meaning_changes(old.meaning, meaning) + _unit_changes(old.units, units) if old else []
        )
        if found or not old:
            amendments = [*(old.amendments if old else ()), *(f"{today}: {text}" for text in found)]
            claims[name] = Locked(meaning, today, units, amendments)
            news.append(f"{name} ({study.scale}): {'; '.join(found) or 'locked'}")
    return news
