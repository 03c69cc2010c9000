"""A package's experiment: normal draws with known means, and a shared first stage."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.access.sampling import stream
from harness.experiment import Column, Experiment
from harness.jobs import Data, ExperimentError, Job, Output


def note(event):
    if path := os.environ.get("TOY_LOG"):
        with Path(path).open("a") as log:
            print(event, file=log)


@dataclass(frozen=True, kw_only=True)
class Stage(Job):
    function = "toy.draws:stage"
    libraries = ("numpy",)
    offset: float
    data: Data | None


def stage(jobs, context):
    for job in jobs:
        note("stage")
        yield Output(artefacts={"offset": np.full(1000, job.offset)})


@dataclass(frozen=True, kw_only=True)
class Draw(Job):
    function = "toy.draws:draw"
    libraries = ("numpy",)
    first: Stage
    arm: str
    mean: float
    seed: int
    salt: int

    def group(self):
        return self.arm


def draw(jobs, context):
    for job in jobs:
        if job.arm == "refuses":
            raise ExperimentError("This arm cannot run.")
        if job.arm == "crashes":
            raise ZeroDivisionError("by design")
        if os.environ.get("TOY_INTERRUPT") == f"{job.arm} {job.seed}":
            raise KeyboardInterrupt
        time.sleep(float(os.environ.get("TOY_PAUSE", 0)))
        offset = context.output(job.first).artefacts["offset"].mean()
        noise = stream(job.salt, job.arm, job.seed).normal(size=2)
        note(f"{job.arm} {job.seed}")
        rows = {"phase": ["early", "late"], "score": offset + job.mean + noise}
        yield Output(rows, tallies={"odd seeds": [job.seed] * (job.seed % 2)})


class Draws(Experiment):
    """Normal draws."""

    means: dict[str, float] = {"a": 5.0, "b": 0.0}  # noqa: RUF012
    seeds: int = 10
    offset: float = 0.0
    salt: int = 0
    dataset: str | None = None

    def columns(self):
        return {
            "arm": Column("condition", "The arm.", str),
            "seed": Column("unit", "The seed.", int),
            "phase": Column("condition", "One of two draws.", str, ["early", "late"]),
            "score": Column("measure", "The draw."),
        }

    def jobs(self):
        first = Stage(offset=self.offset, data=Data(self.dataset) if self.dataset else None)
        for arm, mean in self.means.items():
            for seed in range(self.seeds):
                yield Draw(
                    first=first,
                    arm=arm,
                    mean=mean,
                    seed=seed,
                    salt=self.salt,
                    labels={"arm": arm, "seed": seed},
                    units=range(seed, seed + 1),
                )
