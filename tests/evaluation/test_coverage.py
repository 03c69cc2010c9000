"""How often the default interval of a corpus metric misses the value of a large population."""

import numpy as np
import pytest
from scipy import stats

from harness.stats import metrics
from harness.stats.estimands import Contrast, Sample
from harness.stats.intervals import estimate

DRAWS = 100
# More misses on one side than this would show a rate above 5%.
MOST_MISSES = stats.binom.ppf(0.95, DRAWS, 0.05)


def f1(rng, size):
    actual, luck = rng.random(size) < 0.2, rng.random(size)
    return [metrics.f1(1.0 * (actual ^ (luck < slips)), 1.0 * actual) for slips in (0.05, 0.1)]


def macro_f1(rng, size):
    actual, *guesses = rng.choice(3, (3, size), p=[0.7, 0.2, 0.1])
    return [metrics.macro_f1(np.where(rng.random(size) < 0.7, actual, g), actual) for g in guesses]


def perplexity(rng, size):
    tokens = np.ceil(rng.lognormal(4, 0.7, size))
    nll = tokens * 3 * rng.lognormal(0, 0.2, size)
    return [metrics.perplexity(n, tokens) for n in (nll, nll * rng.lognormal(0.05, 0.05, size))]


def bleu(rng, size):
    reference, ease = 5 + rng.poisson(rng.gamma(3, 6, size)), rng.beta(5, 3, (size, 1))
    found = []
    for skill in (1, 0.9):
        length = reference + rng.integers(-2, 3, size)
        grams = length[:, None] - np.arange(4)
        matches = rng.binomial(grams, (skill * ease) ** np.arange(1, 5))
        found.append(metrics.bleu(1.0 * np.column_stack([length, reference, matches, grams])))
    return found


def sample(counts, first_unit=0):
    size = len(counts.amounts)
    return Sample(np.zeros(size), first_unit + np.arange(size), counts=counts)


@pytest.mark.parametrize(("draw", "size"), [(f1, 60), (macro_f1, 60), (perplexity, 20), (bleu, 20)])
def test_alone_paired_and_independent(draw, size):
    rng = np.random.default_rng(0)
    a, b = (counts.value for counts in draw(rng, 100_000))
    truths, found = np.array([a, a - b, a - b, a / b]), []
    for number in range(DRAWS):
        first, second = map(sample, draw(rng, size))
        apart = sample(draw(rng, size)[1], first_unit=size)
        estimands = [
            first,
            Contrast("difference", first, second),
            Contrast("difference", first, apart),
            Contrast("ratio", first, apart if number % 2 else second),
        ]
        found.append([(e.value, *e.intervals[0.05]) for e in map(estimate, estimands)])
    value, low, high = np.moveaxis(found, 2, 0)
    assert max((low > truths).sum(0).max(), (high < truths).sum(0).max()) <= MOST_MISSES
    # The intervals are of use: a third of their reach would often miss.
    narrow = (low + 2 * value > 3 * truths) | (high + 2 * value < 3 * truths)
    assert narrow.sum(0).min() > MOST_MISSES
