"""Rows of a sheet that are no observations: repeated headers, rules, totals and averages."""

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
    data: pa.Table, policy: Literal["drop", "keep"] | None, path: Path
) -> pa.Table:
    """A total among the units would count as one more of them."""
    if policy == "keep":
        return data
    summary = pa.repeat(False, data.num_rows)
    for column in [c for c in data.columns if c.null_count < len(c)][:LABELS_WITHIN]:
        found = pc.value_counts(column.filter(_is_among(column, _SPELLINGS))).to_pylist()
        words = [each["values"] for each in found if each["counts"] <= SUMMARY_SHARE * len(column)]
        if words and policy is None:
            raise InputError(
                f"Data row {pc.index(column, words[0]).as_py() + 1} says '{words[0]}', so it may"
                " sum up other rows. Add `with: {summaries: drop}` to the experiment, or"
                " `with: {summaries: keep}` if it is an observation.",
                path,
            )
        summary = pc.or_(summary, _is_among(column, words)) if words else summary
    return data.filter(pc.invert(summary)) if pc.any(summary).as_py() else data


def _is_among(column: pa.ChunkedArray, words: list[str]) -> pa.ChunkedArray:
    return pc.is_in(column, pa.array(words, column.type))
