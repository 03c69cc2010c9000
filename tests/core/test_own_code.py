"""Experiments that are a user's function or command."""

import os
import time

import pytest

import harness
from harness.access.sources import Locator
from harness.claims.finding import load_studies
from harness.cli import main
from harness.running.keys import Keys
from tests.project import TOY_GAP, claim

CHECK = {"measure": "score", "unit": "seed", "method": "t", "expect": {"above": 0}}
PROBE = """
import os, helper
def run(seed, **more):
    print("ran", file=open(os.environ["TOY_LOG"], "a"))
    return {"score": helper.BASE + seed + float(open("offset.txt").read())}
"""


def own(project, source, *claims, seeds=3, entry=None, **parameters):
    (project.folder / "probe.py").write_text(source)
    entry = {**(entry or {"python": "probe.py:run"}), "with": {"seeds": seeds, **parameters}}
    return project.write({"own": entry}, *(claims or [claim(CHECK)]))


def probe(project, **more):
    (project.folder / "helper.py").write_text("BASE = 10")
    (project.folder / "offset.txt").write_text("0")
    return own(project, PROBE, entry={"python": "probe.py:run", "inputs": ["offset.txt"]}, **more)


def test_code_runs_only_when_allowed_and_only_by_run(project, capsys):
    own(project, "open('ran', 'w')\ndef run(seed): return {'score': 10 + seed}")
    assert main(["run", "paper.yaml"]) == 2
    assert "probe.py:run" in capsys.readouterr().err
    assert [main([command, "paper.yaml"]) for command in ("validate", "plan", "lock", "audit")] == [
        0
    ] * 4
    shown = []
    with pytest.raises(harness.InputError):
        project.run(allow_code=shown.extend)
    assert "probe.py:run" in shown[0]
    assert not (project.folder / "ran").exists()
    assert main(["run", "paper.yaml", "--allow-code"]) == 0
    (project.folder / "ran").unlink()
    assert main(["verify", "out"]) == main(["report", "out", "--no-pdf"]) == 0
    assert not (project.folder / "ran").exists()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("helper.py", "BASE = 15"),
        ("offset.txt", "5"),
        ("probe.py", PROBE.replace("+ seed", "+ seed + 5")),
    ],
)
def test_changed_code_or_input_is_a_miss(project, file, text):
    assert probe(project).claim(allow_code=True).checks[0].estimate == 11
    project.computed()
    project.run(allow_code=True)
    assert not project.computed()
    (project.folder / file).write_text(text)
    assert project.claim(allow_code=True).checks[0].estimate == 16


def test_own_code_stops_early_too(project):
    result = (
        probe(project, seeds=40)
        .write({"own": {"python": "probe.py:run", "with": {"seeds": 40}}}, claim(CHECK, looks=[4]))
        .claim(allow_code=True)
    )
    assert (result.verdict, len(project.computed())) == ("pass", 4)


def test_a_misspelt_column_costs_one_seed(project):
    probe(project, seeds=10)
    project.file.write_text(project.file.read_text().replace("measure: score", "measure: scor"))
    with pytest.raises(harness.InputError, match="Did you mean 'score'"):
        project.run(allow_code=True)
    assert len(project.computed()) == 1


def test_parameters_arrive_with_their_types(project):
    source = "def run(seed, **given):\n assert given == EXPECTED\n return [{'score': 10 + seed}]"
    expected = {
        "rate": 0.001,
        "name": "007",
        "flag": True,
        "text": "5",
        "arm": 2,
        "sizes": [1, "no"],
    }
    own(project, f"EXPECTED = {expected}\n{source}", marker=0, conditions={"arm": [2]})
    written = "rate: 1e-3\n      name: 007\n      flag: true\n      text: '5'\n      sizes: [1, no]"
    project.file.write_text(project.file.read_text().replace("marker: 0", written))
    assert project.claim(allow_code=True).verdict == "pass"


def test_a_command_gets_words_and_no_shell(project):
    source = (
        "import sys\nout, seed, arm = sys.argv[1:]\n"
        "open(out, 'w').write(f'seed,score\\n{seed},{len(arm) + int(seed) ** 2 * len(arm) / 99}')"
    )
    levels = ["x; touch ran $(touch ran)", "y"]
    entry = {"command": ["python", "probe.py", "{out}", "{seed}", "{arm}"]}
    gap = claim({**CHECK, "difference": {"arm": levels}})
    result = own(project, source, gap, entry=entry, conditions={"arm": levels}).claim(
        allow_code=True
    )
    assert (result.verdict, result.checks[0].units) == ("pass", 3)
    assert not (project.folder / "ran").exists()
    with pytest.raises(harness.InputError, match="'arm' varies"):
        own(project, source, entry=entry, conditions={"arm": levels}).run(allow_code=True)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import os; os.kill(os.getpid(), 9)", "signal 9"),
        ("return 3", "returned a int"),
        ("return []", "no rows"),
        ("return [[1, 2]]", "malformed"),
        ("return [{'score': [1, 2]}]", "several values"),
        ("return {'a': [1], 'b': [1, 2]}", "different lengths"),
        ("return {'score': 1, 'seed': 99}", "given seed 0 but wrote '99'"),
    ],
)
def test_a_broken_function_is_an_error_with_its_log_and_others_go_on(project, body, cause):
    (project.folder / "probe.py").write_text(f"def run(seed):\n print('got this far')\n {body}")
    experiments = {
        "own": {"python": "probe.py:run", "with": {"seeds": 1}},
        "toy": {"uses": "toy-draws"},
    }
    claims = (
        claim({**CHECK, "experiment": "own"}),
        claim({**TOY_GAP, "experiment": "toy"}, id="other"),
    )
    run = project.write(experiments, *claims).run(allow_code=True)
    assert (list(run.verdicts.values()), run.exit_code) == (["error", "pass"], 3)
    assert cause in run.papers[0].claims[0].reason
    assert "got this far" in run.papers[0].experiments[0].log
    assert harness.verify(project.out) == {project.out / "paper": []}


def test_a_hang_is_stopped_with_its_children(project):
    source = (
        "import subprocess\ndef run(seed):\n child = subprocess.Popen(['sleep', '60'])\n"
        " open('pid', 'w').write(str(child.pid))\n child.wait()"
    )
    result = own(project, source, seeds=1, entry={"python": "probe.py:run", "timeout": 2}).claim(
        allow_code=True
    )
    assert "stopped after 2 s" in result.reason
    time.sleep(0.2)
    pid = (project.folder / "pid").read_text()
    assert os.popen(f"ps -o stat= -p {pid}").read().strip()[:1] in ("", "Z")


def test_nothing_saved_holds_a_secret_or_a_path(project, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_notForAnyoneElse")
    source = (
        "import os\ndef run(seed):\n print(os.environ['HF_TOKEN'])\n"
        " assert seed < 2, os.getcwd() + '/x'\n return {'score': 1}"
    )
    assert own(project, source).run(allow_code=True).exit_code == 3
    saved = [
        p.read_bytes()
        for top in (project.out, project.cache)
        for p in top.rglob("*")
        if p.is_file()
    ]
    assert any(b"$HF_TOKEN" in content for content in saved)
    for private in (b"hf_notForAnyoneElse", bytes(project.folder)):
        assert not any(private in content for content in saved)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"python": "probes.py:run"}, "Did you mean 'probe.py'"),
        ({"python": "probe.py:runs"}, "Did you mean 'run'"),
        ({"python": "probe.py"}, "like probe.py:run"),
        ({"command": "python probe.py"}, "without a shell"),
        ({"command": ["python", "probe.py"]}, "{out}"),
        ({"command": ["python", "{out}", "{sede}"]}, "Did you mean 'seed'"),
    ],
)
def test_mistakes_are_found_without_running(project, entry, words):
    with pytest.raises(harness.InputError, match=words):
        harness.validate(own(project, "def run(seed): pass", entry=entry).file)


def test_a_numeric_condition_is_never_averaged_unasked(project):
    source = "def run(seed, rate): return {'split': 'test', 'score': rate + seed}"
    forgetful = claim({**CHECK, "where": {"split": "test"}})
    with pytest.raises(harness.InputError, match="'rate' varies"):
        own(project, source, forgetful, conditions={"rate": [0.1, 9]}).run(allow_code=True)


def test_looks_must_count_the_unit_of_the_checks(project):
    by_item = claim({**CHECK, "unit": "item", "pool": "seed"}, looks=[2])
    with pytest.raises(harness.InputError, match="`looks` count seed"):
        harness.validate(own(project, "def run(seed): pass", by_item).file)


def test_a_misspelt_level_is_found_though_the_claim_could_stop_early(project):
    source = "def run(seed): return {'split': ['test', 'val'], 'score': 99 + seed}"
    misspelt = claim({**CHECK, "where": {"split": {"not": "vall"}}}, looks=[3])
    with pytest.raises(harness.InputError, match="Did you mean 'val'"):
        own(project, source, misspelt, seeds=4).run(allow_code=True)


def test_files_reached_indirectly_are_in_the_key(project):
    files = {"src/probe.py": "import pkg.a\ndef run(seed, files): pass", "src/pkg/b.py": ""}
    files |= {"src/pkg/a.py": "from .b import *", "big/rows.txt": "", "study/listed.txt": ""}
    for name, text in files.items():
        (project.folder / name).parent.mkdir(exist_ok=True, parents=True)
        (project.folder / name).write_text(text)
    (project.folder / "study/data").mkdir()
    (project.folder / "study/data/train").symlink_to(project.folder / "big")
    project.file = project.folder / "study/paper.yaml"
    entry = {"python": "../src/probe.py:run", "inputs": "data", "with": {"files": ["listed.txt"]}}
    project.write({"own": entry}, claim(CHECK))

    def key():
        (study,) = load_studies(project.file, "standard")
        return Keys(Locator(study.folder))[study.origins["own"].jobs[0]]

    keys = {key()}
    for name in ("src/pkg/b.py", "big/rows.txt", "study/listed.txt"):
        (project.folder / name).write_text("x = 1")
        keys.add(key())
    assert len(keys) == 4


def test_code_edited_during_a_run_stores_nothing(project):
    source = "def run(seed):\n open(__file__, 'a').write('#')\n return {'score': 1}\n"
    assert "changed during the run" in own(project, source, seeds=1).claim(allow_code=True).reason
    assert not list(project.cache.rglob("*.zip"))


def test_text_where_a_number_is_due_is_that_claims_error(project):
    run = own(project, "def run(seed): return {'score': seed or 'diverged'}").run(allow_code=True)
    assert run.exit_code == 3
    assert "'diverged' is not a number" in run.papers[0].claims[0].reason


def test_a_hidden_file_among_the_inputs_counts(project):
    (hidden := project.folder / "conf" / ".hydra").mkdir(parents=True)
    (project.folder / "gain.py").write_text(
        "def run(seed): return {'score': float(open('conf/.hydra/gain').read()) * (9 + seed)}"
    )
    project.write(
        {"own": {"python": "gain.py:run", "inputs": ["conf"], "with": {"seeds": 3}}},
        claim({"measure": "score", "unit": "seed", "method": "t", "expect": {"above": 0}}),
    )
    for gain, verdict in [("1", "pass"), ("-1", "fail")]:
        (hidden / "gain").write_text(gain)
        assert project.claim(allow_code=True).verdict == verdict
