"""JSON objects as rows. Fields may come and go, and change type, from one to the next."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
from pydantic_core import from_json

from harness.errors import InputError
from harness.tables.layouts import plain_name
from harness.tables.limits import require_shallow, require_small

Record = dict[str, Any]
BATCH_BYTES = 1 << 22
# An object with more keys is a look-up table, such as scores by word, and not a set of columns.
MOST_FIELDS = 200
_NESTED: dict[type, str] = {list: "[a list]", dict: "{an object}"}


def json_lines(path: Path) -> Iterator[list[Record]]:
    """The file's objects, in batches."""
    done = 0
    with path.open(encoding="utf-8-sig") as file:
        while lines := file.readlines(BATCH_BYTES):
            numbered = enumerate(lines, done + 1)
            yield [_record(line, path, number) for number, line in numbered if not line.isspace()]
            done += len(lines)


def json_list(path: Path) -> Iterator[list[Record]]:
    records = _parsed(path.read_text(encoding="utf-8-sig"), path, None)
    if not isinstance(records, list) or not all(isinstance(each, dict) for each in records):
        raise InputError("A .json table is a list of objects, one for each row.", path)
    yield records


def json_object(path: Path) -> Record:
    return _record(path.read_text(encoding="utf-8-sig"), path, None)


def _record(text: str, path: Path, line: int | None) -> Record:
    if not isinstance(record := _parsed(text, path, line), dict):
        raise InputError("This must be one JSON object, in braces.", path, line)
    return record


def _parsed(text: str, path: Path, line: int | None) -> Any:
    try:
        return from_json(text)
    except ValueError as error:
        cause = str(error).replace("line 1 ", "") if line else error
        raise InputError(f"This cannot be read as JSON: {cause}.", path, line) from None


def table_of(batches: Iterable[list[Record]], wanted: Collection[str], path: Path) -> pa.Table:
    """Objects become columns named `outer.inner`, and fields that hold only lists are left out."""
    names = set(map(plain_name, wanted))
    parts: dict[str, dict[int, pa.Array]] = {}
    sizes: list[int] = []
    for number, records in enumerate(batches):
        sizes.append(len(records))
        for name, values in _columns(records, "", 1, names, path):
            if number in parts.setdefault(name, {}):
                raise InputError(f"Two fields would be called '{name}'. Rename one.", path)
            parts[name][number] = _array(values)
            require_small(path, sum(sizes), len(parts))
    return pa.table({name: _joined(arrays, sizes) for name, arrays in parts.items()})


def _columns(
    records: list[Record], prefix: str, depth: int, wanted: set[str], path: Path
) -> Iterator[tuple[str, list[Any]]]:
    require_shallow(path, depth)
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    if prefix and len(keys) > MOST_FIELDS:
        keys = [key for key in keys if _leads_to(prefix + key, wanted)]
    require_small(path, len(records), len(keys))
    for key in keys:
        name, values = prefix + key, [record.get(key) for record in records]
        kinds = set(map(type, values)) - {type(None)}
        if dict in kinds:
            inner = [value if isinstance(value, dict) else {} for value in values]
            yield from _columns(inner, f"{name}.", depth + 1, wanted, path)
        if kinds.isdisjoint(_NESTED):
            yield name, values
        elif plain_name(name) in wanted:
            # As text, so that a check stops at such a cell and does not take it for a gap.
            yield name, [_NESTED.get(type(value), value) for value in values]
        elif not kinds <= _NESTED.keys():
            yield name, [None if type(value) in _NESTED else value for value in values]


def _leads_to(name: str, wanted: set[str]) -> bool:
    start = f"{plain_name(name)}."
    return any(f"{each}.".startswith(start) for each in wanted)


def _array(values: list[Any]) -> pa.Array:
    kinds = set(map(type, values)) - {type(None)}
    if str not in kinds and (len(kinds) < 2 or kinds == {int, float}):
        try:
            return pa.array(values)
        except (OverflowError, pa.ArrowInvalid):
            pass  # whole numbers that no numeric type holds exactly
    return pa.array([None if value is None else str(value) for value in values], pa.large_string())


def _joined(arrays: dict[int, pa.Array], sizes: list[int]) -> pa.ChunkedArray:
    kinds = {array.type for array in arrays.values()} - {pa.null()}
    kind = next(iter(kinds), pa.null()) if len(kinds) < 2 else pa.large_string()
    return pa.chunked_array(
        [arrays.get(number, pa.nulls(size)).cast(kind) for number, size in enumerate(sizes)], kind
    )
