"""A user's project in a temporary folder."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

import harness

ROOT = Path(__file__).parent.parent
SLEEP_A = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2]
SLEEP_B = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
TOY_GAP = {
    "measure": "score",
    "unit": "seed",
    "where": {"phase": "late"},
    "difference": {"arm": ["a", "b"]},
    "expect": {"above": 1},
}


def arms(**scores):
    """A table with a row per model and seed."""
    return [
        {"model": model, "seed": seed, "score": score}
        for model, values in scores.items()
        for seed, score in enumerate(values)
    ]


def claim(*checks, id="claim", **more):
    checks = [{"id": f"check-{number}", **check} for number, check in enumerate(checks, 1)]
    return {"id": id, "statement": "It is so.", "falsifier": "It is not.", "checks": checks, **more}


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.file = folder / "paper.yaml"
        self.out = folder / "out"
        self.cache = folder / "cache"
        self.log = folder / "toy.log"

    def write(self, experiments, *claims, **more):
        content = {"format": 1, "paper": {"title": "A paper"}, "experiments": experiments}
        self.file.write_text(
            yaml.safe_dump({**content, **more, "claims": list(claims)}, sort_keys=False)
        )
        return self

    def table(self, rows, *claims, **more):
        pd.DataFrame(rows).to_csv(self.folder / "runs.csv", index=False)
        return self.write({"runs": {"table": "runs.csv"}}, *claims, **more)

    def toy(self, *claims, scales=None, **parameters):
        experiments = {"draws": {"uses": "toy-draws", "with": parameters}}
        return self.write(experiments, *(claims or [claim(TOY_GAP)]), scales=scales or {})

    def run(self, **options):
        return harness.run(self.file, **{"out": self.out, "cache": self.cache, **options})

    def claim(self, **options):
        return self.run(**options).papers[0].claims[0]

    def check(self, rows, **check):
        defaults = {"measure": "score", "unit": "seed", "expect": {"above": 0}}
        return self.table(rows, claim({**defaults, **check})).claim().checks[0]

    def computed(self):
        """What the toy experiment has computed since this was last asked."""
        events = self.log.read_text().splitlines() if self.log.exists() else []
        self.log.unlink(missing_ok=True)
        return events

    def start(self, *words, python=("-m", "harness"), **environment):
        path = os.pathsep.join(map(str, (ROOT, ROOT / "tests" / "plugin")))
        return subprocess.Popen(
            [sys.executable, *python, *map(str, words)],
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": path, **environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
