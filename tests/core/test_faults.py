"""Nothing finished is lost, nothing partial is read as whole, and the last good report stays."""

import errno
import os
import random
import signal
import time
import zipfile

import numpy as np
import pytest

import harness
from harness.access.sources import Locator
from harness.cli import main
from harness.jobs import ExperimentError, Output
from harness.results import Results
from harness.running.entries import decode_output, encode
from harness.running.store import Store
from tests.project import TOY_GAP, claim

# Imports once, then forks a run for each line of input, so that twenty kills cost one start-up.
FORKING = """
import os, sys, harness
harness.run("paper.yaml", out="warm", cache="warm-cache")
print("ready", flush=True)
os.environ["TOY_PAUSE"] = "0.002"
from pathlib import Path
stored, log = set(), Path("toy.log")
for line in open("moments"):
    log.write_text("")
    if not (pid := os.fork()):
        harness.run("paper.yaml", fresh=line.endswith("fresh\\n"))
        os._exit(0)
    import time; time.sleep(float(line.split()[0]))
    os.kill(pid, 9)
    os.waitpid(pid, 0)
    assert harness.verify("out") == {Path("out/paper"): []}
    before, stored = stored, set(Path("cache").rglob("*.zip"))
    assert before <= stored
    # Only the job in hand may be lost.
    assert "fresh" in line or len(stored - before) >= len(log.read_text().splitlines()) - 1
"""


def entries(project):
    return sorted(project.cache.rglob("*.zip"))


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_twenty_kills_lose_no_finished_job_and_spoil_no_report(project):
    expected = project.toy(seeds=30).run(cache="elsewhere").papers[0].claims
    started = time.monotonic()
    project.run(cache="elsewhere", fresh=True)
    whole_run = time.monotonic() - started + 0.12
    generator = random.Random(0)
    moments = [f"{generator.uniform(0, whole_run / 10)}\n" for _ in range(10)]
    moments += [f"{generator.uniform(0, whole_run * 1.2)} fresh\n" for _ in range(10)]
    (project.folder / "moments").write_text("".join(moments))
    process = project.start(python=("-W", "ignore", "-c", FORKING))
    assert (process.communicate()[0], process.returncode) == ("ready\n", 0)
    store, finished = Store(project.cache), entries(project)
    assert finished
    assert all(store.get(path.stem, whole=True) for path in finished)
    project.computed()
    assert project.run().papers[0].claims == expected
    assert len(project.computed()) == 61 - len(finished)


def test_ctrl_c_keeps_finished_jobs(project):
    process = project.toy().start("run", "paper.yaml", TOY_PAUSE="0.2")
    wait_for(lambda: len(entries(project)) >= 3)
    process.send_signal(signal.SIGINT)
    assert "run again to resume" in process.communicate()[0]
    assert process.returncode == 130
    finished = len(entries(project))
    assert project.run().papers[0].experiments[0].reused == finished


@pytest.mark.parametrize("writes", [0, 1, 2, 4, 6])
def test_a_full_disk_leaves_the_store_and_the_report_whole(project, monkeypatch, capsys, writes):
    project.toy().run()
    before = {path: path.read_bytes() for path in project.out.rglob("*") if path.is_file()}
    room = iter(range(writes))

    def fsync(descriptor):
        if next(room, None) is None:
            os.ftruncate(descriptor, 10)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        project.toy(seeds=11)
        assert main(["run", "paper.yaml"]) == 3
    assert "No space left" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in project.out.rglob("*") if path.is_file()} == before
    assert project.run().papers[0].experiments[0].computed == max(0, 2 - writes)


def test_no_truncation_or_flipped_byte_is_read_as_another_output(tmp_path):
    store, key = Store(tmp_path), "ab" * 32
    output = Output({"x": [1.5]}, {"first": np.arange(3), "second": np.ones(2)})
    whole = encode(key, output, seconds=1, gflop=1, hardware="any")
    store.put(key, whole)
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    misses = 0
    for damaged in [*flipped, *(whole[:end] for end in range(0, len(whole), 7))]:
        store.path(key).write_bytes(damaged)
        if store.get(key, whole=True) is None:
            misses += 1
            continue
        read = decode_output(store.path(key))
        assert read.rows == output.rows
        assert {name: a.tolist() for name, a in read.artefacts.items()} == {
            "first": [0, 1, 2],
            "second": [1, 1],
        }
    assert misses > len(whole) / 2


def test_damaged_and_swapped_entries_are_recomputed(project):
    expected = project.toy().claim()
    stage = max(entries(project), key=lambda path: path.stat().st_size)
    first, second, third = [path for path in entries(project) if path != stage][:3]
    first.write_bytes(first.read_bytes()[:-30])
    second.write_bytes(third.read_bytes())
    stage.write_bytes(stage.read_bytes().replace(bytes(800), b"\x01" * 800, 1))
    project.computed()
    assert project.claim() == expected
    assert len(project.computed()) == 3


def test_the_store_holds_no_pickles(project):
    project.toy().run()
    names = {name for path in entries(project) for name in zipfile.ZipFile(path).namelist()}
    assert names == {"about.json", "rows.arrow", "artefacts/offset"}
    with pytest.raises(ValueError, match="pickle"):
        encode("k", Output(artefacts={"a": np.array([{}])}), seconds=0, gflop=0, hardware="")


def test_two_runs_share_a_store_and_a_results_folder(project):
    expected = project.toy().claim(cache="elsewhere", out="other")
    processes = [project.start("run", "paper.yaml", TOY_PAUSE="0.03") for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert Results.load(project.out / "paper").claims == [expected]
    assert harness.verify(project.out) == {project.out / "paper": []}
    assert len((project.out / "paper" / "history.jsonl").read_text().splitlines()) == 2


def test_a_hub_that_fails_midway_costs_only_its_claims_and_keeps_the_last_good_report(
    project, monkeypatch
):
    (project.folder / "set").mkdir()
    experiments = {
        "a": {"uses": "toy-draws"},
        "b": {"uses": "toy-draws", "with": {"dataset": "set"}},
    }
    project.write(
        experiments, *(claim({**TOY_GAP, "experiment": name}, id=name) for name in "ab")
    ).run()
    good = (project.out / "paper" / "report.html").read_bytes()

    def unreachable(self, data):
        raise ExperimentError("The hub went away.")

    with monkeypatch.context() as patch:
        patch.setattr(Locator, "_data", unreachable)
        for _ in range(2):
            assert list(project.run().verdicts.values()) == ["pass", "error"]
    last_good = project.out / "paper" / "last-good"
    assert (last_good / "report.html").read_bytes() == good
    assert harness.verify(last_good) == {last_good: []}
    project.computed()
    assert project.run().exit_code == 0
    assert not project.computed()
    assert not last_good.exists()


def test_other_files_in_the_results_folder_are_left_alone(project):
    project.toy().run()
    theirs = [project.out / "index.html", project.out / "paper" / "figures" / "mine.svg"]
    for path in theirs:
        path.write_text("mine")
    project.toy(claim(TOY_GAP, id="renamed")).run()
    assert [path.read_text() for path in theirs] == ["mine", "mine"]
    assert len(list((project.out / "paper" / "figures").iterdir())) == 1 + (
        project.out / "paper" / "report.md"
    ).read_text().count(".svg)")


def test_the_cache_command_prunes_what_is_unused(project, capsys):
    project.toy(seeds=12).run()
    for path in entries(project):
        os.utime(path, (0, 0))
    project.toy().run()
    assert main(["cache"]) == main(["cache", "--older-than", "30"]) == 0
    assert "25 entries" in capsys.readouterr().out
    assert len(entries(project)) == 21
    assert main(["cache", "--max-size", "0"]) == 0
    assert not entries(project)


def test_results_beside_the_users_files_remove_and_replace_none(project):
    folder = project.folder / "paper"
    folder.mkdir()
    for path in (folder / "runs.csv", folder / "report.md", project.folder / "badge.svg"):
        path.write_text("mine")
    project.toy(claim(TOY_GAP, statement="It holds on our runs (runs.csv) and [these](runs.csv)."))
    with pytest.raises(harness.InputError, match="would overwrite"):
        project.run(out=".")
    (folder / "report.md").unlink()
    project.run(out=".")
    project.run(out=".")
    assert (folder / "runs.csv").read_text() == (project.folder / "badge.svg").read_text() == "mine"
