"""Inputs on which a careless interval decides wrongly, or a careful one is useless."""

import numpy as np
import pytest
from pytest import approx

from harness.stats.estimands import Printed, Sample
from harness.stats.intervals import estimate
from tests.stats.build import (
    SLEEP_A,
    SLEEP_B,
    UNBOUNDED,
    grid,
    hits,
    interval,
    minus,
    over,
    pairs,
    sample,
)

WAVE = np.sin(np.arange(500.0))
ONE_ULP = np.where(WAVE[:20] > 0, np.float32(0.7), np.nextafter(np.float32(0.7), np.float32(1)))
ROWS = np.repeat(np.arange(12), np.arange(1, 13))


def obstacle(estimand, **options):
    found = estimate(estimand, **options)
    assert found.intervals[0.05] == UNBOUNDED
    return found.obstacle


@pytest.mark.parametrize("method", ["default", "t"])
@pytest.mark.parametrize(
    "estimand",
    [
        sample([2.5] * 20),
        sample(ONE_ULP),
        Sample(np.full(len(ROWS), 0.1), ROWS),
        minus(sample([0.01] * 10), sample([0.01] * 20, group=1)),
        minus(sample([0] * 10), sample(SLEEP_A, group=1)),
        minus(sample(SLEEP_A + 0.1), sample(SLEEP_A)),
        minus(sample([0.1] * 10), Printed(0.2, 1, 10)),
        over(sample(0.3 * (SLEEP_A + 9)), sample(SLEEP_A + 9)),
        sample([0.1 + 0.2, 0.3] * 6, "sd"),
        sample([2.5] * 20, "quantile"),
        sample(0.3 * WAVE + 0.1, "slope", covariate=WAVE),
        sample(0.3 * WAVE + 0.1, "pearson", covariate=WAVE),
    ],
)
def test_rounding_noise_never_decides(estimand, method):
    assert "does not vary" in obstacle(estimand, method=method)


def test_twenty_ones_are_a_proportion_unless_the_bounds_say_otherwise():
    assert interval(sample([1] * 20)) == approx((0.8389, 1), abs=1e-4)
    assert interval(sample([100] * 20, bounds=(0, 100))) == approx((83.89, 100), abs=1e-2)
    assert interval(sample([1] * 20, bounds=(0, 10)))[1] > 2
    assert interval(sample([0] * 20, bounds=(0, np.inf))) == (0, np.inf)


def test_a_constant_on_its_bound_is_not_above_it():
    assert interval(Sample(np.full(len(ROWS), 0.1), ROWS, bounds=(0.1, 2)))[0] == 0.1


@pytest.mark.parametrize("group", [0, 1])
@pytest.mark.parametrize("dead", [[3] * 20, [3] * 17 + [2, 4, 4], [2, 3, 4, 3] * 5])
def test_bounds_rescue_a_constant_arm(dead, group):
    gap = minus(sample(dead, bounds=(0, 10)), sample([0] * 20, group=group, bounds=(0, 10)))
    low, high = interval(gap)
    assert 0 < low < 3 < high < 5


def test_bounds_rescue_an_exploding_end():
    accuracy = np.append(97 + 0.3 * WAVE[:18], [48, 55])
    assert interval(sample(accuracy))[0] < 0
    assert 70 < interval(sample(accuracy, bounds=(0, 100)))[0] < 85
    sparse = [0] * 18 + [1, 2]
    assert interval(sample(sparse))[1] == np.inf
    assert 0.5 < interval(sample(sparse, bounds=(0, 10)))[1] < 2


def test_repeated_rows_are_one_piece_of_evidence():
    rows = Sample(np.repeat([0.0, 0, 1, 1], 5), np.repeat(np.arange(4), 5))
    found = estimate(rows, method="t")
    assert (found.units, (found.intervals[0.05][1] - 0.5) / 3.182446) == (4, approx(0.288675))
    assert "add 6 more" in obstacle(rows) and "`method: t`" in obstacle(rows)
    assert "add 2 more" in obstacle(Sample(SLEEP_A, np.zeros(10, int)), method="t")


def test_units_weigh_equally_and_the_smallest_group_counts():
    assert estimate(Sample(ROWS.astype(float), ROWS)).value == 5.5
    assert "add 1 more" in obstacle(minus(sample(WAVE), sample(SLEEP_A[:9], group=1)))


def test_pairing_finds_what_independent_groups_cannot():
    right = hits(50, 100)
    backwards = Sample(right.values[::-1], right.units[::-1])
    assert interval(minus(hits(58, 100), backwards))[0] > 0
    assert interval(minus(hits(58, 100), hits(50, 100, group=1)))[0] < 0


def test_two_models_that_always_agreed_may_still_differ():
    assert interval(minus(hits(50, 100), hits(50, 100))) == approx((-0.0362, 0.0362), abs=1e-4)


def test_all_pairs_count_languages():
    cells = pairs(50)
    scores = WAVE[cells].sum(axis=1)
    found = estimate(Sample(scores, cells), design="pair")
    assert found.units == 50
    assert np.ptp(found.intervals[0.05]) > 6 * np.ptp(interval(sample(scores)))


def test_a_side_of_a_pair_design_needs_units_of_its_own():
    cells = pairs(20)
    scores, few, hub = WAVE[: len(cells)], (cells < 4).all(axis=1), cells[:, 0] == 0
    sides = minus(Sample(scores[few], cells[few]), Sample(scores[~few], cells[~few]))
    assert "add 6 more" in obstacle(sides, design="pair")
    assert "without one of the units" in obstacle(Sample(scores[hub], cells[hub]), design="pair")


def test_a_crossed_factor_with_no_effect_leaves_the_other_to_decide():
    cells = grid(10, 15)
    found = interval(Sample(SLEEP_A[cells[:, 0]], cells), design="crossed")
    assert found == approx(interval(sample(SLEEP_A)))


def test_a_denominator_that_may_be_zero_leaves_the_ratio_unbounded():
    shaky = over(sample(SLEEP_B), sample(SLEEP_A))
    assert "may be zero" in obstacle(shaky)
    assert "may be zero" in obstacle(minus(shaky, Printed(1)))
    found = estimate(over(sample(SLEEP_B), sample([0.1, 0.2, -0.3] * 4, group=1)))
    assert (found.value, found.obstacle) == (
        None,
        "The denominator is zero. Compare by `difference`.",
    )


def test_a_denominator_that_cannot_be_negative_leaves_one_end():
    rare = sample([0] * 16 + [1, 1, 2, 9], bounds=(0, 50))
    low, high = interval(over(sample(30 + WAVE[:20], bounds=(0, 50)), rare))
    assert 2 < low < 30 and high == np.inf


@pytest.mark.parametrize("method", ["default", "t", "exact"])
def test_an_undefined_fit_within_a_unit_is_not_dropped(method):
    units = np.repeat(np.arange(12), 3)
    values = np.where(units == 4, 0.1, WAVE[:36])
    fits = Sample(values, units, "pearson", np.tile([1.0, 2, 3], 12), within=True)
    assert "1 of 12 units" in obstacle(fits, method=method)


def test_ranks_are_not_made_of_rounding():
    noise = sample([0.1 + 0.2, 0.3] * 5, "spearman", covariate=SLEEP_A)
    assert "undefined" in obstacle(noise)


def test_a_perfect_rank_correlation_is_high_but_not_certain():
    low, high = interval(sample(np.exp(SLEEP_A), "spearman", covariate=SLEEP_A))
    assert 0.8 < low < 0.99 and high == 1


@pytest.mark.parametrize(
    ("estimand", "value"),
    [
        (sample([0.1, 0.2], "sum"), 0.3),
        (sample([0.1, 0.2, 0.3]), 0.2),
        (sample([np.float32(0.1)]), 0.1),
        (minus(sample([0.1 + 0.2]), Printed(0.3)), 0),
        (over(sample([0.1 + 0.2]), sample([0.1])), 3),
        (sample([0, 0, 1]), 1 / 3),
        (sample([1 + 1e-11]), 1 + 1e-11),
        (Sample(np.array([1.0, 2, 4]), np.array([0, 0, 1]), "sum"), 7),
    ],
)
def test_exact_values_carry_no_dust(estimand, value):
    assert interval(estimand, method="exact") == (value, value)
