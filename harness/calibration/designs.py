"""Simulated experiments. Each draws many samples at once, and knows its check and its truth."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from harness.calibration import baselines
from harness.calibration.baselines import Plain
from harness.calibration.data import Data
from harness.stats.estimands import Codes, Floats

Size = tuple[int, int]  # samples, units
_COLUMNS = [{"measure": "y"}, {"measure": "z"}]
_ARMS = {"arm": ["0", "1"]}
_CORRELATION = 0.6


@dataclass(frozen=True)
class Drawn:
    truth: float
    check: Mapping[str, Any]  # the keys of a check, besides `measure: y` and `unit: unit`
    measures: Mapping[str, Floats]  # one sample in each row
    plain: Plain | None = None
    arrays: Sequence[Floats] = ()  # what `plain` works on
    labels: Mapping[str, Codes] = field(default_factory=dict)  # by default, a unit for each row


def mean(data: Data, rng: Generator, size: Size) -> Drawn:
    y = data.draw(rng, size)
    return Drawn(data.mean, {"bounds": data.bounds}, {"y": y}, baselines.MEAN, [y])


def sd(data: Data, rng: Generator, size: Size) -> Drawn:
    drawn = mean(data, rng, size)
    return replace(
        drawn, truth=data.sd, check={**drawn.check, "statistic": "sd"}, plain=baselines.SD
    )


def quantile(data: Data, rng: Generator, size: Size, *, share: float) -> Drawn:
    assert data.quantile is not None
    y, truth = data.draw(rng, size), float(data.quantile(share))
    return Drawn(truth, {"quantile": share}, {"y": y}, baselines.quantile(share), [y])


def _steadier(data: Data, values: Floats) -> Floats:
    """With a third of the spread, so that the skew of a comparison does not cancel."""
    return data.mean + (values - data.mean) / 3


def paired(data: Data, rng: Generator, size: Size) -> Drawn:
    shared = rng.normal(0, data.sd, size)
    y, z = shared + data.draw(rng, size), shared + _steadier(data, data.draw(rng, size))
    return Drawn(0, {"difference": _COLUMNS}, {"y": y, "z": z}, baselines.MEAN, [y - z])


def paired_with_ties(data: Data, rng: Generator, size: Size) -> Drawn:
    """Half of the units give the second arm the first one's result, and the rest give it 0."""
    y = data.draw(rng, size)
    z = y * (rng.random(size) < 0.5)
    check = {"difference": _COLUMNS, "bounds": data.bounds}
    return Drawn(data.mean / 2, check, {"y": y, "z": z}, baselines.MEAN, [y - z])


def _two_arms(data: Data, first: Floats, second: Floats) -> Drawn:
    y = np.hstack([first, second])
    labels = {"arm": np.repeat([0, 1], [first.shape[1], second.shape[1]])}
    check = {"difference": _ARMS, "bounds": data.bounds}
    return Drawn(0, check, {"y": y}, baselines.GAP, [first, second], labels)


def independent(data: Data, rng: Generator, size: Size, *, times: int = 1) -> Drawn:
    """The second arm has `times` as many units."""
    return _two_arms(data, data.draw(rng, size), data.draw(rng, (size[0], times * size[1])))


def unequal_variance(data: Data, rng: Generator, size: Size) -> Drawn:
    return _two_arms(data, data.draw(rng, size), _steadier(data, data.draw(rng, size)))


def ratio(data: Data, rng: Generator, size: Size) -> Drawn:
    drawn = unequal_variance(data, rng, size)
    return replace(drawn, truth=1, check={"ratio": _ARMS}, plain=baselines.RATIO)


def paired_ratio(data: Data, rng: Generator, size: Size) -> Drawn:
    y = data.draw(rng, size)
    z = _steadier(data, y + data.sd * data.noise(rng, size))
    return Drawn(1, {"ratio": _COLUMNS}, {"y": y, "z": z}, baselines.PAIRED_RATIO, [y, z])


def sd_difference(data: Data, rng: Generator, size: Size) -> Drawn:
    drawn = unequal_variance(data, rng, size)
    return replace(
        drawn, truth=data.sd * 2 / 3, check={**drawn.check, "statistic": "sd"}, plain=None
    )


def median_difference(data: Data, rng: Generator, size: Size) -> Drawn:
    y = data.draw(rng, size)
    z = np.where(rng.random(size) < 0.5, y, data.draw(rng, size))
    return Drawn(0, {"difference": _COLUMNS, "statistic": "median"}, {"y": y, "z": z})


def printed(data: Data, rng: Generator, size: Size) -> Drawn:
    """Both samples are put on the scale where the printed one reads 0 ± 1: one claim fits all."""
    theirs = rng.normal(data.mean, data.sd, (size[0], 20))
    centre, spread = theirs.mean(1, keepdims=True), theirs.std(1, ddof=1, keepdims=True)
    y, theirs = (data.draw(rng, size) - centre) / spread, (theirs - centre) / spread
    check = {"printed": {"value": 0, "sd": 1, "n": 20}}
    return Drawn(0, check, {"y": y}, baselines.PRINTED_GAP, [y, theirs])


def _fit(truth: float, key: str, plain: Plain | None, y: Floats, x: Floats) -> Drawn:
    return Drawn(truth, {key: "x"}, {"y": y, "x": x}, plain, [y, x])


def slope(data: Data, rng: Generator, size: Size) -> Drawn:
    x = rng.normal(size=size)
    return _fit(1, "slope", baselines.SLOPE, x + data.noise(rng, size), x)


def fanning_slope(data: Data, rng: Generator, size: Size) -> Drawn:
    """The covariate has the noise's distribution, and the noise grows with it."""
    x = data.noise(rng, size)
    return _fit(1, "slope", baselines.SLOPE, x + data.noise(rng, size) * (0.3 + abs(x)), x)


def intercept(data: Data, rng: Generator, size: Size) -> Drawn:
    x = rng.normal(0.5, 1, size)
    return _fit(0, "intercept", baselines.INTERCEPT, x + data.noise(rng, size), x)


def _correlated(data: Data, rng: Generator, x: Floats, correlation: float) -> Floats:
    return correlation * x + math.sqrt(1 - correlation**2) * data.noise(rng, x.shape)


def pearson(data: Data, rng: Generator, size: Size) -> Drawn:
    x = data.noise(rng, size)
    y = _correlated(data, rng, x, _CORRELATION)
    return _fit(_CORRELATION, "correlation", baselines.PEARSON, y, x)


def r_squared(data: Data, rng: Generator, size: Size) -> Drawn:
    return _fit(_CORRELATION**2, "r_squared", baselines.R_SQUARED, *pearson(data, rng, size).arrays)


def spearman(data: Data, rng: Generator, size: Size) -> Drawn:
    """For normal data, and so for any rising function of it."""
    truth = 6 / math.pi * math.asin(_CORRELATION / 2)
    drawn = pearson(data, rng, size)
    return replace(drawn, truth=truth, check={**drawn.check, "ranks": True}, plain=None)


def pearson_difference(data: Data, rng: Generator, size: Size) -> Drawn:
    x = data.noise(rng, size)
    measures = {"x": x, "y": _correlated(data, rng, x, 0.8), "z": _correlated(data, rng, x, 0.3)}
    return Drawn(0.5, {"correlation": "x", "difference": _COLUMNS}, measures)


def slope_within(data: Data, rng: Generator, size: Size) -> Drawn:
    """Each unit has a slope of its own, seen at five levels."""
    levels = np.arange(5)
    y = data.draw(rng, (*size, 1)) * levels + data.noise(rng, (*size, 5))
    labels = {"unit": np.repeat(np.arange(size[1]), 5), "x": np.tile(levels, size[1])}
    slopes, rows = baselines.slope(y, levels.astype(np.float64)), y.reshape(size[0], -1)
    return Drawn(data.mean, {"slope": "x"}, {"y": rows}, baselines.MEAN, [slopes], labels)


def clustered(data: Data, rng: Generator, size: Size) -> Drawn:
    """Units have one to eight rows, and a row repeats its unit's value two times in three."""
    unit = np.repeat(np.arange(size[1]), 1 + np.arange(size[1]) % 8)
    shared = data.draw(rng, size)[:, unit]
    y = np.where(rng.random(shared.shape) < 2 / 3, shared, data.draw(rng, shared.shape))
    return Drawn(data.mean, {}, {"y": y}, baselines.ROWS_AS_UNITS, [y], {"unit": unit})


def _two_way(data: Data, rng: Generator, design: str, effects: Floats, *units: Codes) -> Drawn:
    y = effects + data.noise(rng, effects.shape) / 2
    labels = dict(zip(("unit", "other"), units, strict=True))
    return Drawn(
        0, {"unit": {design: list(labels)}}, {"y": y}, baselines.ROWS_AS_UNITS, [y], labels
    )


def crossed(data: Data, rng: Generator, size: Size) -> Drawn:
    """Each unit meets each of ten levels of a second factor, whose effects are half as large."""
    unit, other = np.indices((size[1], 10)).reshape(2, -1)
    effects = data.noise(rng, size)[:, unit] + data.noise(rng, (size[0], 10))[:, other] / 2
    return _two_way(data, rng, "crossed", effects, unit, other)


def pairwise(data: Data, rng: Generator, size: Size) -> Drawn:
    unit, other = np.triu_indices(size[1], 1)
    own = data.noise(rng, size)
    return _two_way(data, rng, "pair", own[:, unit] + own[:, other], unit, other)


def family(
    data: Data, rng: Generator, size: Size, *, parts: int, holds: str, clear: int = 0
) -> Drawn:
    """A mean at each of several levels. Those of the first `clear` lie far below the rest."""
    level, unit = np.indices((parts, size[1])).reshape(2, -1)
    y = data.draw(rng, (size[0], len(unit))) - 100 * data.sd * (level < clear)
    check = {"each": "level", "holds": holds, "bounds": data.bounds}
    return Drawn(data.mean, check, {"y": y}, labels={"unit": unit, "level": level})


def any_difference(data: Data, rng: Generator, size: Size, *, parts: int) -> Drawn:
    one = unequal_variance(data, rng, (size[0] * parts, size[1]))
    level, unit = np.indices((parts, 2 * size[1])).reshape(2, -1)
    labels = {"unit": unit, "level": level, "arm": one.labels["arm"][unit]}
    check = {**one.check, "each": "level", "holds": "any"}
    return Drawn(0, check, {"y": one.measures["y"].reshape(size[0], -1)}, labels=labels)
