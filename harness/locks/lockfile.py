"""The lock beside a claim file: JSON with one line for each claim and each part of a meaning."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from harness.atomic import write_files
from harness.errors import InputError
from harness.locks.meaning import Meaning, meaning_hash

_PART_ID_LENGTH = 12


@dataclass(frozen=True)
class Locked:
    meaning: Meaning
    locked_on: str
    units: Mapping[str, int]  # of each check on a table that existed by then
    amendments: list[str]


Lock = dict[str, dict[str, Locked]]  # by scale and claim


class _StoredClaim(BaseModel):
    sha256: str
    locked_on: str
    parts: dict[str, str]  # such as "checks.gap", to an id in the file's `parts`
    units: dict[str, int]
    amendments: list[str]


class _Stored(BaseModel):
    format: Literal[1]
    scales: dict[str, dict[str, _StoredClaim]]
    parts: dict[str, dict[str, Any]]  # stored once, however many claims and scales share them


def lock_path(claim_file: Path) -> Path:
    return claim_file.with_suffix(".lock")


def read_lock(claim_file: Path) -> Lock:
    path = lock_path(claim_file)
    if not path.exists():
        return {}
    try:
        stored = _Stored.model_validate_json(path.read_bytes())
    except ValidationError as error:
        problem = error.errors()[0]["msg"]
        raise InputError(f"This is not a lock: {problem}. Restore it.", path) from None
    lock: Lock = {scale: {} for scale in stored.scales}
    for scale, claims in stored.scales.items():
        for name, claim in claims.items():
            meaning = {part: stored.parts.get(key, {}) for part, key in claim.parts.items()}
            if meaning_hash(meaning) != claim.sha256:
                raise InputError(f"The lock of '{name}' was edited by hand. Restore it.", path)
            lock[scale][name] = Locked(meaning, claim.locked_on, claim.units, claim.amendments)
    return lock


def write_lock(claim_file: Path, lock: Lock) -> None:
    parts: dict[str, Any] = {}

    def stored(locked: Locked) -> str:
        ids = {name: meaning_hash(part)[:_PART_ID_LENGTH] for name, part in locked.meaning.items()}
        parts.update({ids[name]: part for name, part in locked.meaning.items()})
        own = {
            "locked_on": locked.locked_on,
            "units": locked.units,
            "amendments": locked.amendments,
        }
        return json.dumps({"sha256": meaning_hash(locked.meaning), **own, "parts": ids})

    def lines(entries: Mapping[str, str]) -> str:
        return (
            "{\n"
            + ",\n".join(f"{json.dumps(key)}: {text}" for key, text in entries.items())
            + "\n}"
        )

    scales = {
        scale: lines({n: stored(c) for n, c in claims.items()}) for scale, claims in lock.items()
    }
    shared = {key: json.dumps(parts[key]) for key in sorted(parts)}
    text = lines({"format": "1", "scales": lines(scales), "parts": lines(shared)})
    write_files({lock_path(claim_file): f"{text}\n".encode()})
