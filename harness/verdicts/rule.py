"""The verdict rule: an interval against an expected region, and a family of them."""

import math
from collections.abc import Sequence
from typing import Literal

from harness.claims.checks import Expect
from harness.results import Region

ALPHA = 0.05
Finding = Literal["pass", "fail", "inconclusive"]
Ends = tuple[float, float]


def region_of(expect: Expect) -> Region:
    low, high = expect.between or (expect.above, expect.below)
    return Region(low=low, high=high)


def limits(region: Region) -> Ends:
    return (
        -math.inf if region.low is None else region.low,
        math.inf if region.high is None else region.high,
    )


def judge(interval: Ends, region: Region) -> Finding:
    start, end = interval
    if region.high is None:
        inside, outside = start > limits(region)[0], end <= limits(region)[0]
    elif region.low is None:
        inside, outside = end < region.high, start >= region.high
    else:
        inside = region.low <= start and end <= region.high
        outside = end < region.low or start > region.high
    return "pass" if inside else "fail" if outside else "inconclusive"


def depth_inside(interval: Ends, region: Region) -> float:
    """How far the interval is from leaving the region; negative once part of it is outside."""
    low, high = region.low, region.high
    return min(
        math.inf if low is None else interval[0] - low,
        math.inf if high is None else high - interval[1],
    )


def depth_outside(interval: Ends, region: Region) -> float:
    """How far the interval is from touching the region."""
    return -depth_inside((interval[1], interval[0]), region)


def how_many(holds: str | int, parts: int) -> int:
    return (
        holds if isinstance(holds, int) else {"all": parts, "any": 1, "most": parts // 2 + 1}[holds]
    )


def family_alphas(alpha: float, parts: int, needed: int) -> tuple[float, float]:
    """The alphas at which parts count toward a pass and toward a fail.

    If the check is false, at least `parts - needed + 1` parts are, and a wrong pass needs one of
    that many to pass wrongly. If it is true, a wrong fail needs one of `needed` to fail wrongly.
    """
    return alpha / (parts - needed + 1), alpha / needed


def look_alphas(looks: Sequence[int]) -> list[float]:
    """Each look spends the share of ALPHA that its new units are of all the planned ones."""
    return [
        ALPHA * (now - before) / looks[-1] for before, now in zip([0, *looks], looks, strict=False)
    ]
