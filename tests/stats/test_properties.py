"""What holds for every estimand."""

import subprocess
import sys
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from pytest import approx

from harness.stats.estimands import Contrast, Sample, Statistic
from harness.stats.intervals import estimate
from harness.stats.units import renumbered
from tests.stats.build import UNBOUNDED, collapsing, grid, interval, minus, over, pairs, sample

ALPHAS = [0.2, 0.05, 0.011, 0.009, 1e-5]
DRAWS = [
    lambda rng, size: (rng.normal(5, 1, size), UNBOUNDED),
    lambda rng, size: (rng.lognormal(size=size), (0, np.inf)),
    lambda rng, size: (collapsing(rng, size), (0, 100)),
    lambda rng, size: (1.0 * (rng.random(size) < rng.random()), UNBOUNDED),
    lambda rng, size: (1.0 * rng.poisson(0.2, size), (0, 10)),
    lambda rng, size: (np.full(size, 0.1), (-1, 1)),
    lambda rng, size: (rng.normal(3, 1, size) * 10.0 ** rng.choice([-200, 200]), UNBOUNDED),
]
STATISTICS = [*get_args(Statistic), *["mean"] * 6]


def random_case(seed):
    rng = np.random.default_rng(seed)
    design = rng.choice(["simple", "simple", "simple", "pair", "crossed"])
    size = rng.choice([1, 2, 3, 10, 10, 11, 14, 25])
    cells = {"simple": np.arange(size), "pair": pairs(size + 1), "crossed": grid(size, 10)}[design]
    statistic, draw = rng.choice(STATISTICS), DRAWS[rng.integers(len(DRAWS))]
    repeats = rng.choice([1, 4])
    within = repeats > 1 and rng.random() < 0.5

    def tree(depth):
        if depth:
            return rng.choice([minus, over])(tree(depth - 1), tree(rng.integers(depth)))
        units = np.repeat(cells, repeats, axis=0) + 100 * (rng.random() < 0.3)
        values, bounds = draw(rng, len(units))
        return Sample(values, units, statistic, rng.normal(size=len(units)), within, bounds=bounds)

    options = {"design": design, "method": rng.choice(["default", "default", "default", "t"])}
    return tree(rng.choice([0, 1, 1, 2])), options


def shuffled(estimand, rng, names):
    if isinstance(estimand, Contrast):
        sides = (shuffled(side, rng, names) for side in (estimand.first, estimand.second))
        return Contrast(estimand.operation, *sides)
    order = rng.permutation(len(estimand.values))
    values, units, covariate = estimand.values, names[estimand.units], estimand.covariate
    return replace(estimand, values=values[order], units=units[order], covariate=covariate[order])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(200))
def test_intervals_nest_around_the_value_whatever_the_order_names_and_other_alphas(seed):
    estimand, options = random_case(seed)
    found = estimate(estimand, alphas=ALPHAS, **options)
    if found.obstacle:
        assert set(found.intervals.values()) == {UNBOUNDED}
    else:
        lows, highs = zip(*found.intervals.values(), strict=True)
        ends = np.array([*lows[::-1], found.value, *highs])
        assert (ends[:-1] <= ends[1:]).all()
    rng = np.random.default_rng(seed)
    again = estimate(shuffled(estimand, rng, rng.permutation(200) - 50), **options)
    assert (again.value, again.intervals[0.05]) == (found.value, found.intervals[0.05])


@pytest.mark.parametrize("group", [0, 1])
def test_swapping_the_sides_mirrors_the_interval(group):
    a, b = np.random.default_rng(0).lognormal(size=(2, 150))
    first, second = sample(a), sample(b, group=group)
    low, high = interval(minus(first, second))
    assert interval(minus(second, first)) == approx((-high, -low))
    low, high = interval(over(first, second))
    assert interval(over(second, first)) == approx((1 / high, 1 / low), rel=1e-5)


@pytest.mark.parametrize(("scale", "shift"), [(1e-200, 0), (1e200, 0), (1, 1e9)])
def test_a_change_of_scale_or_origin_carries_over(scale, shift):
    values = np.random.default_rng(0).exponential(size=15)
    moved = (np.array(interval(sample(values * scale + shift))) - shift) / scale
    assert moved == approx(interval(sample(values)), rel=1e-4)


def test_importing_stays_light():
    code = "import sys, harness.stats.intervals; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    heavy = {"scipy.stats", "scipy.optimize", "statsmodels", "pandas", "torch"}
    assert heavy.isdisjoint(loaded.stdout.split())


@pytest.mark.parametrize("span", [(0, 9), (5, 150), (0, 10**9), (-3, 3)])
def test_renumbering_equals_sorting(span):
    codes = np.random.default_rng(0).integers(*span, 50)
    for ours, theirs in zip(renumbered(codes), np.unique(codes, return_inverse=True), strict=True):
        np.testing.assert_array_equal(ours, theirs)
