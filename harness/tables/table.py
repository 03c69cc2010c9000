"""Observations held by column, read as numbers or as levels when a check asks."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from harness.errors import InputError
from harness.experiment import Column
from harness.jobs import Level
from harness.tables.numbers import Mark, NotNumbersError, parse_numbers

# Terminal colours, NUL, a zero-width space and a byte-order mark.
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\0\u200b\ufeff]")
_NARROW = {0xFF0E: "."} | {0xFF10 + digit: str(digit) for digit in range(10)}


def _as_it_looks(text: str) -> str:
    text = text.translate(_NARROW)
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())


def _spellings_differ(texts: list[str], numbers: list[float]) -> bool:
    """Whether equal numbers may be different names, as 1.1 and 1.10 may but 1 and 1.0 do not."""
    spelt = {
        (re.sub(r"[.,]0+$", "", text), number)
        for text, number in zip(texts, numbers, strict=True)
        if not math.isnan(number) and not re.search(r"[eE][-+]", text)
    }
    return len(spelt) > len({number for _, number in spelt})


@dataclass(frozen=True)
class Factor:
    """A column as distinct levels. A code indexes `levels`, and -1 is an empty cell."""

    codes: NDArray[np.int64]
    levels: list[Level]


@dataclass
class Table:
    data: pa.Table
    declared: Mapping[str, Column] | None = None  # None for a user's table
    path: Path | None = None
    mark: Mark | None = "."
    mark_declared: bool = False
    # Columns that the runner set for a user's code: a run may hold only some of their levels.
    labels: tuple[str, ...] = ()
    _numbers: dict[str, NDArray[np.float64] | NotNumbersError] = field(default_factory=dict)
    _factors: dict[str, Factor] = field(default_factory=dict)

    def __len__(self) -> int:
        return int(self.data.num_rows)

    @property
    def columns(self) -> Collection[str]:
        return list(self.declared or self.data.column_names)

    @property
    def conditions(self) -> list[str]:
        """The columns that must not vary unnoticed within a unit."""
        if self.declared is not None:
            return [name for name, column in self.declared.items() if column.role == "condition"]
        given = set(self.labels) - {"seed"}
        return [n for n in self.columns if n in given or self.is_name(n)]

    def has_all_levels(self, column: str) -> bool:
        """Otherwise its levels are known from its experiment, and were checked before the run."""
        return column not in self.labels and not (self.declared and self.declared[column].levels)

    def bounds(self, column: str) -> tuple[float | None, float | None]:
        return self.declared[column].bounds if self.declared else (None, None)

    def numbers(self, column: str) -> NDArray[np.float64]:
        """Missing values are NaN."""
        parsed = self._parsed(column)
        if isinstance(parsed, NotNumbersError):
            value = str(self.data[column][parsed.place].as_py())[:60]
            raise InputError(
                f"In column '{column}', data row {parsed.place + 1}: '{value}' {parsed}.", self.path
            )
        return parsed

    def factor(self, column: str) -> Factor:
        if column not in self._factors:
            self._factors[column] = self._factorise(column)
        return self._factors[column]

    def _array(self, column: str) -> pa.Array:
        return self.data[column].combine_chunks()

    def _is_string(self, column: str) -> bool:
        kind = self.data[column].type
        return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))

    def is_text(self, column: str) -> bool:
        if not self._is_string(column) or self.declared is not None:
            return self._is_string(column)
        parsed = self._parsed(column)
        return isinstance(parsed, NotNumbersError) and parsed.is_text

    def is_name(self, column: str) -> bool:
        """Whether it holds text, or true and false."""
        return pa.types.is_boolean(self.data[column].type) or self.is_text(column)

    def _parsed(self, column: str) -> NDArray[np.float64] | NotNumbersError:
        if column not in self._numbers:
            array = self._array(column)
            try:
                if self._is_string(column):
                    # A column of text shows itself early, which spares reading all of it.
                    parse_numbers(array[:100], self.mark or ".", declared=False)
            except NotNumbersError as error:
                if error.is_text:
                    self._numbers[column] = error
                    return error
            try:
                self._numbers[column] = self._to_numbers(array, self._is_string(column))
            except NotNumbersError as error:
                self._numbers[column] = error
        return self._numbers[column]

    def _to_numbers(self, array: pa.Array, is_string: bool) -> NDArray[np.float64]:
        if is_string:
            return parse_numbers(array, self.mark, declared=self.mark_declared)
        return array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)

    def _factorise(self, column: str) -> Factor:
        array = self._array(column)
        if pa.types.is_null(array.type):
            return Factor(np.full(len(array), -1), [])
        encoded = array.dictionary_encode()
        codes = pc.fill_null(encoded.indices, -1).to_numpy().astype(np.int64)
        spelt = encoded.dictionary.to_pylist()
        if pa.types.is_integer(array.type):
            return Factor(codes, spelt)
        if pa.types.is_float32(array.type):
            # The shortest digits, so that a filter on 0.1 finds the float32 nearest to it.
            spelt = [float(text) for text in encoded.dictionary.cast(pa.string()).to_pylist()]
        elif self._is_string(column) and not self.is_text(column):
            spelt = self._typed(encoded.dictionary, spelt)
        elif self._is_string(column) and self.declared is None:
            spelt = [_as_it_looks(text) for text in spelt]
        merged: dict[Level, int] = {}
        recode = [
            -1 if level != level else merged.setdefault(level, len(merged))  # NaN is no level
            for level in spelt
        ]
        return Factor(np.array([*recode, -1])[codes], list(merged))

    def _typed(self, dictionary: pa.Array, texts: list[str]) -> list[Level]:
        """Levels are numbers only when that loses nothing: ids like 695e0514 stay text."""
        try:
            numbers = parse_numbers(dictionary, self.mark, declared=self.mark_declared).tolist()
        except NotNumbersError:
            return list(texts)
        known = [number for number in numbers if not math.isnan(number)]
        merges_names = len(set(known)) < len(known) and _spellings_differ(texts, numbers)
        if merges_names or any(abs(number) >= 2**53 for number in known):
            return list(texts)
        return [text if math.isnan(n) else n for text, n in zip(texts, numbers, strict=True)]
