"""An inconclusive check says what would settle it, and that is true."""

import numpy as np
from scipy import stats

from tests.project import arms, claim

PRINTED = {"value": 47.2, "sd": 12, "n": 20}


def normal(count, mean, sd):
    return arms(a=mean + sd * stats.norm.ppf((np.arange(count) + 0.5) / count))


def test_no_units_outweigh_an_uncertain_printed_sample(project):
    check = project.check(normal(400, 47.2, 12), printed=PRINTED, expect={"between": [-5, 5]})
    assert "no number of units would settle it" in check.reason


def test_the_units_asked_for_beside_a_printed_sample_do_settle_it(project):
    asked = {"printed": PRINTED, "expect": {"between": [-7, 7]}}
    reason = project.check(normal(20, 47.2, 12), **asked).reason
    more = int(reason.partition("about ")[2].split()[0])
    assert more < 100
    assert project.check(normal(20 + more, 47.2, 12), **asked).verdict == "pass"


def test_one_collapsed_seed_does_not_ask_for_thousands(project):
    rows = [*normal(11, 95, 0.2), {"model": "a", "seed": 11, "score": 40}]
    reason = project.check(rows, expect={"above": 80}).reason
    assert int(reason.partition("at least ")[2].split()[0]) < 100
    assert "`bounds`" in reason


def test_few_tight_seeds_cannot_fail_many_bounded_checks(project):
    check = {"measure": "score", "unit": "seed", "bounds": [0, 100]}
    checks = [check | {"expect": {"below": 90}}, *[check | {"expect": {"above": 0}}] * 4]
    few = project.table(normal(10, 97, 0.3), claim(*checks)).claim()
    assert few.verdict == "inconclusive"
    assert "more unit" in few.reason
    assert project.table(normal(13, 97, 0.3), claim(*checks)).claim().verdict == "fail"
