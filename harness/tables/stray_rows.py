"""Rows of a sheet that are no observations: repeated headers, rules, totals and averages."""

from collections.abc import Collection
from functools import reduce
from pathlib import Path
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from harness.errors import InputError

_WORDS = ["total", "totals", "grand total", "subtotal", "sum", "overall", "mean", "average", "avg"]
_WORDS += ["median", "std", "stdev", "std dev", "sd"]
_SPELLINGS = [
    spelt + end
    for word in _WORDS
    for spelt in {word, word.title(), word.capitalize(), word.upper()}
    for end in ("", ".", ":")
]
LABELS_WITHIN = 3  # columns from the left
# A word in more of the rows than this is a level, as `mean` is among ways of pooling.
SUMMARY_SHARE = 0.25


def without_headers(data: pa.Table) -> pa.Table:
    """Joined files repeat their header, and Markdown draws a rule under it."""
    if not data.num_rows:
        return data
    repeats = reduce(
        pc.and_, (pc.equal(c, n) for c, n in zip(data.columns, data.column_names, strict=True))
    )
    data = data.filter(pc.invert(repeats)) if pc.any(repeats).as_py() else data
    first = "".join(str(cell) for column in data.columns for cell in column[:1].to_pylist())
    return data.slice(1) if "--" in first and not first.strip("-: ") else data


def without_summaries(
    data: pa.Table,
    policy: Literal["drop", "keep"] | None,
    path: Path,
    units: Collection[str],
    *,
    is_sheet: bool,
) -> pa.Table:
    """A total among the units would count as one more of them."""
    if policy == "keep":
        return data
    labels = [c for c in data.columns if is_sheet and c.null_count < len(c)][:LABELS_WITHIN]
    suspects = [(column, _summing_words(column)) for column in labels]
    suspects += [(data[n], _among_numbers(data[n])) for n in data.column_names if n in units]
    summary = pa.repeat(False, data.num_rows)
    for column, words in suspects:
        if words and policy is None:
            raise InputError(
                f"Data row {pc.index(column, words[0]).as_py() + 1} says '{words[0]}', so it may"
                " sum up other rows. Add `with: {summaries: drop}` to the experiment, or"
                " `with: {summaries: keep}` if it is an observation.",
                path,
            )
        summary = pc.or_(summary, _is_among(column, words)) if words else summary
    return data.filter(pc.invert(summary)) if pc.any(summary).as_py() else data


def _summing_words(column: pa.ChunkedArray) -> list[str]:
    found = pc.value_counts(column.filter(_is_among(column, _SPELLINGS))).to_pylist()
    return [each["values"] for each in found if each["counts"] <= SUMMARY_SHARE * len(column)]


def _among_numbers(column: pa.ChunkedArray) -> list[str]:
    """The few words in a column of numbered units, whatever they are."""
    if not pa.types.is_large_string(column.type):
        return []
    distinct = column.unique()
    spelt = distinct.filter(pc.match_substring_regex(distinct, r"^\W*\p{L}"))
    words = column.filter(pc.is_in(column, spelt)) if len(spelt) else spelt
    if not 0 < len(words) <= SUMMARY_SHARE * len(column):
        return []
    numbers = pc.sum(pc.match_substring_regex(column, r"^\d+(\.0)?$")).as_py()
    return (
        words.unique().to_pylist()
        if numbers + len(words) + column.null_count == len(column)
        else []
    )


def _is_among(column: pa.ChunkedArray, words: list[str]) -> pa.ChunkedArray:
    return pc.is_in(column, pa.array(words, column.type))
