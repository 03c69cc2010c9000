"""Reaching the harness as its users do: a claim file in, results and reports out."""

import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import harness
from harness import registry
from harness.experiment import Experiment
from tests.direct import DirectContext


def claim_file(
    experiment: Mapping[str, Any], checks: Sequence[Mapping[str, Any]], **of_claims: Any
) -> Path:
    """With a claim for each check. The runner removes the folder."""
    claims = [
        {
            "id": f"claim-{number}",
            "statement": "It is above zero.",
            "falsifier": "It is not.",
            "checks": [{"id": "check", "expect": {"above": 0}, **check}],
            **of_claims,
        }
        for number, check in enumerate(checks)
    ]
    content = {"format": 1, "paper": {"title": "Benchmark"}, "experiments": {"rows": experiment}}
    path = Path(tempfile.mkdtemp()) / "benchmark.yaml"
    path.write_text(json.dumps({**content, "claims": claims}))
    return path


def judged(path: Path) -> harness.Results:
    (results,) = harness.run(
        path, out=path.parent / "out", cache=path.parent.parent / "store"
    ).papers
    if results.has_errors:
        raise RuntimeError(results.claims[0].reason)
    return results


def declared(uses: str, parameters: Mapping[str, Any]) -> Experiment:
    experiment = registry.find(uses)
    assert experiment
    return experiment.model_validate(parameters)


def direct_context() -> DirectContext:
    """Gives a baseline the data that the harness would read."""
    folder = os.environ.get("HARNESS_DATA_DIR")
    return DirectContext(folder and Path(folder))


def observed(uses: str, parameters: Mapping[str, Any], measure: str, unit: str) -> pd.DataFrame:
    """All rows of an experiment. Calls in one process share a store."""
    columns = declared(uses, parameters).columns()
    pool = [name for name, column in columns.items() if column.role == "condition"]
    check = {"measure": measure, "unit": unit, "pool": pool}
    judged(path := claim_file({"uses": uses, "with": parameters}, [check]))
    return pd.read_parquet(path.parent / "out/benchmark/observations/rows.parquet")
