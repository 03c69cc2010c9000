"""The rows that a user's code wrote: JSON, JSON Lines, or delimited text with a header."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from harness.errors import InputError
from harness.jobs import ExperimentError
from harness.tables.layouts import read_delimited

MAX_BYTES = 500_000_000


def read_rows(path: Path, labels: Mapping[str, Any]) -> dict[str, pa.Array]:
    """Every value as text, so that jobs agree on types however each one spelt its numbers."""
    if not path.is_file() or not path.stat().st_size:
        raise ExperimentError("It gave no rows.")
    if path.stat().st_size > MAX_BYTES:
        raise ExperimentError(f"One job may write {MAX_BYTES:,} bytes of rows at most.")
    try:
        text = path.read_text("utf-8-sig").strip()
        table = _from_json(text) if text[:1] in "[{" else read_delimited(path, labels)[0]
    except (ValueError, RecursionError, InputError) as error:
        raise ExperimentError(
            f"Its rows are malformed: {str(error).removeprefix(f'{path}: ')}"
        ) from None
    if not table.num_rows or not table.num_columns:
        raise ExperimentError("It gave no rows.")
    if len(set(table.column_names)) < table.num_columns:
        raise ExperimentError("Its rows are malformed: two columns have one name.")
    columns = {name.strip(): table[name] for name in table.column_names}
    for name in labels.keys() & columns.keys():
        for text in columns.pop(name).unique().to_pylist():
            if not _spells(text.strip(), labels[name]):
                raise ExperimentError(
                    f"It was given {name} {labels[name]} but wrote '{text}'. Rename that column."
                )
    return columns


def _spells(text: str, level: Any) -> bool:
    try:
        return text.lower() == str(level).lower() or float(text) == level
    except ValueError:
        return False


def _from_json(text: str) -> pa.Table:
    try:
        whole = json.loads(text)
    except json.JSONDecodeError:
        whole = [json.loads(line) for line in text.split("\n") if line.strip()]
    rows = whole if isinstance(whole, list) else [whole]
    for row in rows:
        if not isinstance(row, dict):
            raise ValueError(f"a row must map column names to values, but one is {str(row)[:40]}.")
        for name, value in row.items():
            if isinstance(value, list | dict):
                raise ValueError(f"'{name}' holds several values. Give each its own row or column.")
    names = dict.fromkeys(name for row in rows for name in row)
    texts = {
        name: ["" if row.get(name) is None else str(row[name]) for row in rows] for name in names
    }
    return pa.table({name: pa.array(column, pa.large_string()) for name, column in texts.items()})
