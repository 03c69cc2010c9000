"""Results as a reader sees them: rounded, but never across a margin, and with their scope."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from harness.results import Fidelity, Interval, Region

MINUS = "\N{MINUS SIGN}"
UNDEFINED = "undefined"
DIGITS_WITHOUT_INTERVAL = 4
MOST_DIGITS = 7  # an interval narrower than this is rounding noise
SCOPES: dict[Fidelity | None, str] = {
    "reduced": " at this reduced scale",
    "stand-in": " on this stand-in",
}


def finite(values: Iterable[float | None]) -> list[float]:
    return [value for value in values if value is not None and math.isfinite(value)]


def ends(interval: Interval) -> tuple[float, float]:
    return max([-math.inf, *finite(interval[:1])]), min([math.inf, *finite(interval[1:])])


def margins(region: Region | None) -> list[float]:
    return finite([region.low, region.high]) if region else []


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def written(number: Decimal) -> str:
    if -6 < number.adjusted() < 12:
        return format(number, "z,f").replace("-", MINUS)
    return format(number, "e").replace("-", MINUS) if number else "0"


def in_full(value: float) -> str:
    return written(Decimal(repr(value)).normalize())


def significant(value: float, digits: int = 3) -> str:
    return written(Decimal(f"{value:.{digits}g}").normalize())


def region_text(region: Region) -> str:
    if region.low is not None and region.high is not None:
        return f"between {in_full(region.low)} and {in_full(region.high)}"
    if region.low is not None:
        return f"above {in_full(region.low)}"
    return "anywhere" if region.high is None else f"below {in_full(region.high)}"


@dataclass(frozen=True)
class Rounding:
    """Writes an estimate and the ends of its intervals to one precision."""

    decimals: int | None  # None when there is no interval to go by
    margins: list[float]

    @classmethod
    def of(cls, estimate: float | None, interval: Interval, region: Region | None) -> "Rounding":
        """Keep two significant digits of the interval's shorter arm."""
        known = sorted(finite([estimate, *interval]))
        arms = [
            high - low
            for low, high in pairwise(known)
            if high - low > max(abs(low), abs(high)) * 10**-MOST_DIGITS
        ]
        return cls(1 - Decimal(f"{min(arms):.1e}").adjusted() if arms else None, margins(region))

    def number(self, value: float | None) -> str:
        if value is None or not math.isfinite(value):
            return UNDEFINED
        exact = Decimal(repr(float(value)))
        decimals = self.decimals
        if decimals is None:
            decimals = max(0, DIGITS_WITHOUT_INTERVAL - 1 - exact.adjusted())
        # However wide the interval, 47 does not become 0.
        decimals = max(decimals, min(0, 1 - exact.adjusted()))
        decimals = min(decimals, 16 - exact.adjusted())
        while self._sides(float(round(exact, decimals))) != self._sides(value):
            decimals += 1
        rounded = round(exact, decimals)
        return written(rounded.normalize() if self.decimals is None else rounded)

    def interval(self, interval: Interval) -> str:
        if not finite(interval):
            return "none"
        low, high = interval
        start = self.number(low) if finite([low]) else f"{MINUS}∞"
        return f"{start} to {self.number(high) if finite([high]) else '∞'}"

    def _sides(self, value: float) -> list[tuple[bool, bool]]:
        return [(value < margin, value > margin) for margin in self.margins]
