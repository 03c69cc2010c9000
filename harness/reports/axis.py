"""The range and ticks of a check's plot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from harness.readable import written

REACH = 6  # how many times its own span an axis grows, each way, to take in other values
PADDING = 0.05


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def around(cls, core: Sequence[float], others: Sequence[float] = ()) -> "Axis":
        """Show all of `core`, and those `others` that would not squash it."""
        if len(set(core)) < 2:
            core = [*core, *bulk(others)]
        low, high = min(core, default=0), max(core, default=0)
        reach = REACH * (high - low) or math.inf
        shown = [low, high, *(value for value in others if low - reach <= value <= high + reach)]
        low, high = min(shown), max(shown)
        size = max(abs(low), abs(high))
        padding = PADDING * (high - low if high - low > size * 1e-9 else size or 1)
        return cls(low - padding, high + padding)

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        return min(1, max(0, (value - self.low) / (self.high - self.low)))

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Round values and their labels; fewer when the labels are long."""
        low, high = Decimal(self.low), Decimal(self.high)
        exponent = ((high - low) / most).adjusted()
        steps = [Decimal(n).scaleb(e) for e in (exponent, exponent + 1) for n in (1, 2, 5)]
        for step in steps:
            values = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
            labels = [written(value) for value in values]
            fits = len(values) <= most and sum(map(len, labels)) <= 6 * most
            if fits or len(values) <= 2:
                break
        return list(zip(map(float, values), labels, strict=True))


def bulk(values: Sequence[float]) -> list[float]:
    """All but the outermost twentieth on each side."""
    cut = len(values) // 20
    return sorted(values)[cut : len(values) - cut]
