"""A paper's results folder."""

from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from harness.atomic import write_files
from harness.reports.render import render
from harness.results import RESULTS_FILE, Results


def write_folder(
    folder: Path, results: Results, claim_text: str, observations: Mapping[str, pa.Table]
) -> None:
    files = {results.provenance.claim_file: claim_text.encode()}
    for experiment in results.experiments:
        if experiment.observations:
            files[experiment.observations] = _parquet(observations[experiment.name])
    files |= render(results)
    files[RESULTS_FILE] = results.model_dump_json(indent=1).encode() + b"\n"
    stale = _written_before(folder) - {folder / name for name in files}
    write_files({folder / name: contents for name, contents in files.items()})
    for path in stale:
        path.unlink(missing_ok=True)


def _parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pyarrow.parquet.write_table(table, sink, compression="zstd")
    return bytes(sink.getvalue())


def _written_before(folder: Path) -> set[Path]:
    """Files that an earlier run's own results and report name. Nothing else is ever removed."""
    try:
        named = (folder / RESULTS_FILE).read_text("utf-8") + (folder / "report.md").read_text(
            "utf-8"
        )
    except (OSError, UnicodeDecodeError):
        return set()
    ours = [*folder.glob("observations/*.parquet"), *folder.glob("figures/*.svg")]
    return {path for path in ours if path.relative_to(folder).as_posix() in named}
