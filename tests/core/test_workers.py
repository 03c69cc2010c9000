"""Local processes and a real Dask cluster give a serial run's rows, also when a worker dies."""

import json
import os
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import harness
from tests.core.test_faults import entries, wait_for
from tests.project import TOY_GAP, Project, claim

CLOSE = claim({**TOY_GAP, "difference": {"arm": ["c", "b"]}}, id="close", looks=[10])


def toy(project):
    return project.toy(claim(TOY_GAP, looks=[10]), CLOSE, seeds=20, means={"a": 9, "b": 0, "c": 1})


def assert_as_serial(project, run):
    serial = project.run(out="serial", cache="serial-cache", allow_code=True)
    assert run.papers[0].claims == serial.papers[0].claims
    for record in serial.papers[0].experiments:
        ours, theirs = (
            pd.read_parquet(each.out / "paper" / record.observations) for each in (run, serial)
        )
        pd.testing.assert_frame_equal(ours, theirs)


def test_local_workers_survive_a_death_and_share_the_cores(project, monkeypatch):
    import psutil

    monkeypatch.setenv("TOY_PAUSE", "0.02")

    def kill_one():
        wait_for(lambda: len(entries(project)) > 3)
        next(
            p for p in psutil.Process().children() if "LokyProcess" in " ".join(p.cmdline())
        ).kill()

    with ThreadPoolExecutor() as pool:
        killing = pool.submit(kill_one)
        run = toy(project).run(workers=2)
        killing.result()
    monkeypatch.delenv("TOY_PAUSE")
    assert_as_serial(project, run)
    threads = max(1, len(os.sched_getaffinity(0)) // 2)
    assert f" {threads} thread" in run.papers[0].experiments[0].hardware[0]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler and two workers on loopback, each in a folder of its own."""
    home = Project(tmp_path_factory.mktemp("cluster"))
    file = home.folder / "scheduler.json"
    quiet = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        file,
    ]
    processes = [home.start("scheduler", "--port", 0, *quiet, python=("-m", "dask"))]
    for number in range(2):
        own = ["--no-nanny", "--nthreads", 1, "--local-directory", home.folder / str(number)]
        processes.append(
            home.start("worker", *own, *quiet, python=("-m", "dask"), TOY_PAUSE="0.02")
        )
    for process in processes:
        threading.Thread(target=process.stdout.read, daemon=True).start()
    try:
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        from distributed import Client

        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()


def test_workers_are_sent_the_files_that_own_code_needs(project, cluster):
    (project.folder / "data").mkdir()
    (project.folder / "data" / "base.txt").write_text("10")
    source = (
        "import os\ndef run(seed):\n score = seed + int(open('data/base.txt').read())\n"
        " return {'score': score, 'beside': os.path.exists('paper.yaml')}"
    )
    (project.folder / "probe.py").write_text(source)
    check = {"measure": "score", "unit": "seed", "method": "t", "expect": {"above": 0}}
    project.write(
        {"own": {"python": "probe.py:run", "inputs": ["data"], "with": {"seeds": 3}}}, claim(check)
    )
    assert project.claim(scheduler=cluster[0], allow_code=True).checks[0].estimate == 11
    assert not pd.read_parquet(project.out / "paper/observations/own.parquet").beside.any()


def test_a_worker_with_other_versions_stores_nothing(project, cluster, monkeypatch):
    monkeypatch.setattr("harness.running.keys.version", lambda name: "0")
    assert "differs from the client in: numpy" in project.toy().claim(scheduler=cluster[0]).reason
    assert not entries(project)


def test_a_cluster_survives_a_killed_worker(project, cluster):
    address, workers = cluster

    def kill_one():
        wait_for(lambda: len(entries(project)) > 3)
        workers[0].send_signal(signal.SIGKILL)
        return len(entries(project))

    with ThreadPoolExecutor() as pool:
        killing = pool.submit(kill_one)
        run = toy(project).run(scheduler=address)
        assert killing.result() < len(entries(project))
    assert not project.computed()
    assert_as_serial(project, run)


def test_no_scheduler_is_one_clear_error(project, monkeypatch):
    monkeypatch.setattr("harness.running.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed, pytest.raises(harness.InputError, match="No Dask scheduler"):
        closed.bind(("127.0.0.1", 0))
        project.toy().run(scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
