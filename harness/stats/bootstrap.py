"""Student's t and bootstrap-t for a sum of independent groups' means."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import stdtrit

from harness.stats.estimands import Floats

RESAMPLES = 4000
STRATUM = 200  # larger groups are resampled in strata, which all share one small table of counts
SKEW_TAIL = 0.025
DEEPEST_TAIL = 0.005  # 20 resamples lie beyond it
SKEW_WEIGHT = 2.0


@dataclass(frozen=True, eq=False)
class Part:
    """What one independent group of units adds to the error of an estimate."""

    influence: Floats  # centred, one for each unit
    units: int
    noise: float = 0.0  # influence this small is rounding
    room: tuple[float, float] = (math.inf, math.inf)  # how far down and up an unseen unit may lie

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
        shift, variance = np.zeros(RESAMPLES), np.zeros(RESAMPLES)
        strata = 0
        for part in sorted(parts, key=lambda part: part.error):
            values, size = np.sort(part.influence) / self.error, len(part.influence)
            sums = np.zeros((2, RESAMPLES))
            pieces = -(-size // STRATUM)
            for piece in range(pieces):
                sums += _resampled_sums(values, piece, pieces, strata)
                strata += 1
            mean, square = sums / size
            spread = square - mean * mean
            shift += mean
            variance += np.where(spread > 1e-13 * square, spread, 0) / (size - 1)
        self.pivots = np.sort(np.where(np.abs(shift) > 1e-9, shift / np.sqrt(variance), 0))

    def t_reach(self, tail: float) -> float:
        return self.error * student(self.freedom, tail)

    def reach(self, tail: float) -> Floats:
        """The wider of t and bootstrap-t, and more where the two differ.

        A small sample understates its own skew, so bootstrap-t's excess over t gets extra weight.
        The excess grows with the square of the critical value (Cornish-Fisher), which carries it
        into tails that no resample reaches.
        """
        usual, critical = student(self.freedom, SKEW_TAIL), student(self.freedom, tail)
        excess = np.maximum(self._critical(SKEW_TAIL) - usual, 0)
        skewed = critical + SKEW_WEIGHT * excess * (critical / usual) ** 2
        return self.error * np.maximum(skewed, self._critical(max(tail, DEEPEST_TAIL)))

    def _critical(self, tail: float) -> Floats:
        rank = int(tail * RESAMPLES)
        return np.array([self.pivots[-rank], -self.pivots[rank - 1]])


def _resampled_sums(values: Floats, piece: int, pieces: int, stratum: int) -> Floats:
    """Sums and sums of squares of one stratum in each resample.

    Every resample is also used on the units in reverse, which halves the table and makes
    B - A the mirror image of A - B.
    """
    both = np.array([values[piece::pieces], values[::-1][piece::pieces]])
    sums = np.concatenate([both, both * both]) @ _counts(both.shape[1])
    if stratum:
        sums = sums.take(_shuffle(stratum), axis=1)
    return sums.reshape(2, RESAMPLES)


@lru_cache(maxsize=16)
def _counts(size: int) -> Floats:
    """How often each unit (row) is drawn in each resample. Over all, each is drawn equally."""
    resamples = RESAMPLES // 2
    drawn = np.random.default_rng(size).permutation(size * resamples) % size
    cells = drawn.reshape(size, resamples) * resamples + np.arange(resamples)
    return np.bincount(cells.ravel(), minlength=size * resamples).reshape(size, -1).astype(float)


@lru_cache(maxsize=64)
def _shuffle(stratum: int) -> np.ndarray:
    return np.random.default_rng([1, stratum]).permutation(RESAMPLES // 2)
