"""The wider ends of t and bootstrap-t for a mean of units, on scipy.stats.bootstrap."""

import numpy as np
from scipy import stats


def t_and_bootstrap_t(values, units, resamples, alpha=0.05):
    means = np.bincount(units, values) / np.bincount(units)
    centre, error = means.mean(), stats.sem(means)

    def pivot(drawn, axis):
        return (drawn.mean(axis) - centre) / (drawn.std(axis, ddof=1) / np.sqrt(len(means)))

    low, high = stats.bootstrap(
        (means,),
        pivot,
        n_resamples=resamples,
        batch=max(1, 250_000 // len(means)),
        confidence_level=1 - alpha,
        method="percentile",
        rng=0,
    ).confidence_interval
    t = stats.t.isf(alpha / 2, len(means) - 1)
    return np.array([centre - error * max(high, t), centre + error * max(-low, t)])
