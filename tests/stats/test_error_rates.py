"""Error rates of the intervals alone. With the truth on the boundary, a miss is a wrong verdict."""

import numpy as np
import pytest
from scipy import stats

from harness.stats.estimands import Sample
from tests.stats.build import collapsing, hits, interval, minus, pairs, sample

DRAWS = 400
CELLS = pairs(10)
SCENES = {
    "skewed mean": (lambda rng: sample(rng.exponential(size=10)), 1, 0.05),
    "lognormal mean": (lambda rng: sample(rng.lognormal(size=10)), np.exp(0.5), 0.08),
    "collapsing mean": (lambda rng: sample(collapsing(rng, 10), bounds=(0, 100)), 82.9, 0.05),
    "skewed sd": (lambda rng: sample(rng.exponential(size=20), "sd"), 1, 0.05),
    "skewed pairs": (lambda rng: Sample(rng.lognormal(size=10)[CELLS].sum(1), CELLS), 3.2974, 0.08),
}


def worse_side(draw, truth, method):
    rng = np.random.default_rng(0)
    samples = [draw(rng) for _ in range(DRAWS)]
    design = "pair" if samples[0].units.ndim == 2 else "simple"
    low, high = np.transpose([interval(s, method=method, design=design) for s in samples])
    return max((low > truth).mean(), (high < truth).mean())


@pytest.mark.parametrize("scene", SCENES)
def test_the_default_keeps_the_promise_where_the_textbook_breaks_it(scene):
    draw, truth, limit = SCENES[scene]
    assert worse_side(draw, truth, "default") <= limit < worse_side(draw, truth, "t")


@pytest.mark.parametrize("alpha", [0.05, 1e-4])
@pytest.mark.parametrize("size", [10, 50])
def test_one_proportion_keeps_the_promise_at_every_truth(size, alpha):
    counts = np.arange(size + 1)
    low, high = np.transpose([interval(hits(count, size), alpha) for count in counts])
    # The error peaks just outside an end.
    truths = np.concatenate([low[1:] - 1e-12, high[:-1] + 1e-12])[:, None]
    chances = stats.binom.pmf(counts, size, truths)
    assert max((chances * miss).sum(1).max() for miss in (low > truths, high < truths)) < alpha


def test_two_proportions_keep_the_promise_on_a_grid_of_truths():
    counts, truths = np.arange(11), np.linspace(0.01, 0.99, 50)
    ends = [[interval(minus(hits(a, 10), hits(b, 10, group=1))) for b in counts] for a in counts]
    missed = np.array(ends)[..., 0] > np.subtract.outer(truths, truths)[..., None, None]
    chances = stats.binom.pmf(counts, 10, truths[:, None])
    assert np.einsum("pa,qb,pqab->pq", chances, chances, missed).max() < 0.05


def test_the_default_has_nearly_the_power_of_t_on_normal_data():
    samples = [sample(row) for row in np.random.default_rng(0).normal(0.8, 1, (DRAWS, 20))]
    default, t = (
        np.mean([interval(s, method=m)[0] > 0 for s in samples]) for m in ("default", "t")
    )
    assert default > 0.9 * t > 0.75


@pytest.mark.parametrize("size", [10, 20])
def test_the_level_for_ten_checks_holds_on_lognormal_data(size):
    values = np.random.default_rng(0).lognormal(size=(10_000, size))
    # The default is never narrower than t, so only the samples that t misses need judging.
    missed = stats.ttest_1samp(values, 0, axis=1).confidence_interval(0.995).high < np.exp(0.5)
    wrong = sum(interval(sample(row), 0.005)[1] < np.exp(0.5) for row in values[missed])
    assert wrong / len(values) < 0.08 / 10 < missed.mean()


def test_a_slope_holds_when_far_points_are_the_noisiest():
    def draw(rng):
        x, noise = (rng.lognormal(size=(2, 200)) - np.exp(0.5)) / 2.1612
        return sample(x + noise * (0.3 + abs(x)), "slope", covariate=x)

    assert worse_side(draw, 1, "default") <= 0.08 < worse_side(draw, 1, "t")
