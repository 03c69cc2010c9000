"""What a run used, in a form that names no person, host or absolute path."""

import hashlib
import platform
import shlex
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from harness.access.revisions import local_revision
from harness.claims.finding import SHIPPED, shipped_folder
from harness.claims.own_code import what_runs
from harness.claims.study import Study, code_to_run
from harness.jobs import Data, ExperimentError, Job, Model
from harness.results import ExperimentRecord, Provenance, SourceRecord
from harness.running.entries import Entry
from harness.running.hardware import describe_hardware
from harness.running.keys import job_code, libraries, lineage, version
from harness.running.observer import JobObserver
from harness.running.runner import Runner
from harness.running.tasks import Failure

CLAIM_FILE_COPY = "claim-file.yaml"
_JUDGING_LIBRARIES = ("claim-harness", "numpy", "scipy", "pyarrow", "matplotlib")


def judging_versions() -> dict[str, str]:
    return {
        "python": platform.python_version(),
        **{name: version(name) for name in _JUDGING_LIBRARIES},
    }


def provenance(study: Study, *, only: Sequence[str], local_data: bool) -> Provenance:
    path = study.document.path.resolve()
    inside = path.is_relative_to(Path.cwd())
    name = path.relative_to(Path.cwd()).as_posix() if inside else path.name
    if path.parent == shipped_folder() and (not inside or path.parent.name == "shipped"):
        name = f"{SHIPPED}{path.stem}"
    words = ["harness", "run", name, "--scale", study.scale]
    ours = [claim.spec.id for claim in study.claims if claim.spec.id in only]
    words += [word for claim in ours for word in ("--only", claim)]
    words += ["--data-dir", "DATA_DIR"] if local_data else []
    words += ["--allow-code"] if code_to_run(study) else []
    return Provenance(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        command=shlex.join(words),
        only=ours,
        claim_file=CLAIM_FILE_COPY,
        claim_file_sha256=hashlib.sha256(study.document.text.encode()).hexdigest(),
        versions=judging_versions(),
        hardware=describe_hardware(),
    )


def experiment_record(name: str, observer: JobObserver) -> ExperimentRecord:
    origin, table, runner = observer.study.origins[name], observer.tables[name], observer.runner
    record = ExperimentRecord(
        name=name,
        uses=what_runs(origin.entry),
        parameters=origin.parameters.model_dump(mode="json", by_alias=True, exclude_none=True),
        rows=len(table),
        observations=f"observations/{name}.parquet" if len(table) else None,
    )
    if table.path:
        revision = local_revision(table.path)
        source = SourceRecord(kind="table", name=table.path.name, revision=revision)
        return record.model_copy(update={"sources": [source]})
    everything = lineage(observer.jobs_of(name))
    jobs = [each for each in everything if isinstance(each, Job)]
    outcomes = [runner.outcome(job) for job in jobs]
    entries = [outcome for outcome in outcomes if isinstance(outcome, Entry)]
    failures = (outcome for outcome in outcomes if isinstance(outcome, Failure))
    failure = next(failures, observer.malformed.get(name))
    tallies: dict[str, set[str | int]] = {}
    for entry in entries:
        for label, ids in entry.tallies.items():
            tallies.setdefault(label, set()).update(ids)
    computed = len(runner.computed.intersection(jobs))
    versions = {n: v for job in jobs if entries for n, v in libraries(job).items() if v != "absent"}
    return record.model_copy(
        update={
            "sources": _sources([each for each in everything if not isinstance(each, Job)], runner),
            "code": hashlib.sha256(repr(sorted(set(map(job_code, jobs)))).encode()).hexdigest(),
            "libraries": dict(sorted(versions.items())),
            "hardware": sorted({entry.hardware for entry in entries}),
            "computed": computed,
            "reused": len(entries) - computed,
            "seconds": round(sum(entry.seconds for entry in entries), 1),
            "tallies": {label: len(ids) for label, ids in sorted(tallies.items())},
            "error": failure.message if failure else None,
            "log": (failure and failure.log) or None,
        }
    )


def _sources(wanted: Sequence[Data | Model], runner: Runner) -> list[SourceRecord]:
    records = []
    for each in sorted(wanted, key=lambda each: each.name):
        try:
            source = runner.locator.locate(each)
        except ExperimentError:
            continue
        name = Path(each.name).name if Path(each.name).is_absolute() else each.name
        name += f" ({source.config})" if source.config else ""
        is_data = isinstance(each, Data)
        records.append(
            SourceRecord(kind="data" if is_data else "model", name=name, revision=source.revision)
        )
    return records
