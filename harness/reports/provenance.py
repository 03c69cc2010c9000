"""Where a report's numbers came from."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from harness.readable import significant
from harness.results import ExperimentRecord, Results

Facts = list[tuple[str, str]]


@dataclass(frozen=True)
class ExperimentView:
    name: str
    facts: Facts
    parameters: Facts
    log: str | None


@dataclass(frozen=True)
class ProvenanceView:
    facts: Facts
    experiments: list[ExperimentView]
    command: str


def facts(values: Mapping[str, str | None]) -> Facts:
    """The names and values that have something to say."""
    return [(name, value) for name, value in values.items() if value]


def provenance_view(results: Results) -> ProvenanceView:
    run = results.provenance
    return ProvenanceView(
        facts=facts(
            {
                "Created": run.created,
                "Scale": results.scale,
                "Claim file": run.claim_file,
                "Its SHA-256": run.claim_file_sha256,
                "Versions": _versions(run.versions),
                "Hardware": run.hardware,
                "Jobs": jobs_text(results.experiments),
                "Claims chosen": ", ".join(run.only),
            }
        ),
        experiments=[_experiment(experiment) for experiment in results.experiments],
        command=run.command,
    )


def _experiment(experiment: ExperimentRecord) -> ExperimentView:
    what = facts({"Uses": experiment.uses, "Error": experiment.error})
    sources = [
        (source.kind.capitalize(), f"{source.name} at {source.revision}")
        for source in experiment.sources
    ]
    where = f" in {experiment.observations}" if experiment.observations else ""
    how = {
        "Code hash": experiment.code,
        "Libraries": _versions(experiment.libraries),
        "Hardware": "; ".join(experiment.hardware),
        "Jobs": jobs_text([experiment]),
        "Time in jobs": _duration(experiment.seconds) if experiment.seconds else None,
        "Rows": f"{experiment.rows:,}{where}",
        "Tallies": "; ".join(f"{name}: {count:,}" for name, count in experiment.tallies.items()),
    }
    parameters = [
        (name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
        for name, value in experiment.parameters.items()
    ]
    return ExperimentView(experiment.name, what + sources + facts(how), parameters, experiment.log)


def _versions(versions: Mapping[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items())


def jobs_text(experiments: Sequence[ExperimentRecord]) -> str | None:
    computed = sum(experiment.computed for experiment in experiments)
    reused = sum(experiment.reused for experiment in experiments)
    return f"{computed:,} computed, {reused:,} reused" if computed or reused else None


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{significant(seconds, 2)} s"
    return f"{timedelta(seconds=round(seconds))} (h:mm:ss)"
