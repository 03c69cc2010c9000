"""Putting simulated samples through a parsed claim and the verdict path of a real run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from harness.calibration.designs import Drawn
from harness.calibration.scenes import Scene
from harness.claims.document import Document
from harness.claims.parsing import parse
from harness.claims.schema import FORMAT, ClaimFile
from harness.claims.study import ScaledClaim, Study, at_scale
from harness.results import ClaimResult
from harness.tables.table import Table
from harness.verdicts.looks import Need, judge_study, schedule
from harness.verdicts.rows import LOOK_COLUMN


@dataclass(frozen=True)
class _Observed:
    """All rows are at hand. The verdict path itself hides those beyond a look."""

    tables: Mapping[str, Table]
    planned: int

    def observe(self, needs: Sequence[Need]) -> Mapping[str, Table]:
        return self.tables

    def trouble(self, need: Need) -> None:
        return None

    def looks(self, claim: ScaledClaim) -> Sequence[int]:
        return schedule(claim.spec.looks, self.planned)


def judged(scene: Scene, units: int, drawn: Drawn, margin: float) -> Iterator[ClaimResult]:
    """One result for each `scene.checks` samples."""
    study = _study(scene, drawn, margin)
    samples, rows = drawn.measures["y"].shape
    labels = {"unit": np.arange(rows), **drawn.labels}
    fixed = {n: pa.array(v) for n, v in {**labels, LOOK_COLUMN: labels["unit"] + 1}.items()}
    for first in range(0, samples, scene.checks):
        tables = {
            name: Table(pa.table(fixed | {n: v[sample] for n, v in drawn.measures.items()}))
            for sample, name in enumerate(study.origins, first)
        }
        yield from judge_study(study, _Observed(tables, units))


def _study(scene: Scene, drawn: Drawn, margin: float) -> Study:
    names = [f"sample-{number}" for number in range(scene.checks)]
    expect = {scene.expect: [margin, margin] if scene.expect == "between" else margin}
    check = {"measure": "y", "unit": "unit", "expect": expect, **drawn.check}
    claim = {
        "id": scene.kind,
        "statement": "The truth lies in the expected region.",
        "falsifier": "It lies outside.",
        "looks": scene.looks,
        "checks": [{"id": name, "experiment": name, **check} for name in names],
    }
    data = {
        "format": FORMAT,
        "paper": {"title": "Calibration"},
        "experiments": {name: {"table": f"{name}.csv"} for name in names},
        "claims": [claim],
    }
    return at_scale(Document(Path("calibration.yaml"), "", data), parse(ClaimFile, data), "paper")
