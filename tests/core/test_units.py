"""Units, pairing, pooling and missing values."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from harness import InputError
from tests.project import SLEEP_A, SLEEP_B, arms, claim

A_MINUS_B = {"difference": {"model": ["A", "B"]}, "method": "t"}
PAIRED = pytest.approx((-2.4598858, -0.7001142))
WELCH = pytest.approx((-3.3654832, 0.2054832))


def test_rows_of_one_unit_count_once(project):
    rows = [{"seed": seed, "score": score + 0.5} for seed, score in enumerate([0, 0, 1, 1])] * 5
    check = project.check(rows, method="t")
    assert (check.units, check.rows) == (4, 20)
    assert check.interval[1] - check.estimate == pytest.approx(
        stats.t.ppf(0.975, 3) * 0.288675, rel=1e-5
    )
    assert (
        project.check([{"seed": 1, "score": n} for n in range(1, 50)], method="t").verdict
        == "inconclusive"
    )


def test_units_weigh_equally(project):
    rows = arms(A=[0.5, 0.5, 3.5]) + [{"model": "A", "seed": 2, "score": 3.5}] * 30
    assert project.check(rows, method="t").estimate == pytest.approx(1.5)


@pytest.mark.parametrize("seed", range(3))
def test_pairing_and_intervals_ignore_row_order(project, seed):
    rows = pd.DataFrame(arms(A=SLEEP_A, B=SLEEP_B))
    shuffled = rows.sample(frac=1, random_state=seed)
    assert project.check(shuffled, **A_MINUS_B).interval == PAIRED
    default = {"difference": A_MINUS_B["difference"]}
    assert project.check(shuffled, **default).interval == project.check(rows, **default).interval


def test_eight_more_right_answers_show_when_paired(project):
    rows = arms(A=[1] * 58 + [0] * 42, B=[1] * 50 + [0] * 50)
    gap = {"difference": A_MINUS_B["difference"]}
    assert project.check(rows, **gap).verdict == "pass"
    assert project.check(rows, **gap, paired=False).verdict == "inconclusive"


def test_sides_with_no_unit_in_common_are_independent(project):
    rows = arms(A=SLEEP_A, B=SLEEP_B)
    assert project.check(rows, **A_MINUS_B, unit=["model", "seed"]).interval == WELCH
    with pytest.raises(InputError, match="cannot be paired"):
        project.check(rows, **A_MINUS_B, unit=["model", "seed"], paired=True)


def test_a_partial_overlap_names_the_unmatched_units(project):
    rows = arms(A=[*SLEEP_A, 1, 2], B=SLEEP_B)
    with pytest.raises(InputError, match=r"Unmatched seed: 10, 11\."):
        project.check(rows, **A_MINUS_B)
    assert project.check(rows, **A_MINUS_B, where={"seed": {"to": 9}}).interval == PAIRED
    assert project.check(rows, **A_MINUS_B, paired=False).units == 10


def test_units_pair_across_tables_and_file_formats(project):
    pd.DataFrame({"seed": range(10), "x": SLEEP_A}).to_parquet(project.folder / "a.parquet")
    backwards = pd.DataFrame({"seed": np.arange(10.0), "y": SLEEP_B})[::-1]
    backwards.to_csv(project.folder / "b.csv", index=False)
    sides = [{"experiment": "a", "measure": "x"}, {"experiment": "b", "measure": "y"}]
    check = {"unit": "seed", "difference": sides, "method": "t", "expect": {"below": 0}}
    project.write({"a": {"table": "a.parquet"}, "b": {"table": "b.csv"}}, claim(check))
    assert project.claim().checks[0].interval == PAIRED


def test_a_forgotten_condition_is_an_error(project):
    rows = arms(A=SLEEP_A, B=SLEEP_B)
    with pytest.raises(InputError, match=r"'model' varies within a seed \(A, B\)"):
        project.check(rows)
    mean = pytest.approx(np.mean(SLEEP_A + SLEEP_B))
    assert project.check(rows, pool="model").estimate == mean
    assert project.check(rows, where={"model": ["A", "B"]}).estimate == mean


def test_true_and_false_are_a_condition_too(project):
    rows = [
        {"seed": row["seed"], "bias": row["model"] == "A", "score": row["score"]}
        for row in arms(A=SLEEP_A, B=SLEEP_B)
    ]
    with pytest.raises(InputError, match="'bias' varies"):
        project.check(rows)
    assert project.check(rows, difference={"bias": [True, False]}, method="t").interval == PAIRED


@pytest.mark.parametrize("hole", [math.nan, math.inf, -math.inf])
def test_missing_values_block_a_verdict_until_a_policy_is_declared(project, hole):
    scores = np.linspace(1, 2, 90).tolist()
    rows = arms(A=scores + [hole] * 10)
    blocked = project.check(rows)
    assert (blocked.verdict, blocked.missing, blocked.rows) == ("inconclusive", 10, 100)
    dropped = project.check(rows, missing="drop")
    assert (dropped.verdict, dropped.missing, dropped.units) == ("pass", 10, 90)
    filled = project.check(rows, missing=0)
    assert (filled.missing, filled.units, filled.estimate) == (10, 100, pytest.approx(1.35))


def test_dropping_a_unit_drops_its_partner(project):
    rows = arms(A=[*SLEEP_A, math.nan], B=[*SLEEP_B, 99])
    assert project.check(rows, **A_MINUS_B, missing="drop").interval == PAIRED


def test_values_outside_declared_bounds_are_refused(project):
    with pytest.raises(InputError, match=r"outside its bounds of 0 to 1"):
        project.check(arms(A=[0.5, 95.2]), bounds=[0, 1])


def test_within_and_across_fits_can_disagree(project):
    wobble = np.random.default_rng(0).normal(0, 0.05, (12, 3))
    rows = [
        {"seed": unit, "x": 10 * unit + step, "score": 20 * unit - step + wobble[unit, step]}
        for unit in range(12)
        for step in range(3)
    ]
    assert project.check(rows, slope="x").estimate == pytest.approx(-1, abs=0.05)
    assert project.check(rows, slope="x", fit="across").estimate == pytest.approx(2, abs=0.05)
    with pytest.raises(InputError, match="fit: within"):
        project.check([*rows, {"seed": 99, "x": 0, "score": 0}], slope="x")


def test_logged_columns_give_a_scaling_exponent(project):
    size = np.geomspace(10, 1e6, 12)
    score = 3 * size**-0.3 * np.random.default_rng(0).lognormal(0, 0.05, 12)
    rows = {"seed": range(12), "size": size, "score": score}
    check = project.check(rows, slope="size", log=["size", "score"], method="t")
    line = stats.linregress(np.log(size), np.log(score))
    reach = stats.t.ppf(0.975, 10) * line.stderr
    assert check.interval == pytest.approx((line.slope - reach, line.slope + reach))


def test_a_difference_of_differences_is_paired_throughout(project):
    scores = np.random.default_rng(1).normal(size=(4, 12)) + np.arange(12)
    rows = arms(**dict(zip("ABCD", scores, strict=True)))
    sides = [{"difference": {"model": list(pair)}} for pair in ("AB", "CD")]
    expected = stats.ttest_rel(scores[0] - scores[1], scores[2] - scores[3]).confidence_interval()
    assert project.check(rows, difference=sides, method="t").interval == pytest.approx(expected)


def test_all_pairs_of_languages_count_as_languages(project):
    generator = np.random.default_rng(2)
    own = generator.normal(size=20)
    rows = [
        {"first": f"l{i}", "second": f"l{j}", "score": own[i] + own[j] + generator.normal(0, 0.1)}
        for i in range(20)
        for j in range(i)
    ]
    honest = project.check(rows, unit={"pair": ["first", "second"]})
    naive = project.check(rows, unit=["first", "second"])
    assert (honest.units, naive.units) == (20, 190)
    assert np.diff(honest.interval) > 3 * np.diff(naive.interval)


def test_plots_hold_the_means_and_bands_of_units(project):
    plot = {"kind": "curve", "title": "T", "x": "model", "y": "score", "unit": "seed"}
    check = {"measure": "score", "unit": "seed", **A_MINUS_B, "expect": {"below": 0}}
    result = project.table(arms(A=SLEEP_A, B=SLEEP_B), claim(check, plots=[plot])).claim()
    (series,) = result.figures[0].series
    assert (series.x, series.y) == (["A", "B"], pytest.approx([0.75, 2.33]))
    assert series.bands[0] == pytest.approx(stats.ttest_1samp(SLEEP_A, 0).confidence_interval())
    assert result.checks[0].points[0].values == pytest.approx(sorted(np.subtract(SLEEP_A, SLEEP_B)))


@pytest.mark.parametrize("more", [{}, {"each": "layer"}])
def test_a_listed_level_without_rows_does_not_vanish(project, more):
    rows = [{**row, "layer": 1} for row in arms(A=SLEEP_A, B=SLEEP_B)]
    rows += [{**row, "layer": 2} for row in arms(A=SLEEP_A)]
    with pytest.raises(InputError, match="with model B has layer 2"):
        project.check(rows, where={"model": "B", "layer": [1, 2]}, **more)


def test_a_number_spelt_two_ways_loses_no_rows_unnoticed(project):
    rows = [{"seed": n, "rate": "0.1" if n < 10 else "0.10", "score": n} for n in range(20)]
    with pytest.raises(InputError, match=r"also holds '0\.10'"):
        project.check(rows, where={"rate": "0.1"})
    assert project.check(rows, where={"rate": ["0.1", "0.10"]}).units == 20
    assert project.check(rows, where={"rate": {"in": "0.1", "not": "0.10"}}).units == 10


@pytest.mark.parametrize(("kind", "diverged"), [(float, 1e16), (np.float32, 2e8)])
def test_one_diverged_run_leaves_the_median_where_it_is(project, kind, diverged):
    scores = [float(kind(score)) for score in (*np.linspace(29.01, 31.02, 19), diverged)]
    check = project.check(arms(a=scores), statistic="median", expect={"below": 20})
    assert (check.verdict, check.estimate) == ("fail", pytest.approx(np.median(scores)))


def test_paired_is_required_of_the_comparison_that_says_it(project):
    rows = [
        {
            "model": model,
            "kind": kind,
            "seed": f"{model}{seed}",
            "score": seed * (kind == "x") + 1.5,
        }
        for model in "AB"
        for kind in "xy"
        for seed in range(12)
    ]
    inner = [{"where": {"kind": kind}, "difference": {"model": ["A", "B"]}} for kind in "xy"]
    assert project.check(rows, difference=inner, paired=True).estimate == 0
    with pytest.raises(InputError, match="share no unit"):
        project.check(rows, difference=[side | {"paired": True} for side in inner])


def test_a_median_of_rounding_dust_is_zero(project):
    check = project.check(arms(a=[0.1 + 0.2 - 0.3] * 27 + [-0.1, 0.2, 0.3]), statistic="median")
    assert (check.verdict, check.estimate) == ("fail", 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"statistic": "sum"}, "A sum has no interval"),
        ({"printed": {"value": 1, "sd": 1, "n": 1}}, "`n`.* 2"),
    ],
)
def test_what_can_have_no_interval_is_refused(project, change, message):
    with pytest.raises(InputError, match=message):
        project.check(arms(a=SLEEP_A), **change)
