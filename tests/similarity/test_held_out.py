import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, ortho_group

from harness.jobs import ExperimentError
from harness.measure.similarity.jobs import Scoring
from harness.measure.similarity.layout import HELD_OUT, Layout, TokenDraw
from harness.measure.similarity.scores import held_out_scores, score_pairs, whiten_fits
from harness.stats.estimands import Sample
from harness.stats.intervals import estimate


def scoring(directions, fits=1):
    return Scoring(
        variance=0.99, max_directions=directions, directions=directions, fits=fits, seed=0
    )


def layout_of(articles, size, fits=1):
    return Layout.of([str(row // size) for row in range(articles * size)], fits=fits)


def two_views(random, articles, size, width=8, noise=0.7):
    """Sentences of an article share a topic and a noise level, so they are not independent."""
    topics = random.standard_normal((articles, 1, width))
    meaning = topics + random.standard_normal((articles, size, width))
    level = noise * random.lognormal(0, 0.4, (articles, 1, 1))
    views = (meaning + level * random.standard_normal((2, *meaning.shape))) * 0.9 ** np.arange(
        width
    )
    return list(torch.tensor(views.reshape(2, -1, width)))


def held_out(views, layout, settings):
    return held_out_scores(*(whiten_fits(view, layout, settings) for view in views), layout)


def interval(scores):
    fit, article = np.indices(scores.shape).reshape(2, -1)
    crossed = len(scores) > 1
    sample = Sample(
        scores.ravel(), np.column_stack([fit, article]) if crossed else article, bounds=(-1, 1)
    )
    return estimate(sample, design="crossed" if crossed else "simple").intervals[0.05]


def keeps_its_promise(truth, samples):
    """Neither side plausibly misses more than 5% of the time, and not by being wide."""
    low, high = np.array([interval(sample) for sample in samples]).T
    assert np.median(high - low) < 8 * np.std([sample.mean() for sample in samples])
    misses = int(max(np.sum(truth < low), np.sum(truth > high)))
    return binomtest(misses, len(samples), 0.05, alternative="greater").pvalue > 0.05


def test_it_tends_to_the_canonical_correlation():
    random = np.random.default_rng(0)
    first, noise = random.standard_normal((2, 9000, 24))
    views = [torch.tensor(first), torch.tensor(0.6 * first + 0.8 * noise)]
    assert held_out(views, layout_of(900, 10), scoring(24)).mean() == pytest.approx(0.6, abs=0.015)


def test_noise_scores_zero_where_the_in_sample_score_is_at_its_high_floor():
    views = list(torch.tensor(np.random.default_rng(0).standard_normal((2, 300, 60))))
    (score,) = score_pairs(views, layout_of(60, 5), scoring(60))
    assert score.held_out.mean() == pytest.approx(0, abs=0.04)
    assert score.in_sample["svcca"] > 0.35
    assert score.in_sample["floor"] == pytest.approx(score.in_sample["svcca"], abs=0.02)


def test_a_rotated_and_scaled_copy_scores_exactly_one():
    view, _ = two_views(np.random.default_rng(0), 30, 4)
    copy = 7 * view @ torch.tensor(ortho_group.rvs(8, random_state=0)) + 2
    assert (held_out([view, copy], layout_of(30, 4), scoring(5)) == 1).all()


def test_held_out_articles_do_not_affect_each_other():
    views, layout = two_views(np.random.default_rng(0), 30, 4), layout_of(30, 4)
    before = held_out(views, layout, scoring(5))
    views[0][:4] *= -9
    after = held_out(views, layout, scoring(5))
    assert after[0, 0] != before[0, 0]
    assert (after[0, 1:] == before[0, 1:]).all()


def test_an_interval_over_articles_covers_the_score_of_the_fitted_directions():
    scores = held_out(
        two_views(np.random.default_rng(1), 18_000, 5), layout_of(18_000, 5, 300), scoring(4)
    )[0]
    assert keeps_its_promise(scores.mean(), scores.reshape(200, 1, 30))


def test_crossing_ten_fits_with_articles_covers_the_score_of_any_fit():
    random, layout = np.random.default_rng(2), layout_of(60, 4, fits=10)
    # Nearly equal views, where the luck of the fit matters more than that of the articles.
    runs = [
        held_out(two_views(random, 60, 4, noise=0.2), layout, scoring(4, 10)) for _ in range(120)
    ]
    truth = np.mean(runs)
    assert keeps_its_promise(truth, runs)
    assert not keeps_its_promise(truth, [run[:1] for run in runs])


def test_a_fit_with_too_few_rows_is_refused():
    views = two_views(np.random.default_rng(0), 30, 4)
    with pytest.raises(ExperimentError, match=r"8 rows are too few.*`directions` to 2"):
        held_out(views, layout_of(30, 4, fits=10), scoring(4, 10))


@given(sizes=st.lists(st.integers(1, 9), min_size=3, max_size=30), fits=st.integers(1, 4))
def test_each_article_is_held_out_or_in_one_fit_and_fits_are_balanced(sizes, fits):
    layout = Layout.of(np.repeat(np.arange(len(sizes)), sizes).astype(str), fits=fits)
    parts = [layout.rows_in(fold) for fold in (HELD_OUT, *range(fits))]
    assert sorted(np.concatenate(parts)) == list(range(sum(sizes)))
    assert sum(len(set(layout.articles[part])) for part in parts) == len(sizes)
    assert np.ptp([len(part) for part in parts[1:]]) <= max(sizes)


@given(lengths=st.lists(st.integers(1, 6), min_size=12, max_size=12), seed=st.integers(0, 99))
def test_token_draws_match_each_articles_count_of_sentences(lengths, seed):
    layout = layout_of(4, 3)
    draw = TokenDraw(layout, lengths, seed)
    assert draw.sentences[draw()[0]].tolist() == list(range(12))

    eligible = np.random.default_rng(seed).random(sum(lengths)) < 0.5
    tokens, drawn = draw(eligible)
    available = np.bincount(layout.articles[draw.sentences[eligible]], minlength=4)
    assert eligible[tokens].all()
    assert len(set(tokens)) == len(tokens)
    assert set(draw.sentences[tokens]) == set(draw.sentences[eligible])
    assert np.bincount(drawn.articles, minlength=4).tolist() == np.minimum(available, 3).tolist()
