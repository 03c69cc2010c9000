from itertools import product

import pytest

from harness.reports.answers import weigh_comments
from harness.reports.recommendation import recommend
from harness.results import Deviation, LockStatus
from tests.reports.records import check, claim, finding, results, review

CHANGED = LockStatus(state="changed", meaning="a")
AMENDED = LockStatus(state="locked", meaning="a", amendments=["2026-01-02: a margin"])
HOLDS = claim(id="main", central=True)


def recommended(*claims, **changes):
    report = results(*claims, **changes)
    return recommend(report, weigh_comments(report))


@pytest.mark.parametrize(
    ("changes", "decision"),
    [
        ({"verdict": "fail"}, "Reject"),
        ({"verdict": "fail", "fidelity": "reduced"}, "Major revision"),
        ({"verdict": "fail", "fidelity": "stand-in"}, "Major revision"),
        ({"verdict": "fail", "lock": CHANGED}, "Major revision"),
        ({"verdict": "fail", "lock": AMENDED}, "Major revision"),
        ({"verdict": "fail", "central": False}, "Major revision"),
        ({"verdict": "fail", "central": False, "fidelity": "stand-in"}, "Minor revision"),
        ({"verdict": "fail", "by": "review"}, "Accept"),
        ({"verdict": "inconclusive"}, "No recommendation"),
        ({"verdict": "inconclusive", "central": False}, "Minor revision"),
        ({"verdict": "error", "central": False}, "No recommendation"),
        ({"verdict": "skipped"}, "No recommendation"),
        ({"verdict": "skipped", "central": False}, "Accept"),
        ({"fidelity": "stand-in"}, "No recommendation"),
        ({"lock": CHANGED}, "No recommendation"),
        ({"fidelity": "reduced"}, "Accept"),
    ],
)
def test_the_rule_on_a_claim_beside_one_that_holds(changes, decision):
    assert recommended(HOLDS, claim(**{"central": True, **changes})).decision == decision


def test_nothing_on_stand_ins_recommends_rejection_or_acceptance():
    one = list(product(["pass", "fail", "inconclusive"], [True, False], ["paper", "review"]))
    for pair in product(one, one):
        claims = [
            claim(id=f"c{n}", verdict=verdict, central=central, by=by, fidelity="stand-in")
            for n, (verdict, central, by) in enumerate(pair)
        ]
        decision = recommended(*claims, review=review(answered_by={"c0": "fail"})).decision
        assert decision in ("Major revision", "No recommendation")


def test_with_no_central_claim_all_count_but_none_rejects():
    assert recommended(claim(verdict="fail")).decision == "Major revision"
    assert recommended(claim(), claim(verdict="skipped")).decision == "No recommendation"


def test_little_or_nothing_tested_is_no_recommendation():
    chosen = results().provenance.model_copy(update={"only": ["main"]})
    assert recommended().decision == "No recommendation"
    assert recommended(audit=[finding()]).decision == "No recommendation"
    assert recommended(HOLDS, provenance=chosen).decision == "No recommendation"


@pytest.mark.parametrize(
    ("changes", "decision"),
    [
        ({"audit": [finding(changes_decision=True)]}, "Major revision"),
        ({"audit": [finding()]}, "Minor revision"),
        ({"audit": [finding(status="consistent")]}, "Accept"),
        ({"review": review(answered_by={"main": "pass"})}, "Major revision"),
        ({"review": review(answered_by={"main": "pass"}, severity="minor")}, "Minor revision"),
        ({"review": review(answered_by={"main": "fail"})}, "Accept"),
        ({"review": review()}, "Minor revision"),
    ],
)
def test_the_rule_on_comments_and_printed_numbers(changes, decision):
    assert recommended(HOLDS, **changes).decision == decision


def test_a_rejection_says_what_it_rests_on():
    guess = Deviation(kind="assumed", text="A guess.")
    [ground] = recommended(claim(verdict="fail", central=True, deviations=[guess])).grounds
    assert "assumes details" in ground
    assert "not locked beforehand" in ground


CLAIMS = [
    claim(id="holds", estimates=[check(id="size", verdict=None, expected=None)]),
    claim(id="fails", verdict="fail", checks=[check(verdict="fail"), check(id="other")]),
    claim(id="by-chance", verdict="inconclusive", checks=[check(verdict="fail")]),
    claim(id="unmet", verdict="inconclusive", preconditions=[check(id="works", verdict="fail")]),
    claim(id="crashed", verdict="error"),
    claim(id="elsewhere", fidelity="stand-in"),
]
AUDIT = [
    finding(entries=["wrong"]),
    finding(entries=["wrong", "right", "odd"], status="consistent"),
    finding(entries=["odd"], status="suspect"),
]


@pytest.mark.parametrize(
    ("comment", "standing"),
    [
        ({"answered_by": {"holds": "pass", "fails": "fail"}}, "borne out"),
        ({"answered_by": {"holds": "fail"}}, "contradicted"),
        ({"answered_by": {"elsewhere": "fail"}}, "contradicted on a stand-in"),
        ({"answered_by": {"fails/other": "fail"}}, "contradicted"),
        ({"answered_by": {"holds": "pass", "fails": "pass"}}, "mixed"),
        ({"answered_by": {"holds": "pass", "crashed": "pass"}}, "partly borne out"),
        ({"answered_by": {"holds": "fail"}, "untested": "The rest."}, "partly contradicted"),
        ({"answered_by": {"fails": "either", "holds/size": "either"}}, "answered"),
        ({"answered_by": {"holds/size": "pass"}}, "left open"),
        ({"answered_by": {"by-chance/gap": "fail"}}, "left open"),
        ({"answered_by": {"unmet/gap": "pass"}}, "left open"),
        ({"answered_by": {"unmet/works": "fail"}}, "borne out"),
        ({"answered_by": {"crashed/gap": "pass", "holds/absent": "pass"}}, "not tested"),
        ({"answered_by": {"absent": "pass"}, "correction": "No."}, "not tested"),
        ({"correction": "No."}, "corrected"),
        ({"audit": ["wrong"]}, "borne out"),
        ({"audit": ["right"]}, "contradicted"),
        ({"audit": ["odd"]}, "left open"),
        ({"audit": ["never-checked"]}, "left open"),
    ],
)
def test_how_a_comment_stands(comment, standing):
    [weighed] = weigh_comments(results(*CLAIMS, audit=AUDIT, review=review(**comment)))
    assert weighed.badge.text == standing
