"""The job store and runner: nothing is computed twice, and nothing stale is reused."""

import pytest

from harness.cli import main
from harness.running import code
from tests.project import TOY_GAP, claim


def test_a_second_run_and_a_new_threshold_compute_nothing(project):
    first = project.toy().run().papers[0]
    assert len(project.computed()) == 21
    second = project.run().papers[0]
    assert second.claims == first.claims
    assert (second.experiments[0].computed, second.experiments[0].reused) == (0, 21)
    assert second.experiments[0].tallies == {"odd seeds": 5}
    assert project.toy(claim({**TOY_GAP, "expect": {"above": 50}})).claim().verdict == "fail"
    assert not project.computed()


def test_more_seeds_run_only_the_new_ones(project):
    project.toy().run()
    project.computed()
    assert project.toy(seeds=11).claim().checks[0].units == 11
    assert project.computed() == ["a 10", "b 10"]


def test_a_changed_parameter_is_a_miss_for_the_jobs_it_reaches(project):
    project.toy().run()
    project.computed()
    project.toy(means={"a": 5, "b": 1}).run()
    assert project.computed() == [f"b {seed}" for seed in range(10)]
    project.toy(offset=1).run()
    assert len(project.computed()) == 21


def test_changed_data_is_a_miss_and_moved_data_is_not(project):
    folder = project.folder / "data" / "someone" / "set"
    folder.mkdir(parents=True)
    (folder / "train.csv").write_text("a")
    project.toy(dataset="someone/set").run(data_dir="data")
    project.computed()
    (project.folder / "data").rename("moved")
    project.run(data_dir="moved")
    assert not project.computed()
    (project.folder / "moved/someone/set/train.csv").write_text("b")
    project.run(data_dir="moved")
    assert len(project.computed()) == 21


def test_another_library_version_is_a_miss(project, monkeypatch):
    project.toy().run()
    project.computed()
    monkeypatch.setattr("harness.running.keys.version", lambda name: "0")
    project.run()
    assert len(project.computed()) == 21


def test_the_code_hash_follows_imports_and_ignores_comments(tmp_path, monkeypatch):
    package = tmp_path / "probe"
    package.mkdir()
    monkeypatch.syspath_prepend(tmp_path)

    def hashed(**sources):
        for name, source in sources.items():
            (package / f"{name}.py").write_text(source)
        code.code_hash.cache_clear()
        return code.code_hash("probe.main")

    first = hashed(__init__="", main="def f():\n from . import kernel", kernel="x = 1", report="")
    assert hashed(kernel='"""Words."""\nx = (1)  # why', report="y = 2") == first
    assert hashed(kernel="x = 2") != first


def test_only_the_arms_that_a_claim_needs_are_run(project):
    project.toy(means={"a": 5, "b": 0, "unused": 1}).run()
    assert {event.split()[0] for event in project.computed()} == {"stage", "a", "b"}


def test_an_interrupted_run_resumes(project, monkeypatch, tmp_path):
    whole = project.toy().claim(cache=tmp_path / "other")
    project.computed()
    monkeypatch.setenv("TOY_INTERRUPT", "b 7")
    assert main(["run", "paper.yaml"]) == 130
    assert len(project.computed()) == 18
    monkeypatch.delenv("TOY_INTERRUPT")
    assert project.claim() == whole
    assert project.computed() == ["b 7", "b 8", "b 9"]


@pytest.mark.parametrize(("arm", "words"), [("refuses", "cannot run"), ("crashes", "by design")])
def test_other_claims_get_verdicts_when_one_cannot_run(project, arm, words):
    broken = claim({**TOY_GAP, "difference": {"arm": ["a", arm]}}, id="broken")
    run = project.toy(broken, claim(TOY_GAP), means={"a": 5, arm: 0, "b": 0}).run()
    assert (list(run.verdicts.values()), run.exit_code) == (["error", "pass"], 3)
    assert words in run.papers[0].claims[0].reason


def test_an_unreachable_hub_is_an_error_that_says_how_to_supply_the_data(project):
    import socket

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
        process = project.toy(dataset="someone/set").start(
            "run", "paper.yaml", HF_ENDPOINT=endpoint
        )
        output = process.communicate()[0]
    assert process.returncode == 3
    assert "--data-dir" in output
    assert "Traceback" not in output


def test_a_log_gets_plain_lines(project, capsys):
    project.toy().run(progress=True)
    lines = capsys.readouterr().err.splitlines()
    assert lines[0] == "paper: 21 jobs to compute"
    assert lines[-1].startswith("paper: 21 of 21 jobs in ")


def test_validating_imports_no_numeric_library(project):
    from tests.project import ROOT

    script = (
        "import harness, sys; harness.validate(sys.argv[1]);"
        "print(sorted({'torch', 'numpy', 'pyarrow', 'transformers'} & set(sys.modules)))"
    )
    assert project.start(ROOT / "claims", python=("-c", script)).communicate()[0] == "[]\n"
