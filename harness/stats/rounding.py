"""Sums that do not depend on order, and the size of floating-point dust."""

import math

import numpy as np

from harness.stats.estimands import Codes, Floats

DOUBLE_DUST = 2e-14
SINGLE_DUST = 3e-7


def total(values: Floats) -> float:
    return float(np.sort(values).sum())


def totals(codes: Codes, values: Floats, size: int) -> Floats:
    """Sum by code, to the same bits in any order of rows.

    Each value is cut into two pieces on grids so coarse that adding pieces never rounds.
    """
    largest = np.zeros(size)
    np.maximum.at(largest, codes, np.abs(values))
    exponents = np.frexp(largest)[1]
    bits = 52 - len(values).bit_length()
    scaled = np.ldexp(values, bits - exponents[codes])
    coarse = np.rint(scaled)
    fine = np.rint((scaled - coarse) * 2.0**bits)
    summed = np.bincount(codes, coarse, size) + np.bincount(codes, fine, size) / 2.0**bits
    return np.ldexp(summed, exponents - bits)


def precision(values: Floats) -> float:
    """The relative rounding error of these values, which is larger if they were once float32."""
    single = (values.astype(np.float32) == values).all() and (values * 16 % 1).any()
    return SINGLE_DUST if single else DOUBLE_DUST


def dust(values: Floats) -> float:
    """The largest difference between these values that rounding alone explains."""
    return float(np.abs(values).max()) * precision(values)


def dusted(value: float, noise: float) -> float:
    """The round number that `value` misses by no more than `noise`, or else `value` itself."""
    if not 0 < noise < math.inf:
        return value
    rounded = round(value, math.floor(-math.log10(noise)) - 2) + 0.0
    return rounded if abs(rounded - value) <= noise else value
