"""Finding the header and cells of delimited text and workbooks."""

import codecs
import csv
import mmap
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv

from harness.errors import InputError, listing, unknown

HEADER_WITHIN = 50  # rows from the top
_SEPARATORS = ",\t;|"


def plain_name(name: str) -> str:
    """A column's name, whatever its case, spaces, underscores and hyphens."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFC", name)).strip().casefold()


def _find_header(rows: Iterable[Sequence[str]], wanted: Collection[str]) -> tuple[int, int, int]:
    """The first row with the most wanted names: (names found, filled cells, minus its place).

    Where an earlier header's rows run straight into it, that one counts, so that they are not lost.
    """
    names = set(map(plain_name, wanted))
    found = [
        (len(names & set(map(plain_name, row))), sum(map(bool, row)), -place)
        for place, row in enumerate(islice(rows, HEADER_WITHIN))
    ]
    best, has_data = max(found, default=(0, 0, 0)), False
    for row in reversed(found[: -best[2]]):
        if row[1] < 2:
            break
        if row[0] > 1 and has_data:
            best = row
        has_data = not row[0]
    return best


def read_delimited(path: Path, wanted: Collection[str]) -> tuple[pa.Table, str]:
    """Every cell as text, and the separator."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        head = list(islice(file, HEADER_WITHIN))
    # Long cells need no reading here, and the csv module refuses them.
    head = [line[: csv.field_size_limit() // HEADER_WITHIN * 20] for line in head]
    splits = {
        mark: [next(csv.reader([line], delimiter=mark), []) for line in head]
        for mark in _SEPARATORS
    }
    scores = {mark: _find_header(rows, wanted) for mark, rows in splits.items()}
    separator = max(scores, key=lambda mark: scores[mark])
    if not scores[separator][1]:
        raise InputError("The table is empty.", path)
    place = -scores[separator][2]
    header = splits[separator][place]
    # Tab-separated text is often written with no quoting, so that quotes are part of the cells.
    if (misquoted := _first_misquoted_line(path, separator)) and separator != "\t":
        fix = "Put a cell that holds quotes in quotes, and double those inside it"
        raise InputError(f"A quote opens a cell but does not close it. {fix}.", path, misquoted)
    numbered = [str(number) for number in range(len(header))]
    ragged = []

    def skip_if_blank(row: Any) -> str:
        is_remark = row.actual_columns == 1 and row.text.startswith(("#", "```"))
        if row.text.strip(f"{separator} \t") and not is_remark:
            ragged.append(row)
            return "error"
        return "skip"

    try:
        table = pyarrow.csv.read_csv(
            path,
            pyarrow.csv.ReadOptions(skip_rows=place + 1, column_names=numbered, block_size=1 << 24),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                quote_char=False if misquoted else '"',
                newlines_in_values=True,
                invalid_row_handler=skip_if_blank,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(numbered, pa.large_string())),
        )
    except pa.ArrowInvalid:
        if ragged:
            raise InputError(
                f"The header has {len(header)} cells, but this row has {ragged[0].actual_columns}:"
                f" {ragged[0].text[:80]}. Quote cells that hold '{separator}', and remove notes.",
                path,
            ) from None
        if len(head) <= place + 1:
            raise InputError("The table has a header and no rows.", path) from None
        raise
    return table.rename_columns(header), separator


def _first_misquoted_line(path: Path, separator: str) -> int | None:
    """Arrow reads on to the next quote without complaint, which would swallow rows."""
    ends = re.escape(separator) + r"\r\n"
    cells = rf'(?:(?:"(?:[^"]++|"")*+" *+|(?!")[^{ends}]*+)(?:[{ends}]|\Z))*+'
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        if text.find(b'"') < 0:
            return None
        start = len(codecs.BOM_UTF8) if text[:3] == codecs.BOM_UTF8 else 0
        sound = re.compile(cells.encode()).match(text, start)
        end = sound.end() if sound else start
        return text[:end].count(b"\n") + 1 if end < len(text) else None


def read_workbook(path: Path, wanted: Collection[str], sheet: str | None) -> pa.Table:
    """Every cell as text. A cell shown as 95.2% reads as 95.2, as it would in saved text."""
    import openpyxl

    book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    try:
        sheets = {each.title: each for each in book.worksheets}
        if sheet is not None and sheet not in sheets:
            raise InputError(unknown("sheet", sheet, sheets), path)
        for each in sheets.values():
            each.reset_dimensions()  # some writers record a size that would cut rows off
        scores = {
            name: _find_header(_cells(sheets[name]), wanted)
            for name in sheets
            if sheet in (None, name)
        }
        most = max(score[0] for score in scores.values())
        best = [name for name, score in scores.items() if score[0] == most and score[1]]
        if not best:
            raise InputError("The table is empty.", path)
        if len(best) > 1:
            fix = "Choose with `with: {sheet: NAME}`"
            raise InputError(f"Several sheets could be meant: {listing(best)}. {fix}.", path)
        rows = islice(_cells(sheets[best[0]]), -scores[best[0]][2], None)
        columns = list(zip_longest(*rows, fillvalue=""))
    finally:
        book.close()
    arrays = [pa.array(column[1:], pa.large_string()) for column in columns]
    return pa.table(arrays, names=[column[0] for column in columns])


def _cells(sheet: Any) -> Iterable[list[str]]:
    return ([_cell_text(cell) for cell in row] for row in sheet.iter_rows())


def _cell_text(cell: Any) -> str:
    if cell.value is None:
        return ""
    # A percent sign that is quoted or escaped in the format is a label and scales nothing.
    if cell.data_type == "n" and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
        return f"{cell.value * 100:.15g}%"
    return str(cell.value)
