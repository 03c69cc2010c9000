"""A user's table, from whichever file format, as the columns that the claim file names."""

import csv
import zipfile
from collections.abc import Collection
from functools import reduce
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from harness.claims.table_options import Stack, TableOptions
from harness.errors import InputError, listing, unknown
from harness.tables.layouts import plain_name, read_delimited, read_workbook
from harness.tables.limits import require_bytes, require_small
from harness.tables.lm_eval import is_sample, read_logs
from harness.tables.numbers import MISSING, Mark, marks_shown
from harness.tables.records import json_lines, json_list, table_of
from harness.tables.stray_rows import without_headers, without_summaries
from harness.tables.table import Table

_SHEETS = (".csv", ".tsv", ".txt", ".md", ".xlsx")
SUFFIXES = (*_SHEETS, ".parquet", ".json", ".jsonl", ".ndjson")
_ROWS_SAMPLED = 1000


def read_table(
    path: Path, wanted: Collection[str], options: TableOptions, units: Collection[str] = ()
) -> Table:
    """`wanted` are the column names in use: they identify the header and set its spelling."""
    names = {*wanted, *(options.stack.columns if options.stack else ())}
    try:
        data, separator = _read(path, names, options)
    except UnicodeDecodeError:
        raise InputError("This is not UTF-8 text. Save it as CSV UTF-8.", path) from None
    except (pa.ArrowException, csv.Error, zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise InputError(f"Cannot read it as {path.suffix}: {str(error)[:200]}", path) from None
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror or error}.", path) from None
    require_small(path, data.num_rows, data.num_columns)
    data = _without_blank_rows(_named(_flat(data), names, path))
    is_sheet = path.is_file() and path.suffix.lower() in _SHEETS
    data = without_summaries(data, options.summaries, path, units, is_sheet=is_sheet)
    if not data.num_rows:
        raise InputError("The table has a header and no rows.", path)
    if options.stack:
        data = _stacked(data, options.stack, path)
    data = _with_truths(data)
    mark = options.decimal or _decimal_mark(data, separator)
    return Table(data, path=path, mark=mark, mark_declared=options.decimal is not None)


def tidy_table(data: pa.Table) -> pa.Table:
    """Cells of text as they would be read from a file."""
    return _with_truths(_flat(data))


def _with_truths(data: pa.Table) -> pa.Table:
    return pa.table({name: _truths(data[name]) for name in data.column_names})


def _read(path: Path, names: Collection[str], options: TableOptions) -> tuple[pa.Table, str | None]:
    if path.is_dir():
        return read_logs(path, names), None
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"A table's name ends in one of {listing(SUFFIXES)}.", path)
    require_bytes(path, path.stat().st_size)
    if suffix == ".parquet":
        file = pyarrow.parquet.ParquetFile(path)
        require_small(path, file.metadata.num_rows, file.metadata.num_columns)
        return file.read(), None
    if suffix == ".json":
        return table_of(json_list(path), names, path), None
    if suffix in (".jsonl", ".ndjson"):
        if any(map(is_sample, next(json_lines(path), [])[:1])):
            return read_logs(path, names), None
        return table_of(json_lines(path), names, path), None
    if suffix == ".xlsx":
        with zipfile.ZipFile(path) as archive:
            require_bytes(path, sum(entry.file_size for entry in archive.infolist()))
        return without_headers(read_workbook(path, names, options.sheet)), None
    data, separator = read_delimited(path, names)
    return without_headers(data), separator


def _flat(data: pa.Table) -> pa.Table:
    """Objects become columns named `outer.inner`, lists are left out, and the rest is plain."""
    while any(pa.types.is_struct(kind) for kind in data.schema.types):
        data = data.flatten()
    kept = [place for place, kind in enumerate(data.schema.types) if not pa.types.is_nested(kind)]
    data = data.select(kept)
    return pa.table([_plain(column) for column in data.columns], names=data.column_names)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _plain(column.cast(kind.value_type))
    if pa.types.is_decimal(kind) or pa.types.is_float16(kind) or pa.types.is_null(kind):
        return column.cast(pa.float64())
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        return column
    if pa.types.is_binary(kind) or pa.types.is_large_binary(kind):
        return pa.chunked_array([pa.nulls(len(column), pa.float64())])
    text = pc.utf8_trim_whitespace(column.cast(pa.large_string()))
    return pc.if_else(pc.equal(text, ""), None, text)


def _named(data: pa.Table, wanted: Collection[str], path: Path) -> pa.Table:
    """Columns take the claim file's spelling where they differ only in case or spacing."""
    names = [name.strip() or f"column {n}" for n, name in enumerate(data.column_names, 1)]
    for name in sorted(wanted):
        alike = [n for n, own in enumerate(names) if plain_name(own) == plain_name(name)]
        exact = [n for n in alike if names[n] == name]
        if len(exact or alike) > 1:
            raise InputError(
                f"{len(exact or alike)} columns are called '{name}'. Rename one.", path
            )
        if alike and not exact and names[alike[0]] not in wanted:
            names[alike[0]] = name
    seen: set[str] = set()
    for place, name in enumerate(names):
        names[place] = f"{name} (column {place + 1})" if name in seen else name
        seen.add(name)
    return data.rename_columns(names)


def _without_blank_rows(data: pa.Table) -> pa.Table:
    if any(column.null_count == 0 for column in data.columns) or not data.num_columns:
        return data
    return data.filter(reduce(pc.or_, (column.is_valid() for column in data.columns)))


def _stacked(data: pa.Table, stack: Stack, path: Path) -> pa.Table:
    for name in stack.columns:
        if name not in data.column_names:
            raise InputError(unknown("column", name, data.column_names), path)
    rest = data.drop_columns(list(stack.columns))
    for name in (stack.names, stack.values):
        if name in rest.column_names:
            raise InputError(f"`stack` would make a second column called '{name}'.", path)
    require_small(path, data.num_rows * len(stack.columns), rest.num_columns + 2)
    alike = len({data[name].type for name in stack.columns}) == 1
    return pa.concat_tables(
        rest.append_column(stack.names, pa.repeat(name, data.num_rows)).append_column(
            stack.values, data[name] if alike else data[name].cast(pa.large_string())
        )
        for name in stack.columns
    )


def _truths(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text that spells only true and false becomes that."""
    if not pa.types.is_large_string(column.type):
        return column
    allowed = pa.array(["true", "false", None, *MISSING], column.type)
    for part in (column[:_ROWS_SAMPLED], column):
        lower = pc.utf8_lower(part)
        if not pc.all(pc.is_in(lower, allowed)).as_py():
            return column
    spelt = pc.is_in(lower, allowed[:2])
    return pc.if_else(spelt, pc.equal(lower, "true"), None) if pc.any(spelt).as_py() else column


def _decimal_mark(data: pa.Table, separator: str | None) -> Mark | None:
    """The mark that the file's numbers show, or None where "1.234" could mean either."""
    shown: set[Mark] = set()
    has_commas = False
    for column in data.slice(0, _ROWS_SAMPLED).columns:
        if pa.types.is_large_string(column.type):
            shown |= marks_shown(column.combine_chunks())
            has_commas |= bool(pc.any(pc.match_substring_regex(column, r"^\S?\d+,\d+%?$")).as_py())
    if shown:
        clashes = len(shown) > 1 or (shown == {"."} and has_commas and separator == ";")
        return None if clashes else shown.pop()
    return None if has_commas or separator == ";" else "."
