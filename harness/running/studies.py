"""Running one study from its jobs to its results folder."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from harness.audit.findings import audit_findings
from harness.claims.study import Study
from harness.locks.lockfile import Lock
from harness.locks.standing import with_standing
from harness.outputs.folder import read_history, write_folder
from harness.outputs.observations import encode_observations
from harness.outputs.provenance import experiment_record
from harness.results import PaperRecord, Provenance, Results, ReviewRecord
from harness.running.observer import JobObserver
from harness.running.runner import Runner
from harness.running.user_tables import columns_in_use
from harness.tables.table import Table
from harness.verdicts.looks import judge_study


def told(study: Study) -> dict[str, object]:
    """The parts of the results that follow from the claim file alone."""
    return {
        "paper": PaperRecord(**study.file.paper.model_dump()),
        "audit": audit_findings(study.file.audit),
        "review": ReviewRecord(**study.file.review.model_dump()),
    }


def run_study(
    study: Study,
    user_tables: Mapping[str, Table],
    lock: Lock,
    runner: Runner,
    provenance: Provenance,
    out: Path,
) -> Results:
    observer = JobObserver(study, user_tables, runner)
    judged = judge_study(study, observer)
    history = [past for past in read_history(out / study.name) if past.scale == study.scale]
    claims = with_standing(study, judged, lock, history)
    files, experiments = {provenance.claim_file: study.document.text.encode()}, []
    for name in (name for name in study.origins if name in observer.tables):
        record = experiment_record(name, observer)
        if record.observations:
            # A user's table may hold columns that were never meant to be published.
            columns = columns_in_use(study, name) if name in user_tables else None
            files[record.observations] = encode_observations(observer.tables[name], columns)
            digest = hashlib.sha256(files[record.observations]).hexdigest()
            record = record.model_copy(update={"observations_sha256": digest})
        experiments.append(record)
    results = Results.model_validate(
        {"name": study.name, "scale": study.scale, "claims": claims, **told(study)}
        | {"experiments": experiments, "provenance": provenance}
    )
    write_folder(out, results, files, runner.store)
    return results
