"""The verdict rule, through claim files and tables."""

import json
import math

import numpy as np
import pytest
from scipy import stats

import harness
from tests.project import SLEEP_A, SLEEP_B, arms, claim

SLEEP = arms(A=SLEEP_A, B=SLEEP_B)
GAP = {"measure": "score", "unit": "seed", "difference": {"model": ["A", "B"]}, "method": "t"}


def with_t(t, n=20):
    """Scores whose t statistic against zero is exactly `t`."""
    scores = stats.norm.ppf((np.arange(n) + 0.5) / n)
    return scores / scores.std(ddof=1) + t / math.sqrt(n)


@pytest.mark.parametrize(
    ("expect", "verdict", "code"),
    [
        ({"below": -0.7}, "pass", 0),
        ({"below": -0.71}, "inconclusive", 1),
        ({"above": -0.7}, "fail", 1),
        ({"above": -2.46}, "pass", 0),
        ({"below": -2.46}, "fail", 1),
        ({"between": [-2.46, -0.7]}, "pass", 0),
        ({"between": [-0.7, 0.7]}, "fail", 1),
        ({"between": [-2, -1]}, "inconclusive", 1),
    ],
)
def test_the_published_paired_interval_decides(project, expect, verdict, code):
    run = project.table(SLEEP, claim({**GAP, "expect": expect})).run()
    saved = json.loads((project.out / "paper" / "results.json").read_text())
    (check,) = saved["claims"][0]["checks"]
    assert check["interval"] == pytest.approx([-2.4598858, -0.7001142])
    assert (saved["format"], check["units"], check["verdict"]) == (1, 10, verdict)
    assert (saved["claims"][0]["verdict"], run.exit_code) == (verdict, code)


def test_a_result_that_is_not_significant_is_not_no_difference(project):
    check = project.check(SLEEP, **GAP, paired=False, expect={"between": [-0.1, 0.1]})
    assert check.interval == pytest.approx((-3.3654832, 0.2054832))
    assert check.verdict == "inconclusive"


@pytest.mark.parametrize(("t", "verdict"), [(-2.3, "inconclusive"), (-3.0, "fail")])
def test_a_claim_fails_only_on_a_widened_interval(project, t, verdict):
    base = {"measure": "score", "unit": "seed", "method": "t", "expect": {"above": 0}}
    checks = [{**base, "where": {"model": model}} for model in ("bad", "good", "good", "good")]
    result = project.table(arms(bad=with_t(t), good=with_t(9)), claim(*checks)).claim()
    reach = stats.t.ppf(1 - 0.025 / 4, 19)
    assert result.checks[0].widened == pytest.approx(np.array([t - reach, t + reach]) / 20**0.5)
    assert (result.checks[0].verdict, result.verdict) == ("fail", verdict)


def test_an_undefined_check_keeps_the_size_of_its_family(project):
    base = {"measure": "score", "unit": "seed", "method": "t", "expect": {"above": 0}}
    rows = arms(bad=with_t(-2.3), undefined=[math.nan] * 20)
    checks = [{**base, "where": {"model": model}} for model in ("bad", "undefined")]
    result = project.table(rows, claim(*checks)).claim()
    assert [check.verdict for check in result.checks] == ["fail", "inconclusive"]
    assert result.verdict == "inconclusive"
    assert result.checks[1].estimate is None


@pytest.mark.parametrize(
    ("floor", "verdict"), [(-5, "fail"), (0.7, "inconclusive"), (5, "inconclusive")]
)
def test_a_precondition_that_does_not_pass_overrules_the_checks(project, floor, verdict):
    apparatus = {"id": "works", "measure": "score", "unit": "seed", "where": {"model": "A"}}
    preconditions = [{**apparatus, "expect": {"above": floor}}]
    refuted = claim({**GAP, "expect": {"above": 0}}, preconditions=preconditions)
    assert project.table(SLEEP, refuted).claim().verdict == verdict


@pytest.mark.parametrize(
    ("ts", "holds", "verdict"),
    [
        ([2.3, 2.3, 2.3, 2.3], "all", "pass"),
        ([9, 9, 9, -2.3], "all", "inconclusive"),
        ([9, 9, 9, -3], "all", "fail"),
        ([2.3, 0, 0, 0], "any", "inconclusive"),
        ([3, -9, -9, -9], "any", "pass"),
        ([-2.3, -2.3, -2.3, -2.3], "any", "fail"),
        ([9, 9, 9, -9], "most", "pass"),
        ([9, 9, -9, -9], "most", "fail"),
        ([9, 9, -9, -9], 2, "pass"),
        ([9, 0, -9, -9], 2, "inconclusive"),
    ],
)
def test_a_check_over_levels_corrects_in_the_direction_that_needs_it(project, ts, holds, verdict):
    rows = arms(**{f"m{number}": with_t(t) for number, t in enumerate(ts)})
    check = project.check(rows, each="model", holds=holds, method="t")
    assert (check.verdict, len(check.parts)) == (verdict, 4)
    assert (check.interval[0] > 0) == (verdict == "pass")


def curve(means, seed=0):
    noise = np.random.default_rng(seed).normal(0, 0.1, (12, len(means)))
    return [
        {"seed": unit, "layer": layer, "score": mean + 10 * unit + noise[unit, layer]}
        for unit in range(12)
        for layer, mean in enumerate(means)
    ]


def test_steps_see_a_dip_that_a_slope_hides(project):
    dipped = curve([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 8])
    assert project.check(dipped, slope="layer").verdict == "pass"
    check = project.check(dipped, steps="layer")
    assert check.verdict == "fail"
    assert [part.label for part in check.parts if part.verdict == "fail"] == ["layer 9 to 10"]
    assert project.check(dipped, steps="layer", where={"layer": {"to": 9}}).verdict == "pass"
    assert project.check(dipped, steps="layer", where={"layer": [9, 5, 0]}).verdict == "fail"


def test_each_level_can_be_compared_with_a_fixed_one(project):
    sides = [{}, {"where": {"layer": 0}}]
    check = project.check(curve([0, 1, 3]), each="layer", where={"layer": [1, 2]}, difference=sides)
    assert [part.estimate for part in check.parts] == pytest.approx([1, 3], abs=0.15)


def test_an_exact_fact_on_a_strict_margin_fails(project):
    rows = arms(A=[0, 1, 2])
    assert project.check(rows, statistic="sum", exact=True, expect={"above": 3}).verdict == "fail"
    assert (
        project.check(rows, statistic="sum", exact=True, expect={"between": [3, 3]}).verdict
        == "pass"
    )


def test_a_printed_sample_is_compared_as_welch_would(project):
    printed = {"value": np.mean(SLEEP_B).item(), "sd": np.std(SLEEP_B, ddof=1).item(), "n": 10}
    check = project.check(arms(A=SLEEP_A), printed=printed, method="t")
    assert check.interval == pytest.approx((-3.3654832, 0.2054832))


def test_the_units_asked_for_give_the_power_promised(project):
    check = project.check(arms(A=with_t(1.0)), method="t")
    more = int(check.reason.split("about ")[1].split()[0])
    from statsmodels.stats.power import TTestPower

    needed = TTestPower().solve_power(1 / 20**0.5, alpha=0.025, power=0.8, alternative="larger")
    assert 20 + more == pytest.approx(needed, abs=6)
    assert "no practical number" in project.check(arms(A=with_t(0.001)), method="t").reason


def test_power_matches_the_published_value():
    from harness.stats.power import power

    assert power(0.5, 20, 0.05) == pytest.approx(0.6951493)


@pytest.mark.parametrize(
    ("kind", "fidelity", "words"),
    [
        ("assumed", "same", "hold:"),
        ("reduced", "reduced", "reduced scale"),
        ("stand_in", "stand-in", "stand-in"),
    ],
)
def test_a_fail_says_how_close_its_run_came(project, kind, fidelity, words):
    refuted = claim({**GAP, "expect": {"above": 0}})
    project.table(SLEEP, refuted, scales={"quick": [{kind: "It differs."}]})
    result = project.claim(scale="quick")
    assert (result.fidelity, [each.text for each in result.deviations]) == (
        fidelity,
        ["It differs."],
    )
    assert words in result.reason
    assert project.claim().deviations == []


def test_claims_that_did_not_run_are_skipped_and_never_pass(project):
    good = {**GAP, "expect": {"below": 0}}
    claims = claim(good), claim(id="empty"), claim(good, id="later", scales=["paper"])
    run = project.table(SLEEP, *claims).run()
    assert list(run.verdicts.values()) == ["pass", "skipped", "skipped"]
    assert run.exit_code == 0
    assert list(project.run(scale="paper", only="later").verdicts.values()) == ["skipped"] * 2 + [
        "pass"
    ]
    with pytest.raises(harness.InputError, match="Did you mean 'later'"):
        project.run(only="latter")
