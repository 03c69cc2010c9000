"""How large and how deeply nested a table may be."""

from pathlib import Path

from harness.errors import InputError

MAX_BYTES = 4_000_000_000
MAX_CELLS = 500_000_000
MAX_COLUMNS = 10_000
MAX_DEPTH = 32


def require_bytes(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"A table holds at most {MAX_BYTES:,} bytes, unpacked.", path)


def require_small(path: Path, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        limits = f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
        raise InputError(f"A table holds at most {limits}.", path)


def require_shallow(path: Path, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"A table's objects nest at most {MAX_DEPTH} deep.", path)
