"""What one would use without the harness: the textbook's 95% interval, and SciPy's BCa.

Arrays hold one sample in each row, and ends come back as two rows: low and high.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from harness.stats.estimands import Floats

RESAMPLES = 999
_VALUES_AT_ONCE = 200_000


@dataclass(frozen=True)
class Plain:
    """A statistic along the last axis, with its textbook interval. Either may not apply."""

    statistic: Callable[..., Floats] | None
    textbook: Callable[..., Floats] | None = None
    paired: bool = True

    def bca(self, arrays: Sequence[Floats], rng: np.random.Generator) -> Floats:
        assert self.statistic is not None
        statistic = self.statistic
        found = stats.bootstrap(
            arrays,
            lambda *resampled, axis: statistic(*resampled),
            n_resamples=RESAMPLES,
            batch=max(1, _VALUES_AT_ONCE // arrays[0].size),
            paired=self.paired,
            axis=-1,
            rng=rng,
        )
        return np.array(found.confidence_interval)


def centred(values: Floats) -> Floats:
    return values - values.mean(-1, keepdims=True)


def slope(y: Floats, x: Floats) -> Floats:
    x = centred(x)
    return np.vecdot(x, y) / np.vecdot(x, x)


def _intercept(y: Floats, x: Floats) -> Floats:
    return y.mean(-1) - slope(y, x) * x.mean(-1)


def _pearson(y: Floats, x: Floats) -> Floats:
    x, y = centred(x), centred(y)
    return np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))


def _slope_error(y: Floats, x: Floats) -> Floats:
    return np.sqrt((y.var(-1) / x.var(-1) - slope(y, x) ** 2) / (y.shape[-1] - 2))


def _around(value: Floats, error: Floats, freedom: int) -> Floats:
    return np.array(stats.t.interval(0.95, freedom, value, error))


def _t(values: Floats) -> Floats:
    return np.array(stats.ttest_1samp(values, 0, axis=-1).confidence_interval())


def _welch(first: Floats, second: Floats) -> Floats:
    return np.array(stats.ttest_ind(first, second, axis=-1, equal_var=False).confidence_interval())


def _chi_square(values: Floats) -> Floats:
    size = values.shape[-1]
    return np.sqrt(size * values.var(-1) / stats.chi2.ppf([[0.975], [0.025]], size - 1))


def _fisher_z(y: Floats, x: Floats) -> Floats:
    return np.array(stats.pearsonr(x, y, axis=-1).confidence_interval())


def quantile(share: float) -> Plain:
    return Plain(lambda values: np.quantile(values, share, axis=-1))


MEAN = Plain(lambda values: values.mean(-1), _t)
ROWS_AS_UNITS = Plain(None, _t)
GAP = Plain(lambda first, second: first.mean(-1) - second.mean(-1), _welch, paired=False)
PRINTED_GAP = Plain(None, _welch)
PAIRED_RATIO = Plain(lambda first, second: first.mean(-1) / second.mean(-1))
RATIO = Plain(PAIRED_RATIO.statistic, paired=False)
SD = Plain(lambda values: values.std(-1, ddof=1), _chi_square)
SLOPE = Plain(slope, lambda y, x: _around(slope(y, x), _slope_error(y, x), y.shape[-1] - 2))
INTERCEPT = Plain(
    _intercept,
    lambda y, x: _around(
        _intercept(y, x), _slope_error(y, x) * np.sqrt((x * x).mean(-1)), y.shape[-1] - 2
    ),
)
PEARSON = Plain(_pearson, _fisher_z)
R_SQUARED = Plain(lambda y, x: _pearson(y, x) ** 2)
