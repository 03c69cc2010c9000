"""What a recommendation rests on cannot be changed or left out unnoticed."""

import pytest

import harness
from harness.privacy import without_paths
from harness.reports.recommendation import recommend
from harness.reports.referee import referee_report
from tests.project import SLEEP_B, TOY_GAP, arms, claim

CHECK = {"measure": "score", "unit": "seed", "expect": {"above": 0}}
HOLDS = claim(CHECK, id="holds", central=True)
FAILS = claim(CHECK | {"expect": {"above": 9}}, id="fails", central=True)


def decision(project):
    return recommend(project.run().papers[0], []).decision


@pytest.mark.parametrize("edited", [[], [FAILS | {"by": "re-test"}]], ids=["deleted", "relabelled"])
def test_a_failed_claim_cannot_be_edited_into_acceptance(project, edited):
    harness.lock(project.table(arms(a=SLEEP_B), HOLDS, FAILS).file)
    assert decision(project) == "Reject"
    project.table(arms(a=SLEEP_B), HOLDS, *edited)
    assert decision(project) == "No recommendation"
    harness.lock(project.file)
    assert decision(project) == "No recommendation"


def test_a_stand_in_cannot_be_edited_into_rejection(project):
    harness.lock(project.table(arms(a=SLEEP_B), FAILS, deviations=[{"stand_in": "Other."}]).file)
    assert decision(project.table(arms(a=SLEEP_B), FAILS)) == "Major revision"


def test_what_only_the_paper_scale_sets_is_a_deviation_elsewhere(project):
    project.toy(claim(TOY_GAP), seeds=10, scales={"paper": [{"with": {"seeds": 12}}]})
    cut, whole = project.claim(), project.claim(scale="paper")
    assert (cut.fidelity, whole.fidelity) == ("reduced", "same")
    assert cut.deviations[0].text == "`seeds` is 10, where the paper has 12."


def test_the_referee_is_told_of_dropped_values_and_of_the_t_assumption(project):
    rows = arms(a=[*SLEEP_B[:3], *[None] * 17])
    project.table(rows, claim(CHECK | {"missing": "drop", "method": "t"}))
    text = referee_report(project.run().papers[0], pdf=False)["referee.md"].decode()
    assert "17 missing values" in text
    assert "assumes normal data" in text


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("/Users/Jane Doe/ckpt/ours minus /Users/Jane Doe/ckpt/base", "…/ours minus …/base"),
        (r"C:\Users\Jane Doe\ckpt\base", "…/base"),
        ("../../home/jdoe/ckpt/x", "…/x"),
        ("/scratch/users/jdoe", "…"),
    ],
)
def test_paths_lose_their_owner(text, kept):
    assert without_paths(text) == kept
