"""Drift, history, CI's formats and checking someone else's results."""

import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import harness
from harness.claims.finding import load_studies
from harness.cli import main
from harness.outputs import drift
from harness.outputs.folder import read_history
from harness.running.user_tables import read_tables
from harness.verdicts.checks import View
from harness.verdicts.claims import judge_claim
from tests.project import SLEEP_A, SLEEP_B, TOY_GAP, arms, claim

MEAN = {"measure": "score", "unit": "seed", "method": "t", "expect": {"above": 0}}
SCORES = np.linspace(-1, 1, 20)


def drifts(run):
    return [f"{each.subject}: {each.text}" for each in run.differences if each.drift]


def against(project, **options):
    return project.run(baseline=project.folder / "base", **options)


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (SCORES + 0.3, SCORES + 0.25, None),
        (SCORES - 5, SCORES - 5.1, None),
        (SCORES + 5, SCORES + 7, "more than its uncertainty"),
        (SCORES + 5, SCORES, "more than its uncertainty"),
        (SCORES + 0.3, SCORES - 0.3, "was pass and is fail"),
        (SCORES + 5, [*SCORES[1:] + 5, np.nan], "no longer has an interval"),
    ],
)
def test_only_real_change_is_drift(project, before, after, words):
    project.table(arms(A=before), claim(MEAN)).run(out="base")
    run = against(project.table(arms(A=after), claim(MEAN)))
    assert run.exit_code == main(["compare", "base", "out"]) == (words is not None)
    assert words is None or words in " ".join(drifts(run))
    assert any("table runs.csv was" in each.text for each in run.differences)


def test_a_borderline_move_is_reported_and_is_no_drift(project):
    project.table(arms(A=SCORES + 0.3), claim(MEAN)).run(out="base")
    run = against(project.table(arms(A=SCORES + 0.25), claim(MEAN)))
    assert "It was pass and is inconclusive." in [each.text for each in run.differences]
    assert not drifts(run)


@pytest.mark.parametrize(
    "claims",
    [
        [claim(TOY_GAP, id="other")],
        [claim(TOY_GAP, scales=["paper"])],
        [claim({**TOY_GAP, "id": "new"})],
    ],
    ids=["claim gone", "claim skipped", "check gone"],
)
def test_what_stops_running_is_drift(project, claims):
    project.toy().run(out="base")
    assert against(project.toy(*claims)).exit_code == 1


def test_a_paper_that_left_the_folder_is_drift(project):
    shutil.copy(project.toy().file, project.folder / "second.yaml")
    harness.run(project.folder, out="base")
    (project.folder / "second.yaml").unlink()
    assert against(project).exit_code == 0
    assert harness.run(project.folder, baseline="base").exit_code == 1
    with pytest.raises(harness.InputError, match="at scale standard"):
        against(project, scale="quick")


def test_the_same_seeds_on_the_same_hardware_must_repeat(project, monkeypatch):
    import toy.draws

    project.toy().run(out="base")
    project.computed()
    run = against(project, fresh=True)
    assert (run.differences, len(project.computed())) == ([], 21)
    assert (run.papers[0].experiments[0].computed, run.papers[0].experiments[0].reused) == (21, 0)
    stream = toy.draws.stream
    monkeypatch.setattr(toy.draws, "stream", lambda *identity: stream("other", *identity))
    assert not drifts(against(project))
    assert "same seeds on the same hardware" in drifts(against(project, fresh=True))[0]
    monkeypatch.setattr("harness.running.tasks.describe_hardware", lambda: "another machine")
    run = against(project, fresh=True)
    assert not drifts(run)
    assert "another machine" in run.differences[0].text


def test_an_unchanged_project_stays_green_for_a_hundred_nights(project):
    check = {**TOY_GAP, "method": "t"}
    project.toy(claim(check), seeds=3).run(out="base")
    assert {against(project, fresh=True).exit_code for _ in range(100)} == {0}
    assert len(read_history(project.out / "paper")) == 100


@pytest.mark.parametrize(("shift", "least", "most"), [(0, 0, 0.025), (3, 0.9, 1)])
def test_false_alarms_with_fresh_seeds_stay_at_the_stated_rate(project, shift, least, most):
    generator, models = np.random.default_rng(0), "ABCDE"
    checks = [{**MEAN, "method": "default", "where": {"model": model}} for model in models]
    project.table(arms(**dict.fromkeys(models, SCORES)), claim(*checks))
    (template,), (study,) = project.run().papers, load_studies(project.file, "standard")

    def night(number, shift):
        scores = {model: generator.exponential(size=20) + 5 for model in models}
        scores["A"] += shift
        pd.DataFrame(arms(**scores)).to_csv(project.folder / "runs.csv", index=False)
        judged = judge_claim(study.claims[0], View(read_tables(study)), study.origins)
        record = template.experiments[0].model_copy(update={"parameters": {"night": number}})
        return [template.model_copy(update={"claims": [judged], "experiments": [record]})]

    nights = 120 if shift == 0 else 10
    alarms = [
        any(d.drift for d in drift.compare(night(0, 0), night(1, shift), whole=True))
        for _ in range(nights)
    ]
    assert least <= np.mean(alarms) <= most


def test_junit_and_the_summary(project):
    failing = claim({**TOY_GAP, "expect": {"above": 50}}, id="failing", statement="<b>\x01")
    project.toy(claim(TOY_GAP), failing, claim(id="empty"))
    words = ["run", "paper.yaml", "--junit", "junit.xml", "--summary", "summary.md"]

    def outcomes():
        cases = ElementTree.parse(project.folder / "junit.xml").iter("testcase")
        return {case.get("name"): [child.tag for child in case] for case in cases}

    assert main([*words, "--out", "base"]) == 1
    assert outcomes() == {"claim": [], "failing": ["failure"], "empty": ["skipped"]}
    assert "failing" in (project.folder / "summary.md").read_text()
    project.toy(failing)
    assert main([*words, "--baseline", "base"]) == 1
    assert outcomes() == {"failing": [], "claim": ["failure"], "empty": ["failure"]}


def test_the_pytest_plugin_makes_a_test_of_each_claim(project):
    project.toy(
        claim(TOY_GAP), claim({**TOY_GAP, "expect": {"above": 50}}, id="failing"), claim(id="empty")
    )
    (project.folder / "broken.yaml").write_text("format: 1\npapr: {}")
    output = project.start("--claims", ".", python=("-m", "pytest")).communicate()[0]
    assert "2 failed, 1 passed, 1 skipped" in output
    assert "Did you mean 'paper'" in output


def test_the_pytest_plugin_loads_nothing_for_other_suites(project):
    loaded = "[name for name in sys.modules if name.startswith('harness.')]"
    test = f"import sys\ndef test(): assert {loaded} == ['harness.pytest_plugin']"
    (project.folder / "test_other.py").write_text(test)
    assert project.start(python=("-m", "pytest")).wait() == 0


@pytest.fixture
def published(project):
    plot = {"kind": "bars", "title": "T", "x": "model", "y": "score", "unit": "seed"}
    gap = {**MEAN, "difference": {"model": ["B", "A"]}}
    project.table(
        arms(A=SLEEP_A, B=SLEEP_B), claim(gap, plots=[plot]), claim(gap, id="second")
    ).run()
    (project.folder / "runs.csv").unlink()
    assert main(["verify", "out"]) == 0
    return project.out / "paper"


@pytest.mark.parametrize(
    "edit",
    [
        lambda saved: saved["claims"][0].update(verdict="fail"),
        lambda saved: saved["claims"][0].update(verdict="error"),
        lambda saved: saved["claims"][0]["checks"][0].update(estimate=1.59),
        lambda saved: saved["claims"][0]["checks"][0].update(interval=[0.71, 2.4598858]),
        lambda saved: saved["claims"][0]["checks"][0].update(units=20),
        lambda saved: saved["claims"][0]["figures"][0]["series"][0].update(y=[0.75, 3.0]),
        lambda saved: saved["claims"].pop(),
    ],
)
def test_verify_catches_edited_results(published, edit):
    saved = json.loads((published / "results.json").read_text())
    edit(saved)
    (published / "results.json").write_text(json.dumps(saved))
    assert "recomputing gives" in harness.verify(published)[published][0]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("report.html", b"1.58", b"1.98"),
        ("report.md", b"1.58", b"1.98"),
        ("claim-file.yaml", b"above: 0", b"above: 1"),
        ("observations/runs.parquet", b"score", b"scorf"),
    ],
)
def test_verify_catches_other_edited_files(published, name, old, new):
    content = (published / name).read_bytes()
    assert old in content
    (published / name).write_bytes(content.replace(old, new))
    assert name in harness.verify(published)[published][0]


def test_verify_follows_early_stopping_and_chosen_claims(project):
    project.toy(
        claim(TOY_GAP, looks=[10]), claim(TOY_GAP, id="all"), claim(TOY_GAP, id="not"), seeds=20
    )
    project.run(only=["claim", "all"])
    assert main(["verify", "out"]) == 0


def test_an_exact_precondition_that_flips_is_drift(project):
    none_lost = {**MEAN, "id": "none-lost", "measure": "lost", "method": "default", "exact": True}
    guarded = claim(MEAN, preconditions=[{**none_lost, "expect": {"below": 1}}])
    project.table({"seed": range(20), "score": SCORES + 5, "lost": 0}, guarded).run(out="base")
    project.table({"seed": range(20), "score": SCORES + 5, "lost": 9}, guarded)
    assert "was pass and is fail" in drifts(against(project))[0]


def test_a_history_restored_alone_is_carried_on(project):
    project.toy().run(out="yesterday")
    (project.out / "paper").mkdir(parents=True)
    shutil.copy(project.folder / "yesterday/paper/history.jsonl", project.out / "paper")
    project.run()
    assert len(read_history(project.out / "paper")) == 2


def test_drift_goes_by_the_present_name_of_a_renamed_file(project):
    project.table(arms(A=SCORES + 5), claim(MEAN)).run(out="base")
    renamed = project.table(arms(A=SCORES - 5), claim(MEAN)).file.rename("renamed.yaml")
    assert {each.paper for each in harness.run(renamed, baseline="base").differences} == {"renamed"}


def test_junit_shows_a_failed_experiment_that_no_verdict_needed(project):
    (project.folder / "broken.py").write_text("def run(seed): raise ValueError('no luck')")
    beside = {"id": "beside", "experiment": "own", "measure": "score", "unit": "seed"}
    project.write(
        {"draws": {"uses": "toy-draws"}, "own": {"python": "broken.py:run", "with": {"seeds": 1}}},
        claim(TOY_GAP | {"experiment": "draws"}, estimates=[beside]),
    )
    assert main(["run", "paper.yaml", "--allow-code", "--junit", "junit.xml"]) == 3
    suite = ElementTree.parse(project.folder / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("errors")) == ("2", "1")
