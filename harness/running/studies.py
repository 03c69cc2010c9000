"""Running one study from its jobs to its results folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.access.sources import Locator
from harness.claims.study import Study
from harness.outputs.folder import write_folder
from harness.outputs.provenance import experiment_record, provenance
from harness.results import PaperRecord, Results
from harness.running.observer import JobObserver
from harness.running.runner import Runner
from harness.running.store import Store
from harness.running.user_tables import columns_in_use
from harness.tables.table import Table
from harness.verdicts.looks import judge_study


def run_study(
    study: Study,
    user_tables: Mapping[str, Table],
    *,
    out: Path,
    cache: Path,
    data_dir: Path | None,
    only: Sequence[str],
    progress: bool,
) -> Results:
    runner = Runner(
        Store(cache), Locator(study.folder, data_dir), title=study.name, visible=progress
    )
    observer = JobObserver(study, user_tables, runner)
    claims = judge_study(study, observer)
    used = [name for name in study.origins if name in observer.tables]
    results = Results(
        name=study.name,
        paper=PaperRecord(**study.file.paper.model_dump()),
        scale=study.scale,
        claims=claims,
        experiments=[experiment_record(name, observer) for name in used],
        provenance=provenance(study, only=only, local_data=data_dir is not None),
    )
    observations = {name: observer.tables[name].data for name in used}
    # A user's table may hold columns that were never meant to be published.
    observations |= {
        name: table.data.select(sorted(columns_in_use(study, name)))
        for name, table in user_tables.items()
    }
    write_folder(out / study.name, results, study.document.text, observations)
    return results
