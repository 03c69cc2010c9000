"""Samples and random streams that depend on content and seed, never on row number."""

import hashlib
from collections.abc import Iterable

import numpy as np


def content_hash(content: str | bytes, seed: int = 0) -> str:
    """A short id of a row. Copies of a data set differ in the white space around their texts."""
    raw = content.strip().encode() if isinstance(content, str) else content
    return hashlib.blake2b(raw, digest_size=8, key=str(seed).encode()).hexdigest()


def content_order(contents: Iterable[str | bytes], seed: int) -> list[int]:
    """Row numbers in a seeded order, without repeated contents. Any prefix is a random sample."""
    rows: dict[str, int] = {}
    for row, content in enumerate(contents):
        rows.setdefault(content_hash(content, seed), row)
    return [rows[digest] for digest in sorted(rows)]


def stream(*identity: str | int | float) -> np.random.Generator:
    """The random stream of one seed, unit and purpose."""
    digest = hashlib.sha256("\0".join(map(str, identity)).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))
