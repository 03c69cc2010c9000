"""Spreads, lines and correlations as functions of sums, for many subsets of points at once."""

import numpy as np

from harness.stats.estimands import Codes, Floats, Statistic
from harness.stats.rounding import totals

FITS = ("slope", "intercept", "r_squared", "pearson", "spearman")
NATURAL_BOUNDS = {
    "sd": (0.0, np.inf),
    "slope": (-np.inf, np.inf),
    "intercept": (-np.inf, np.inf),
    "r_squared": (0.0, 1.0),
    "pearson": (-1.0, 1.0),
    "spearman": (-1.0, 1.0),
}


class Moments:
    """Points in groups, each centred on its group's mean so that sums of squares keep precision.

    `products` holds a row for each kind of sum. Any subset's sums give its statistic through `of`.
    """

    def __init__(
        self, statistic: Statistic, groups: Codes, y: Floats, x: Floats, dust: tuple[float, float]
    ) -> None:
        self.statistic = statistic
        self.dust_y, self.dust_x = dust
        counts = np.bincount(groups)
        self.mean_y, self.mean_x = (totals(groups, v, len(counts)) / counts for v in (y, x))
        y, x = y - self.mean_y[groups], x - self.mean_x[groups]
        self.products = np.array([np.ones_like(y), y, x, y * y, x * x, x * y])
        self.sums = sums_by(groups, self.products, len(counts))

    def of(self, sums: Floats) -> Floats:
        """The statistic for each column of sums, NaN where it is undefined."""
        count = sums[0]
        y, x, yy, xx, xy = sums[1:] / count
        var_y, var_x, covariance = yy - y * y, xx - x * x, xy - x * y
        # A subset's sums come from a subtraction, which leaves dust of the whole's size.
        whole_y, whole_x = 1e-14 * self.sums[3:5] / count
        var_y = var_y * (var_y > whole_y + np.square(self.dust_y))
        if self.statistic == "sd":
            return np.sqrt(var_y * count / (count - 1))
        var_x = np.where(var_x > whole_x + np.square(self.dust_x), var_x, np.nan)
        if self.statistic == "slope":
            return covariance / var_x
        if self.statistic == "intercept":
            return self.mean_y + y - covariance / var_x * (self.mean_x + x)
        scale = np.sqrt(var_x) * np.sqrt(np.where(var_y > 0, var_y, np.nan))
        correlation = np.clip(covariance / scale, -1, 1)
        return correlation**2 if self.statistic == "r_squared" else correlation

    def noise(self) -> float:
        """How far rounding in the points can move a group's statistic."""
        sd_y, sd_x = np.sqrt(self.sums[3:5] / self.sums[0])
        # The jackknife multiplies the rounding of the sums by the number of points.
        shift = self.dust_y + 1e-15 * self.sums[0] * (sd_y + np.abs(self.mean_y))
        if self.statistic == "sd":
            return float(np.max(shift))
        shift += self.dust_x * sd_y / sd_x
        if self.statistic == "slope":
            return float(np.max(shift / sd_x))
        if self.statistic == "intercept":
            return float(np.max(shift * (1 + np.abs(self.mean_x) / sd_x)))
        return float(np.max(shift / sd_y))


def sums_by(codes: Codes, rows: Floats, size: int) -> Floats:
    """The sums of each row of `rows` by code."""
    shifted = codes + size * np.arange(len(rows))[:, None]
    return totals(shifted.ravel(), rows.ravel(), size * len(rows)).reshape(len(rows), size)


def ranks(groups: Codes, values: Floats, precision: float) -> Floats:
    """Mid-ranks inside each group. Values that differ by rounding alone are tied."""
    distinct, which = np.unique(values, return_inverse=True)
    levels = np.append(0, np.cumsum(np.diff(distinct) > precision * np.abs(distinct[1:])))[which]
    _, ties, counts = np.unique(
        groups * len(values) + levels, return_inverse=True, return_counts=True
    )
    midranks = (np.cumsum(counts) - (counts - 1) / 2)[ties]
    sizes = np.bincount(groups)
    return midranks - (np.cumsum(sizes) - sizes)[groups]
