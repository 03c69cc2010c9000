"""The format of the audit: numbers and test results exactly as a paper printed them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from harness.claims.checks import Id, given
from harness.experiment import Parameters

_POWER = r"(?:[eE]|\s*[\u00d7x]\s*10\^)[-\u2212]?\d{1,3}"
# Never the start of a longer number, such as the 1 of 1,234.5.
_WHOLE = r"(?!\d|\.\d|,\d{3}|\s*(?:[\u00d7x*]|\\times|\\cdot)\s*10)"
NUMBER = rf"[-+\u2212\u2013]?(?:\d+(?:\.\d+)?|\.\d+)(?:{_POWER})?{_WHOLE}"
_DF = r"\d+(?:\.\d+)?"
_TEST = re.compile(
    rf"""(?<!\w)(?P<kind>t|F|r|z|Z|chi2|chi-squared?|[\u03c7X]\^?[2\u00b2])\s*
    (?:\(\s*(?P<df>{_DF})\s*(?:,\s*(?:(?P<df2>{_DF})|N\s*=\s*[\d,]+)\s*)?\))?
    \s*=\s*(?P<value>{NUMBER})
    (?P<rest>(?:\s*(?:[,;]|with|and)?\s*(?:p\s*[=<>\u2264\u2265]\s*{NUMBER}|n\.?s\b\.?
        |(?:Cohen.s\s+)?d\s*=\s*{NUMBER}))*)""",
    re.VERBOSE,
)
Kind = Literal["t", "F", "r", "z", "chi-square"]
_KINDS: dict[str, Kind] = {"t": "t", "F": "F", "r": "r", "z": "z", "Z": "z"}
_DEGREES = {"t": 1, "F": 2, "r": 1, "z": 0, "chi-square": 1}


@dataclass(frozen=True)
class Rounded:
    """A printed number. Its digits say what it may have been before rounding."""

    text: str

    @property
    def exact(self) -> Decimal:
        plain = re.sub("[\u2212\u2013]", "-", self.text)
        return Decimal(re.sub(r"\s*[\u00d7x]\s*10\^", "e", plain))

    @property
    def places(self) -> int:
        return -int(self.exact.as_tuple().exponent)

    @property
    def half_step(self) -> Decimal:
        return Decimal(5).scaleb(-self.places - 1)

    @property
    def ends(self) -> tuple[float, float]:
        return float(self.exact - self.half_step), float(self.exact + self.half_step)

    @property
    def size(self) -> tuple[float, float]:
        """The range of its absolute value."""
        middle = abs(self.exact)
        return max(0.0, float(middle - self.half_step)), float(middle + self.half_step)


@dataclass(frozen=True)
class PrintedTest:
    text: str
    kind: Kind
    degrees: tuple[float, ...]
    value: Rounded
    relation: str | None  # "=", "<", ">" or "ns"
    p: Rounded | None
    d: Rounded | None


def find_tests(text: str) -> Iterator[PrintedTest]:
    """Each result like "t(38) = 1.14, p = .26, d = 0.37" in a text."""
    for found in _TEST.finditer(text):
        kind = _KINDS.get(found["kind"], "chi-square")
        degrees = tuple(float(df) for df in (found["df"], found["df2"]) if df)
        if len(degrees) != _DEGREES[kind] or not all(degrees):
            continue
        rest = found["rest"].replace("\u2264", "<").replace("\u2265", ">")
        p = re.search(rf"p\s*([=<>])\s*({NUMBER})", rest)
        d = re.search(rf"\bd\s*=\s*({NUMBER})", rest)
        relation = p[1] if p else "ns" if re.search(r"\bn\.?s\b", rest) else None
        yield PrintedTest(
            " ".join(found[0].split()),
            kind,
            degrees,
            Rounded(found["value"]),
            relation,
            Rounded(p[2]) if p else None,
            Rounded(d[1]) if d else None,
        )


class AuditEntry(Parameters):
    """A printed `value` of a `quantity`, or a printed `test`."""

    id: Id
    source: str | None = None
    quantity: str | None = None
    value: str | None = None
    sd: str | None = None
    n: int | None = Field(None, ge=1)
    percent_of: int | None = Field(None, ge=1)
    whole_numbers: bool = False
    test: str | None = None
    compares: tuple[str, str] | None = None
    tails: int = Field(2, ge=1, le=2)
    alpha: float = Field(0.05, gt=0, lt=1)

    @field_validator("value", "sd")
    @classmethod
    def _a_number(cls, text: str | None) -> str | None:
        if text is not None and not re.fullmatch(NUMBER, text := text.strip().rstrip("% ")):
            raise ValueError(f"'{text}' is not a number as printed, such as 47.20")
        return text

    @field_validator("test")
    @classmethod
    def _one_test(cls, text: str | None) -> str | None:
        whole = " ".join((text or "").split()).rstrip(".")
        if text is not None and [test.text.rstrip(".") for test in find_tests(text)] != [whole]:
            raise ValueError(
                "Write one result in quotes, like 't(38) = 1.14, p = .26, d = 0.37'. The statistics"
                " are t(df), F(df, df), r(df), chi2(df) and z"
            )
        return text

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.test and given(self, "quantity", "value", "sd", "n", "percent_of"):
            raise ValueError("An entry with `test` holds no value. Give that its own entry")
        if not self.test and (self.compares or not (self.quantity and self.value)):
            raise ValueError("Give a `test`, or a `quantity` with its `value`")
        if self.whole_numbers and not self.n:
            raise ValueError("`whole_numbers` needs `n`")
        return self

    @property
    def printed_test(self) -> PrintedTest | None:
        return next(find_tests(self.test or ""), None)
