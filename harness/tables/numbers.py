"""Numbers as people type them: decimal commas, grouped thousands, percent signs, a true minus."""

from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mark = Literal[".", ","]
MISSING = ["", "-", "--", "\u2013", "\u2014", "na", "n/a", "nan", "-nan", "null", "none"]
MISSING += ["#n/a", "#div/0!", "#value!", "#num!"]
_OTHER: dict[Mark, Mark] = {".": ",", ",": "."}
_GROUPING = "[ '\u00a0\u202f]"


class NotNumbersError(Exception):
    """The texts are not numbers, or not unambiguously so."""

    def __init__(self, place: int, problem: str, *, is_text: bool = False) -> None:
        super().__init__(problem)
        self.place = place
        self.is_text = is_text


def _pattern(mark: Mark) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}((\{_OTHER[mark]}|{_GROUPING})\d{{3}})+)"
    return rf"^[-+]?(({whole}(\{mark}\d*)?|\{mark}\d+)(e[-+]?\d+)?|inf|infinity) ?%?$"


def _tidy(texts: pa.Array) -> pa.Array:
    """Missing values become null."""
    tidy = pc.replace_substring(pc.utf8_lower(pc.utf8_trim_whitespace(texts)), "\u2212", "-")
    return pc.if_else(pc.is_in(tidy, pa.array(MISSING)), None, tidy)


def _first_false(flags: pa.Array) -> int | None:
    place = pc.index(flags, False).as_py()
    return None if place < 0 else place


def _fits(tidy: pa.Array) -> dict[Mark, pa.Array]:
    return {mark: pc.match_substring_regex(tidy, _pattern(mark)) for mark in _OTHER}


def marks_shown(texts: pa.Array) -> set[Mark]:
    """The decimal mark of a column of numbers, if only one can be meant."""
    possible = {mark for mark, fit in _fits(_tidy(texts)).items() if _first_false(fit) is None}
    return possible if len(possible) == 1 else set()


def parse_numbers(texts: pa.Array, mark: Mark | None, *, declared: bool) -> NDArray[np.float64]:
    """Missing values become NaN.

    `mark` settles texts like "1,234" that read both ways. Unless it was declared, a column that
    can only be read the other way overrules it.
    """
    if mark == ".":
        try:
            return _floats(texts)
        except pa.ArrowInvalid:
            pass
    tidy = _tidy(texts)
    fits = _fits(tidy)
    if (place := _first_false(pc.or_(*fits.values()))) is not None:
        raise NotNumbersError(place, "is not a number", is_text=True)
    allowed: list[Mark] = [mark] if mark and declared else list(_OTHER)
    possible = [each for each in allowed if _first_false(fits[each]) is None]
    if not possible:
        place = _first_false(fits[mark or "."]) or 0
        raise NotNumbersError(place, "has another decimal mark than the rest")
    # Another column's "0,1" may be a list, so it never turns 2.301 into thousands.
    doubtful = "[.,]" if mark is None else r"\." if mark == "," else None
    if (
        len(possible) > 1
        and doubtful
        and (place := _first_false(pc.invert(pc.match_substring_regex(tidy, doubtful)))) is not None
    ):
        fix = 'Add `with: {decimal: ","}` or `with: {decimal: "."}` to the experiment'
        raise NotNumbersError(place, f"may hold a decimal mark or a thousands mark. {fix}")
    percent = pc.ends_with(tidy, "%")
    if pc.any(percent).as_py() and (place := _first_false(percent)) is not None:
        raise NotNumbersError(place, "has no % sign, but others in its column do")
    chosen = mark if mark in possible else possible[0]
    bare = pc.replace_substring_regex(tidy, rf"\{_OTHER[chosen]}|{_GROUPING}|%", "")
    return _floats(pc.replace_substring(bare, ",", "."))


def _floats(texts: pa.Array) -> NDArray[np.float64]:
    return texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
