"""Running a user's code in a process of its own, so that a crash or a hang costs one job."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from harness.access.revisions import local_revision
from harness.jobs import Context, ExperimentError, Output
from harness.measure.own import call
from harness.measure.own.jobs import OUT, OwnJob
from harness.measure.own.rows import read_rows

_LOG_BYTES = 4000


def run(jobs: Sequence[OwnJob], context: Context) -> Iterator[Output]:
    for job in jobs:
        with tempfile.TemporaryDirectory() as scratch:
            out, log = Path(scratch, "rows"), Path(scratch, "log")
            log.touch()
            try:
                _execute(job, _working_folder(job, context, Path(scratch)), out, log)
                _require_unchanged(job, context)
                arguments = json.loads(job.arguments)
                rows = read_rows(out, {name: arguments[name] for name in job.labelled})
            except ExperimentError as error:
                with log.open("rb") as file:
                    file.seek(max(0, log.stat().st_size - _LOG_BYTES))
                    error.add_note(file.read().decode(errors="replace"))
                raise
        yield Output(rows)


def _require_unchanged(job: OwnJob, context: Context) -> None:
    """Rows made from an edited file must not be stored under the key of its old contents."""
    for name, data in job.files:
        source = context.source(data)
        path = Path(source.location)
        if not path.exists() or local_revision(path) != source.revision:
            raise ExperimentError(
                f"{name} changed during the run. Leave it as it is, and run again."
            )


def _working_folder(job: OwnJob, context: Context, scratch: Path) -> Path:
    """The claim file's folder or, on a worker that was sent the files, a copy of their layout."""
    folder = Path(job.folder)
    found = {name: Path(context.source(data).location) for name, data in job.files}
    if folder.is_dir() and all(path == (folder / name).resolve() for name, path in found.items()):
        return folder
    copy = scratch.joinpath("files", *folder.parts[1:])
    copy.mkdir(parents=True)
    for name, path in found.items():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(path, copy / name, dirs_exist_ok=True)
        else:
            shutil.copy(path, copy / name)
    return copy


def _execute(job: OwnJob, folder: Path, out: Path, log: Path) -> None:
    if job.python:
        words = [sys.executable, "-P", call.__file__, job.python, job.arguments, str(out)]
    else:
        words = [word.replace(OUT, str(out)) for word in job.command]
    environment = {
        **os.environ,
        # `python` then means the interpreter whose library versions are in the job's key.
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")]),
        # Bytecode is trusted by size and second, so a quick edit could otherwise run stale code.
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONUNBUFFERED": "1",
    }
    with log.open("wb") as printed:
        try:
            process = subprocess.Popen(
                words,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            raise ExperimentError(f"{words[0]} cannot be started: {error.strerror}.") from None
    try:
        status = process.wait(job.timeout)
    except subprocess.TimeoutExpired:
        message = f"It was stopped after {job.timeout:g} s. Raise `timeout` if it needs longer."
        raise ExperimentError(message) from None
    finally:
        if sys.platform != "win32":
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
    if status < 0:
        raise ExperimentError(f"It was killed by signal {-status} ({signal.strsignal(-status)}).")
    if status:
        last = log.read_bytes()[-_LOG_BYTES:].decode(errors="replace").strip().rpartition("\n")[2]
        raise ExperimentError(f"It exited with status {status}. {last[:300]}".strip())
