"""What each corpus metric counts, and its formula: scikit-learn's F1, sacreBLEU's BLEU and chrF."""

import math

import numpy as np

from harness.stats.corpus import Counts, dense
from harness.stats.estimands import Codes, Floats

CHRF_BETA = 2


def rate(amounts: Floats, per: Floats, limits: tuple[float, float]) -> Counts:
    bounded = math.isfinite(limits[1] - limits[0])
    extremes = np.column_stack([limits, (1, 1)]) * per.max() if bounded else None
    return Counts(*dense(np.column_stack([amounts, per])), _quotient, limits, extremes)


def perplexity(nll: Floats, per: Floats) -> Counts:
    return Counts(*dense(np.column_stack([nll, per])), _quotient, (1, np.inf), exponentiated=True)


def _quotient(sums: Floats) -> Floats:
    return sums[..., 0] / sums[..., 1]


def f1(predicted: Floats, actual: Floats) -> Counts:
    """Both are 1 for the positive class and 0 for any other."""
    amounts = np.column_stack([2 * predicted * actual, predicted + actual])
    return Counts(*dense(amounts), _quotient, (0, 1), np.array([[0.0, 1], [2, 2]]), discrete=True)


def macro_f1(predicted: Codes, actual: Codes) -> Counts:
    """The sums are twice each class's hits, then how often each is predicted or actual."""
    classes, codes = np.unique(np.concatenate([predicted, actual]), return_inverse=True)
    size, (predicted, actual) = len(classes), codes.reshape(2, -1)
    doubled = 2.0 * (predicted == actual)
    hits, mentions = np.bincount(actual, doubled, size), np.bincount(codes)
    # The worst row confuses the two classes that an error costs most. The best is a hit.
    extremes = np.zeros((2, 2 * size))
    extremes[0, size + np.argsort(hits / (mentions + 1) - hits / mentions)[:2]] = 1
    gaining = np.argmax((hits + 2) / (mentions + 2) - hits / mentions)
    extremes[1, [gaining, size + gaining]] = 2
    amounts = np.column_stack([doubled, np.ones((len(actual), 2))])
    places = np.column_stack([actual, size + actual, size + predicted])
    return Counts(amounts, places, _mean_f1, (0, 1), extremes, discrete=True)


def _mean_f1(sums: Floats) -> Floats:
    hits, mentions = np.split(sums, 2, axis=-1)
    return (hits / np.where(mentions > 0, mentions, 1)).sum(-1) / (mentions > 0).sum(-1)


def bleu(counts: Floats) -> Counts:
    """A row holds the output's and the reference's length, four matches and four totals."""
    extremes = np.tile(counts.max(0), (2, 1))
    extremes[:, 2:6] = np.outer([0, 1], extremes[0, 6:])
    return Counts(*dense(counts), _bleu, (0, 100), extremes)


def _bleu(sums: Floats) -> Floats:
    length, reference, matches, grams = sums[..., 0], sums[..., 1], sums[..., 2:6], sums[..., 6:]
    # Each order without a match counts half as much of one as the last such order.
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=-1))
    score = 100 * np.exp(np.minimum(1 - reference / length, 0) + np.log(smoothed / grams).mean(-1))
    return np.where(matches.any(-1) & grams.all(-1), score, 0)


def chrf(counts: Floats) -> Counts:
    """A row holds, for each order, the n-grams of the output, of the reference and of both."""
    extremes = np.tile(counts.reshape(len(counts), -1, 3).max((0, 2)).repeat(3), (2, 1))
    extremes[0, 2::3] = 0
    return Counts(*dense(counts), _chrf, (0, 100), extremes)


def _chrf(sums: Floats) -> Floats:
    output, reference, matches = sums[..., 0::3], sums[..., 1::3], sums[..., 2::3]
    used = (output > 0) & (reference > 0)
    precision, recall = (
        np.where(used, matches / grams, 0).sum(-1) / used.sum(-1) for grams in (output, reference)
    )
    score = 100 * (1 + CHRF_BETA**2) * precision * recall / (CHRF_BETA**2 * precision + recall)
    return np.where(matches.any(-1), score, 0)
