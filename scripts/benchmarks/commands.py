"""Whole commands, from the interpreter's start to its exit."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial

from scripts.benchmarks.case import Case, Work


def cases() -> Iterator[Case]:
    yield Case("`--help`", "", partial(_command, "--help"), repeats=True)
    for size, path in [
        ("the largest study", "shipped:gpt2-robustness"),
        ("four studies", "shipped:"),
    ]:
        yield Case("`validate`", size, partial(_command, "validate", path), repeats=True)
    quick = partial(_command, "run", "shipped:", "--scale", "quick")
    yield Case(
        "Cached `quick` run", "four studies, jobs and figures in the store", quick, repeats=True
    )


def _command(*words: str) -> Work:
    """The first call fills the user's job store. Each call has an empty folder for its reports."""

    def call() -> int:
        folder = tempfile.mkdtemp()
        done = subprocess.run(["harness", *words], cwd=folder, capture_output=True, text=True)
        if done.returncode > 1:
            raise RuntimeError(done.stdout + done.stderr)
        return done.returncode

    call()
    return call
