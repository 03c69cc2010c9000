"""No command replaces what a user would want to keep."""

import shutil

import pytest

import harness
from harness.cli import main
from tests.project import SLEEP_B, arms, claim

CHECK = {"measure": "score", "unit": "seed", "expect": {"above": 0}}


@pytest.fixture
def saved(project):
    low = claim(CHECK | {"expect": {"above": 9}}, id="bad")
    project.table(arms(a=SLEEP_B), claim(CHECK, id="good"), low).run()
    return project


def report(path, project):
    return main(["report", str(path), "--no-pdf", "--out", str(project.folder / "referee")])


def test_a_run_does_not_overwrite_its_baseline(saved):
    for baseline in (saved.out, saved.out / "paper", saved.out / "paper" / "results.json"):
        with pytest.raises(harness.InputError, match="overwrite its baseline"):
            saved.run(baseline=baseline)


def test_another_paper_of_the_same_name_is_refused_but_a_new_title_is_not(saved):
    saved.table(arms(a=SLEEP_B), claim(CHECK, id="other"), paper={"title": "Another"})
    with pytest.raises(harness.InputError, match="another paper, 'A paper'"):
        saved.run()
    saved.table(arms(a=SLEEP_B), claim(CHECK, id="good"), paper={"title": "A paper, revised"})
    assert saved.run().exit_code == 0


def test_the_badge_of_a_partial_run_says_so(saved):
    assert "chosen" not in (saved.out / "badge.svg").read_text()
    saved.run(only="good")
    assert "chosen claims" in (saved.out / "badge.svg").read_text()


def test_an_edited_referee_report_is_kept(saved):
    assert report(saved.out, saved) == 0
    saved.run(only="good")
    assert report(saved.out, saved) == 0
    mine = saved.folder / "referee" / "paper" / "referee.md"
    mine.write_text("My own words.")
    assert (report(saved.out, saved), mine.read_text()) == (2, "My own words.")


def test_files_beside_someone_elses_results_are_kept(saved):
    shutil.copy(saved.out / "paper" / "results.json", saved.folder)
    (notes := saved.folder / "report.md").write_text("My notes.")
    assert (report(saved.folder / "results.json", saved), notes.read_text()) == (0, "My notes.")


def test_an_earlier_pdf_does_not_outlive_its_report(saved):
    assert main(["report", str(saved.out), "--out", str(saved.folder / "referee")]) == 0
    assert (pdf := saved.folder / "referee" / "paper" / "referee.pdf").exists()
    assert (report(saved.out, saved), pdf.exists()) == (0, False)
