from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group

from harness.jobs import ExperimentError
from harness.measure.similarity.svcca import all_pairs, canonical_correlations, subspace
from tests.plain import svcca as plain


def space(rows, **settings):
    return subspace(torch.tensor(rows, dtype=torch.float32), **settings)


def scores(first, second, **settings):
    (found,) = all_pairs([space(first, **settings), space(second, **settings)])
    return found


def related(seed, widths, rows=200):
    random = np.random.default_rng(seed)
    shared = random.standard_normal((rows, max(widths)))
    return [
        (shared[:, :width] + random.standard_normal((rows, width))) * 0.85 ** np.arange(width) + 3
        for width in widths
    ]


def test_the_formula_fixture_gives_the_reference_codes_correlations():
    t = np.arange(1, 201)[:, None]
    i, j = np.arange(1, 6), np.arange(1, 5)
    x = np.sin(0.1 * i * t) + 0.5 * np.cos(0.037 * i**2 * t)
    y = np.sin(0.1 * j * t + 0.3 * j) + 0.25 * j * np.cos(0.23 * j * t)
    cosines = space(x, variance=1).basis @ space(y, variance=1).basis.T
    assert canonical_correlations(cosines).tolist() == pytest.approx(
        [0.359479, 0.455508, 0.660597, 0.833588], abs=2e-6
    )
    assert scores(x, y, variance=1)[0] == pytest.approx(0.5772934330, abs=1e-6)


def test_noise_scores_as_in_the_reference_tutorial():
    noise = np.random.default_rng(0).standard_normal((2000, 150))
    assert scores(noise[:, :100], noise[:, 100:], variance=1)[0] == pytest.approx(0.2074, abs=0.006)


def test_all_pairs_equal_the_textbook_pair_by_pair():
    views = related(0, [30, 8, 20, 250])
    found = [svcca for svcca, _ in all_pairs([space(view) for view in views])]
    assert found == pytest.approx([plain.svcca(*pair) for pair in combinations(views, 2)], abs=1e-5)
    assert [space(view).kept for view in views] == [plain.svd_step(v).shape[1] for v in views]


@pytest.mark.parametrize(("variance", "tolerance"), [(1, 1e-6), (0.99, 2e-3)])
def test_cka_equals_its_kernel_form(variance, tolerance):
    views = related(1, [30, 20])
    expected = plain.linear_cka(*views)
    assert scores(*views, variance=variance)[1] == pytest.approx(expected, abs=tolerance)


@given(seed=st.integers(0, 1000), power=st.integers(-8, 8))
def test_rotation_scale_and_offset_change_nothing(seed, power):
    first, second = related(seed, [10, 12])
    moved = (first @ ortho_group.rvs(10, random_state=seed) + 5) * 10.0**power
    assert scores(moved, second) == pytest.approx(scores(first, second), abs=1e-4)


def test_an_invertible_map_scores_one_by_svcca_but_not_by_cka():
    (rows,) = related(2, [10])
    mixing = np.random.default_rng(0).standard_normal((10, 10))
    svcca, cka = scores(rows, rows @ mixing, variance=1)
    assert svcca == pytest.approx(1, abs=1e-5)
    assert cka < 0.95


def test_shuffling_scores_the_rows_out_of_order():
    first, second = related(3, [10, 10])
    order = np.random.default_rng(0).permutation(len(first))
    ((floor, _),) = all_pairs([space(first), space(second)], shuffle=order)
    assert floor == pytest.approx(plain.svcca(first[order], second), abs=1e-5)


def test_repeated_columns_add_no_directions():
    (rows,) = related(4, [5])
    assert space(np.hstack([rows, 3 * rows]), variance=1).kept == 5


def test_too_few_rows_are_refused_unless_directions_are_limited():
    noise = np.random.default_rng(0).standard_normal((64, 32))
    with pytest.raises(ExperimentError, match=r"64 rows are too few.*`max_directions` to 21"):
        space(noise)
    assert space(noise, limit=21).kept == 21


@pytest.mark.parametrize(("value", "message"), [(0.1, "same states"), (np.nan, "not finite")])
def test_constant_or_broken_states_are_refused(value, message):
    with pytest.raises(ExperimentError, match=message):
        space(np.full((50, 4), value))
