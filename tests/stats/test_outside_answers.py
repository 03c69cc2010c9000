"""Published values, SciPy, statsmodels and plain slow versions."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.regression.linear_model import OLS

from harness.stats.estimands import Printed, Sample
from harness.stats.intervals import estimate
from harness.stats.units import cells_of
from tests.plain.default_interval import t_and_bootstrap_t
from tests.stats.build import SLEEP_A, SLEEP_B, grid, hits, interval, minus, over, pairs, sample


def test_welch_matches_r():
    found = estimate(minus(sample(SLEEP_A), sample(SLEEP_B, group=1)), method="t")
    assert found.intervals[0.05] == approx((-3.3654832, 0.2054832), abs=1e-7)
    assert (found.p_value, found.method) == (approx(0.07939, abs=1e-5), "Welch t")


def test_paired_t_matches_r_and_toster():
    found = estimate(minus(sample(SLEEP_A), sample(SLEEP_B)), method="t", alphas=[0.05, 0.1])
    assert found.intervals[0.05] == approx((-2.4598858, -0.7001142), abs=1e-7)
    assert found.intervals[0.1] == approx((-2.2930053, -0.8669947), abs=1e-7)
    assert (found.p_value, found.method) == (approx(0.002833, abs=1e-6), "paired t")


def test_a_printed_sample_is_the_other_arm_of_welch():
    printed = Printed(SLEEP_B.mean(), SLEEP_B.std(ddof=1), 10)
    assert interval(minus(sample(SLEEP_A), printed), method="t") == approx((-3.3654832, 0.2054832))
    low, high = interval(sample(SLEEP_A))
    assert interval(minus(sample(SLEEP_A), Printed(2))) == approx((low - 2, high - 2))
    wider = interval(minus(sample(SLEEP_A), Printed(2, 3, 5)))
    assert wider[0] < low - 3 and wider[1] > high - 1


def test_wilson_matches_newcombe():
    assert interval(hits(81, 263)) == approx((0.2553, 0.3662), abs=5e-5)
    assert interval(hits(0, 20)) == approx((0, 0.1611), abs=5e-5)


@pytest.mark.parametrize("alpha", [0.05, 1e-5])
def test_a_constant_within_bounds_gets_clopper_pearson(alpha):
    unseen = stats.binomtest(0, 12).proportion_ci(1 - alpha).high
    found = interval(sample([3] * 12, bounds=(0, 10)), alpha)
    assert found == approx((3 - 3 * unseen, 3 + 7 * unseen))


def test_pearson_matches_r():
    x = np.array([-1, 1, 0, 0, 0, 0.0])
    r = 0.5543563
    y = r * x + np.sqrt(1 - r * r) * np.array([0, 0, -1, 1, 0, 0])
    found = interval(sample(y, "pearson", covariate=x), method="t")
    assert found == approx((-0.4675554, 0.9420809), abs=1e-7)
    squared = interval(sample(SLEEP_A, "r_squared", covariate=-SLEEP_B), method="t")
    assert squared == approx(np.square(stats.pearsonr(SLEEP_A, SLEEP_B).confidence_interval()))


def test_lines_match_statsmodels():
    expected = OLS(SLEEP_A, np.column_stack([np.ones(10), SLEEP_B])).fit().conf_int()
    for statistic, ends in zip(["intercept", "slope"], expected, strict=True):
        assert interval(sample(SLEEP_A, statistic, covariate=SLEEP_B), method="t") == approx(ends)


def test_sd_has_the_chi_square_interval():
    expected = np.sqrt(9 * SLEEP_A.var(ddof=1) / stats.chi2.ppf([0.975, 0.025], 9))
    assert interval(sample(SLEEP_A, "sd"), method="t") == approx(expected)


def test_a_ratio_of_sds_is_close_to_the_f_interval():
    a, b = np.random.default_rng(0).normal(size=(2, 20))
    expected = np.sqrt(a.var() / b.var() * stats.f.ppf([0.025, 0.975], 19, 19))
    found = interval(over(sample(a, "sd"), sample(b, "sd", group=1)), method="t")
    assert found == approx(expected, rel=0.02)


@pytest.mark.parametrize("share", [0.5, 0.2, 0.9])
def test_quantiles_match_scipy(share):
    values = np.random.default_rng(0).lognormal(size=60)
    expected = stats.quantile_test(values, p=share).confidence_interval()
    assert interval(sample(values, "quantile", quantile=share)) == approx(tuple(expected))


@pytest.mark.parametrize("sign", [1, -1])
def test_fieller_ends_are_where_the_paired_t_test_turns(sign):
    a, b = SLEEP_A + 5, sign * (SLEEP_B + 5)
    low, high = interval(over(sample(a), sample(b)), method="t")
    assert low < a.mean() / b.mean() < high
    assert [stats.ttest_rel(a, r * b).pvalue for r in (low, high)] == approx([0.05] * 2, rel=1e-4)


def test_nested_differences_are_one_paired_test():
    a, b, c, d = np.random.default_rng(0).normal(size=(4, 12))
    nested = minus(minus(sample(a), sample(b)), minus(sample(c), sample(d)))
    expected = stats.ttest_rel(a - b, c - d).confidence_interval()
    assert interval(nested, method="t") == approx(tuple(expected))
    assert interval(nested) == approx(interval(sample(a - b - c + d)))
    crosswise = minus(minus(sample(a), sample(b, group=1)), minus(sample(c), sample(d, group=1)))
    expected = stats.ttest_ind(a - c, b - d, equal_var=False).confidence_interval()
    assert interval(crosswise, method="t") == approx(tuple(expected))


FITS = {
    "slope": lambda x, y: stats.linregress(x, y).slope,
    "intercept": lambda x, y: stats.linregress(x, y).intercept,
    "r_squared": lambda x, y: stats.linregress(x, y).rvalue ** 2,
    "pearson": lambda x, y: stats.pearsonr(x, y).statistic,
    "spearman": lambda x, y: stats.spearmanr(x, y).statistic,
}


@pytest.mark.parametrize("statistic", FITS)
def test_fits_within_and_across_units_match_scipy(statistic):
    rng = np.random.default_rng(0)
    units = rng.permutation(120) % 12 * 7
    x, y = rng.integers(0, 5, 120) + 1000.0, rng.normal(size=120).round(1)
    rows = [units == code for code in range(0, 84, 7)]
    each = [FITS[statistic](x[r], y[r]) for r in rows]
    within = Sample(y, units, statistic, x, within=True)
    cells = cells_of(within)
    assert list(cells.codes) == list(range(0, 84, 7))
    assert (cells.values, cells.covariate) == (approx(each), None)
    expected = stats.ttest_1samp(each, 0).confidence_interval()
    assert interval(within, method="t") == approx(tuple(expected))
    across = Sample(y, units, statistic, x)
    means = [np.round([v[r].mean() for r in rows], 9) for v in (x, y)]
    assert cells_of(across).covariate == approx(means[0])
    assert estimate(across).value == approx(FITS[statistic](*means))


def jackknife_variance(statistic, keep_without, size):
    return (size - 1) * np.var([statistic(keep_without(unit)) for unit in range(size)])


def test_sides_of_a_pair_design_are_jackknifed_together():
    cells = pairs(12)
    values = np.random.default_rng(0).normal(size=len(cells))
    kin = cells[:, 0] // 3 == cells[:, 1] // 3

    def gap(keep):
        return values[keep & kin].mean() - values[keep & ~kin].mean()

    variance = jackknife_variance(gap, lambda unit: (cells != unit).all(axis=1), 12)
    sides = minus(Sample(values[kin], cells[kin]), Sample(values[~kin], cells[~kin]))
    expected = stats.t.interval(0.95, 11, gap(True), np.sqrt(variance))
    assert interval(sides, design="pair", method="t") == approx(expected)


def test_a_crossed_slope_is_jackknifed_over_both_factors():
    cells = grid(10, 14)
    x, y = np.random.default_rng(0).normal(size=(2, len(cells)))

    def slope(keep):
        return np.polyfit(x[keep], y[keep], 1)[0]

    first = jackknife_variance(slope, lambda unit: cells[:, 0] != unit, 10)
    second = jackknife_variance(slope, lambda unit: cells[:, 1] != unit, 14)
    freedom = (first + second) ** 2 / (first**2 / 9 + second**2 / 13)
    expected = stats.t.interval(0.95, freedom, slope(slice(None)), np.sqrt(first + second))
    found = estimate(Sample(y, cells, "slope", x), design="crossed", method="t")
    assert (found.intervals[0.05], found.units) == (approx(expected), 10)


@pytest.mark.parametrize("size", [10, 40, 301, 1500])
def test_the_default_holds_scipys_t_and_bootstrap_t_with_little_to_spare(size):
    values = np.random.default_rng(size).exponential(size=size)
    expected = t_and_bootstrap_t(values, np.arange(size), 10_000) - values.mean()
    stretch = (np.array(interval(sample(values))) - values.mean()) / expected
    assert (stretch > 0.97).all() and (stretch < 1.03 + 1.5 / np.sqrt(size)).all()
