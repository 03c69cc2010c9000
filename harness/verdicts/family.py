"""The verdict rule over the parts of one check, and how far its margins could move."""

import bisect
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from harness.results import MarginRange, Region
from harness.verdicts import rule


@dataclass(frozen=True)
class Family:
    """`needed` of the parts must lie in the region. A plain check is a family of one."""

    intervals: Sequence[Mapping[float, rule.Ends]]  # of each part, by alpha
    needed: int
    to_pass: float
    to_fail: float

    @property
    def fatal(self) -> int:
        """How many parts must fail for the check to."""
        return len(self.intervals) - self.needed + 1

    def count(self, finding: rule.Finding, region: Region, alpha: float) -> int:
        return sum(rule.judge(part[alpha], region) == finding for part in self.intervals)

    def verdict(self, region: Region) -> rule.Finding:
        if self.count("pass", region, self.to_pass) >= self.needed:
            return "pass"
        return "fail" if self.count("fail", region, self.to_fail) >= self.fatal else "inconclusive"

    def deciding(self, region: Region) -> tuple[int, float]:
        """The part that the verdict turns on, and the alpha at which it does."""
        depth, alpha, rank = rule.depth_inside, self.to_pass, self.needed
        if self.verdict(region) == "fail":
            depth, alpha, rank = rule.depth_outside, self.to_fail, self.fatal
        depths = [depth(part[alpha], region) for part in self.intervals]
        return sorted(range(len(depths)), key=lambda part: -depths[part])[rank - 1], alpha

    def margin_ranges(self, region: Region) -> list[MarginRange]:
        ends = {
            end
            for part in self.intervals
            for alpha in (self.to_pass, self.to_fail)
            for end in part[alpha]
        }
        if not (edges := sorted(filter(math.isfinite, ends))):
            return []
        return [
            MarginRange.model_validate(
                {"end": end, "stands": self._stands(region, end, margin, edges)}
            )
            for end, margin in region.model_dump(exclude_none=True).items()
        ]

    def _stands(
        self, region: Region, end: str, margin: float, edges: Sequence[float]
    ) -> list[float | None]:
        """The verdict can change only at an interval's end, and never changes back."""
        verdict, reach = self.verdict(region), []
        for way in (-1, 1):
            ahead = [edge for edge in edges[::way] if way * (edge - margin) >= 0]
            beyond = [(near + far) / 2 for near, far in pairwise([*ahead, way * math.inf])]
            place = bisect.bisect_left(
                beyond,
                True,
                key=lambda moved: self.verdict(region.model_copy(update={end: moved})) != verdict,
            )
            reach.append(ahead[place] if place < len(ahead) else None)
        if region.low is not None and region.high is not None:
            # The two margins cannot pass each other.
            if end == "low":
                reach[1] = min(region.high, math.inf if reach[1] is None else reach[1])
            else:
                reach[0] = max(region.low, -math.inf if reach[0] is None else reach[0])
        return reach
