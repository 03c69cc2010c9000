"""What users have stored still opens. The files in `stored/` are never regenerated."""

import json
import shutil

import pytest

import harness
from harness.outputs.folder import read_history
from tests.project import ROOT

FORMAT_1 = ROOT / "tests" / "stored" / "format-1"


def holds_all_of(saved, now):
    if isinstance(saved, dict):
        return all(key in now and holds_all_of(saved[key], now[key]) for key in saved)
    if isinstance(saved, list):
        return len(saved) == len(now) and all(map(holds_all_of, saved, now))
    return saved == now


def test_results_and_history_open_whole():
    folder = FORMAT_1 / "results" / "sleep"
    opened = harness.Results.load(folder).model_dump(mode="json")
    assert holds_all_of(json.loads((folder / "results.json").read_text("utf-8")), opened)
    assert len(read_history(folder)) == 1


def test_a_locked_claim_file_stays_locked_and_keeps_its_verdict(project):
    shutil.copytree(FORMAT_1, project.folder / "copy")
    run = harness.run("copy/sleep.yaml", baseline="copy/results")
    (claim,) = run.papers[0].claims
    assert (run.exit_code, claim.verdict, claim.lock.state) == (0, "pass", "locked")
    assert claim.checks[0].interval == pytest.approx((0.7001, 2.4599), abs=1e-4)


def test_saved_verdicts_can_be_recomputed():
    assert harness.verify(FORMAT_1 / "results") == {FORMAT_1 / "results" / "sleep": []}


@pytest.mark.parametrize("folder", ["reports", "reports/quick"])
def test_the_published_reports_follow_from_their_rows_and_the_shipped_claims(folder):
    problems = harness.verify(ROOT / folder)
    for claim_file in (ROOT / "claims").glob("*.yaml"):
        published = ROOT / folder / claim_file.stem
        assert problems[published] == []
        assert (published / "claim-file.yaml").read_bytes() == claim_file.read_bytes()
