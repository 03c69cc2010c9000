"""Student's t and bootstrap-t for a sum of independent groups' means."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import stdtrit

from harness.stats.estimands import Codes, Floats

RESAMPLES = 4000
STRATUM = 128  # larger groups are resampled in strata, which all share one small table of counts
STRATA_AT_ONCE = 16
USUAL_TAIL = 0.025
DEEPEST_TAIL = 0.005  # 20 resamples lie beyond it
# These were set by simulation, to hold the error rate on skewed data at 10 units.
SKEW_WEIGHT = 1.6
UNSEEN_SKEW = 27.0
STEEP_FREEDOM = 20  # up to here the allowance grows with the fourth power of the critical value
STEEP_TAIL = 0.001  # and no deeper than this, the tail of 25 checks
MOST_OWN_SKEW = 2.0  # a lumpy group explodes alone, but not beside one that varies


@dataclass(frozen=True, eq=False)
class Part:
    """What one independent group of units adds to the error of an estimate."""

    influence: Floats  # centred, one for each unit
    units: int
    noise: float = 0.0  # influence this small is rounding
    room: tuple[float, float] = (math.inf, math.inf)  # how far down and up an unseen unit may lie
    proportions: int = 0  # how many it adds up, if it holds nothing else

    @cached_property
    def largest(self) -> float:
        return float(np.abs(self.influence).max())

    @property
    def is_constant(self) -> bool:
        return self.largest <= self.noise

    @cached_property
    def error(self) -> float:
        if self.is_constant:
            return 0.0
        scaled, size = self.influence / self.largest, len(self.influence)
        return self.largest * math.sqrt(np.square(scaled).sum() / (size * (size - 1)))


def welch(errors: Sequence[tuple[float, int]]) -> tuple[float, float]:
    """The standard error and degrees of freedom of a sum, from each group's error and units."""
    whole = math.hypot(*(error for error, _ in errors))
    if whole == 0:
        return 0.0, 1.0
    return whole, 1 / sum((error / whole) ** 4 / (units - 1) for error, units in errors)


def student(freedom: float, tail: float) -> float:
    return -float(stdtrit(freedom, tail))


class BootstrapT:
    """How far below and above an estimate the truth may lie. No part may be constant."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.error, self.freedom = welch([(part.error, part.units) for part in parts])
        parts, streams = sorted(parts, key=lambda part: part.error), itertools.count()
        resampled = [_resample(np.sort(part.influence) / self.error, streams) for part in parts]
        self.pivots = _pivots(*np.sum(resampled, axis=0))
        # Skew is measured by how far bootstrap-t exceeds t, in standard errors.
        skew = _critical(self.pivots, USUAL_TAIL) - student(self.freedom, USUAL_TAIL)
        if len(parts) > 1:
            # One group's skew must not be hidden by the opposite skew of another.
            for part, each in zip(parts, resampled, strict=True):
                own = _critical(_pivots(*each), USUAL_TAIL) - student(part.units - 1, USUAL_TAIL)
                own = np.minimum(own, MOST_OWN_SKEW) * (part.error / self.error) ** 3
                skew = np.maximum(skew, own)
        # Two groups of 10 hide as much skew as one does, so their degrees of freedom do not add.
        fewness = math.hypot(*(part.error / self.error / (part.units - 1) for part in parts))
        self.allowance = SKEW_WEIGHT * np.maximum(skew, 0) + UNSEEN_SKEW * fewness**2
        self.steepness = 2 * min(STEEP_FREEDOM * fewness, 1)

    def t_reach(self, tail: float) -> float:
        return self.error * student(self.freedom, tail)

    def reach(self, tail: float) -> Floats:
        """The wider of t and bootstrap-t, and an allowance for the skew that a sample hides.

        Skew moves a critical value in proportion to its square (Cornish-Fisher), which carries
        the allowance into tails that no resample reaches. With few units it grows faster, because
        the samples that miss by most are those that look least skewed.
        """
        usual, wanted = student(self.freedom, USUAL_TAIL), student(self.freedom, tail)
        steep = student(self.freedom, max(tail, STEEP_TAIL))
        skewed = wanted + self.allowance * (wanted / usual) ** 2 * (steep / usual) ** self.steepness
        return self.error * np.maximum(skewed, _critical(self.pivots, max(tail, DEEPEST_TAIL)))


def _pivots(shift: Floats, variance: Floats) -> Floats:
    return np.sort(np.where(np.abs(shift) > 1e-9, shift / np.sqrt(variance), 0))


def _critical(pivots: Floats, tail: float) -> Floats:
    rank = int(tail * RESAMPLES)
    return np.array([pivots[-rank], -pivots[rank - 1]])


def _resample(ordered: Floats, streams: Iterator[int]) -> Floats:
    """Each resample's mean, and the variance of that mean."""
    mean, square = _resampled_sums(ordered, streams) / len(ordered)
    spread = square - mean * mean
    return np.array([mean, spread * (spread > 1e-13 * square) / (len(ordered) - 1)])


def _resampled_sums(ordered: Floats, streams: Iterator[int]) -> Floats:
    """The sum and the sum of squares of each resample.

    Units are dealt into strata like cards, and each stratum takes the table's resamples in an
    order of its own. Each resample is also applied to the units in reverse, which halves the table
    and makes B - A the mirror image of A - B.
    """
    strata = -(-len(ordered) // STRATUM)
    depth, fuller = divmod(len(ordered), strata)
    dealt = np.zeros((4, (depth + 1) * strata))
    dealt[:2, : len(ordered)] = ordered, ordered[::-1]
    dealt[2:] = dealt[:2] ** 2
    hands = dealt.reshape(4, depth + 1, strata).transpose(2, 0, 1)
    sums = np.zeros((4, RESAMPLES // 2))
    for alike in (hands[:fuller], hands[fuller:, :, :depth]):
        size = alike.shape[2]
        for start in range(0, len(alike), STRATA_AT_ONCE):
            batch = alike[start : start + STRATA_AT_ONCE].reshape(-1, size) @ _counts(size)
            for each in batch.reshape(-1, *sums.shape):
                sums += each.take(_order(next(streams)), axis=1)
    return sums.reshape(2, RESAMPLES)


@lru_cache(maxsize=16)
def _counts(size: int) -> Floats:
    """How often each unit (row) is drawn in each resample. Over all, units are drawn equally."""
    resamples = RESAMPLES // 2
    drawn = np.random.default_rng(size).permutation(size * resamples).reshape(size, -1) % size
    cells = drawn * resamples + np.arange(resamples)
    return np.bincount(cells.ravel(), minlength=cells.size).reshape(size, -1).astype(np.float64)


@lru_cache(maxsize=128)
def _order(stream: int) -> Codes:
    return np.random.default_rng([1, stream]).permutation(RESAMPLES // 2)
