"""The lock beside a claim file, and each claim's standing against it."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from harness.atomic import write_files
from harness.claims.study import ScaledClaim, Study, located
from harness.errors import InputError
from harness.locks.meaning import differences, meaning_hash, meaning_of
from harness.results import ClaimResult, LockStatus, Record, Results
from harness.tables.table import Table
from harness.verdicts.checks import View, judge_check


class LockedClaim(Record):
    sha256: str
    locked_on: str
    meaning: dict[str, Any]
    units: dict[str, int] = {}  # of each check on a table that existed by then
    amendments: list[str] = []


class LockFile(Record):
    format: Literal[1] = 1
    scales: dict[str, dict[str, LockedClaim]] = {}


def lock_path(claim_file: Path) -> Path:
    return claim_file.with_suffix(".lock")


def read_lock(claim_file: Path) -> LockFile:
    path = lock_path(claim_file)
    if not path.exists():
        return LockFile()
    try:
        lock = LockFile.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise InputError(
            f"This is not a lock: {error.errors()[0]['msg']}. Restore it.", path
        ) from None
    for claims in lock.scales.values():
        for name, locked in claims.items():
            if meaning_hash(locked.meaning) != locked.sha256:
                raise InputError(f"The lock of '{name}' was edited by hand. Restore it.", path)
    return lock


def _on_tables(study: Study, claim: ScaledClaim) -> set[str]:
    return {
        asked.spec.id
        for asked in claim.checks
        if any(study.origins[query.experiment].entry.table for query in asked.queries)
    }


def _unit_changes(before: Mapping[str, int], now: Mapping[str, int]) -> list[str]:
    return [
        f"checks.{check} had {before[check]} units when first seen and has {units}"
        for check, units in now.items()
        if before.get(check, units) != units
    ]


def status_of(
    study: Study, claim: ScaledClaim, result: ClaimResult, lock: LockFile, previous: Results | None
) -> LockStatus:
    """`previous` remembers the first look at a table that did not exist when it was locked."""
    meaning = meaning_of(study, claim)
    if not (locked := lock.scales.get(study.scale, {}).get(claim.spec.id)):
        return LockStatus(state="never locked", meaning=meaning_hash(meaning))
    units = {c.id: c.units for c in result.checks if c.id in _on_tables(study, claim) and c.units}
    earlier = (
        next((c.lock for c in previous.claims if c.id == result.id), None) if previous else None
    )
    same_lock = earlier is not None and earlier.locked_meaning == locked.sha256
    first_units = {
        **units,
        **(earlier.first_units if earlier and same_lock else {}),
        **locked.units,
    }
    found = differences(locked.meaning, meaning) + _unit_changes(first_units, units)
    return LockStatus(
        state="changed" if found else "locked",
        meaning=meaning_hash(meaning),
        locked_meaning=locked.sha256,
        locked_on=locked.locked_on,
        differences=found,
        amendments=locked.amendments,
        first_units=first_units,
    )


def write_lock(scaled: Sequence[tuple[Study, Mapping[str, Table]]]) -> list[str]:
    """Lock one claim file at its scales, and say what is new. Removed claims stay on record."""
    path = scaled[0][0].document.path
    scales = {scale: dict(claims) for scale, claims in read_lock(path).scales.items()}
    today, news = datetime.now(UTC).date().isoformat(), []
    for study, tables in scaled:
        claims = scales.setdefault(study.scale, {})
        for claim in (claim for claim in study.claims if not claim.skipped):
            meaning, name = meaning_of(study, claim), claim.spec.id
            with located(study.document):
                units = {
                    asked.spec.id: judge_check(asked, View(tables)).result.units
                    for asked in claim.checks
                    if all(query.experiment in tables for query in asked.queries)
                }
            old = claims.get(name)
            found = (
                differences(old.meaning, meaning) + _unit_changes(old.units, units) if old else []
            )
            if old and not found:
                claims[name] = old.model_copy(update={"units": {**old.units, **units}})
                continue
            news.append(f"{name} ({study.scale}): {'; '.join(found) or 'locked'}")
            claims[name] = LockedClaim(
                sha256=meaning_hash(meaning),
                locked_on=today,
                meaning=meaning,
                units=units,
                amendments=[*(old.amendments if old else ()), *(f"{today}: {f}" for f in found)],
            )
    content = LockFile(scales=scales).model_dump(mode="json")
    write_files({lock_path(path): _one_claim_a_line(content).encode()})
    return news


def _one_claim_a_line(content: Mapping[str, Any]) -> str:
    """So that a diff of the lock shows which claims changed."""
    scales = [
        f' "{scale}": {{\n'
        + ",\n".join(f"  {json.dumps(n)}: {json.dumps(c)}" for n, c in claims.items())
        + "}"
        for scale, claims in content["scales"].items()
    ]
    return f'{{"format": {content["format"]}, "scales": {{\n' + ",\n".join(scales) + "}}\n"
