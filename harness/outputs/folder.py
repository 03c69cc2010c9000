"""Writing a paper's results folder, and the index over such folders."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from harness.atomic import write_files
from harness.claims.schema import ClaimFile
from harness.errors import InputError
from harness.outputs.provenance import CLAIM_FILE_COPY
from harness.reports.figures import Drawings
from harness.reports.index import render_index
from harness.reports.render import render
from harness.results import HISTORY_FILE, RESULTS_FILE, PastRun, Results
from harness.verdicts.checks import as_part, units_seen

LAST_GOOD = "last-good"
_FIGURE = re.compile(r"figures/.+\.svg")
_OURS = '<meta name="generator" content="claim-harness">'


def saved_results(folder: Path) -> Results | None:
    try:
        return Results.load(folder / RESULTS_FILE)
    except InputError:
        return None


def is_ours(folder: Path) -> bool:
    return (folder / CLAIM_FILE_COPY).exists()


def require_ours(folder: Path) -> None:
    """Results may share a folder with other files, but must not replace any. History only grows."""
    for name in (RESULTS_FILE, "report.html", "report.md", "badge.svg"):
        if (folder / name).exists() and not is_ours(folder):
            raise InputError(
                "A run would overwrite this file. Choose another --out.", folder / name
            )


def require_same_paper(folder: Path, file: ClaimFile) -> None:
    """Two claim files may share a name, as those of `harness init` do."""
    saved, ids = saved_results(folder), {claim.id for claim in file.claims}
    if saved and saved.paper.title != file.paper.title and not ids & {c.id for c in saved.claims}:
        found = f"This holds the results of another paper, '{saved.paper.title}'"
        raise InputError(f"{found}. Choose another --out.", folder)


def write_folder(
    out: Path, results: Results, files: Mapping[str, bytes], drawings: Drawings
) -> None:
    """`files` are the claim file and observations. Runs that share `out` take turns."""
    folder = out / results.name
    contents = {**files, **render(results, kept=drawings)}
    out.mkdir(parents=True, exist_ok=True)
    with FileLock(out / ".lock"):
        before = saved_results(folder)
        earlier = _files_of(folder, before)
        kept = _files_of(folder / LAST_GOOD, saved_results(folder / LAST_GOOD))
        written = {}
        if results.has_errors and before and not before.has_errors:
            written = {folder / LAST_GOOD / p.relative_to(folder): p.read_bytes() for p in earlier}
        elif results.has_errors:
            kept = set()
        written |= {folder / name: content for name, content in contents.items()}
        written[folder / HISTORY_FILE] = _history_with(folder, results)
        # Last, so that whoever finds new results finds all that they name.
        written[folder / RESULTS_FILE] = results.model_dump_json(indent=1).encode() + b"\n"
        write_files(written)
        for path in (earlier | kept) - set(written):
            path.unlink(missing_ok=True)
        for emptied in sorted({path.parent for path in kept}, reverse=True):
            with suppress(OSError):
                emptied.rmdir()


def _files_of(folder: Path, results: Results | None) -> set[Path]:
    """What a run wrote there, by its own account. Nothing else is ever removed."""
    if results is None:
        return set()
    report = folder / "report.md"
    linked = report.read_text("utf-8") if report.exists() else ""
    names = {RESULTS_FILE, "report.html", "report.md", "badge.svg", results.provenance.claim_file}
    names |= {record.observations for record in results.experiments if record.observations}
    present = {
        p.relative_to(folder).as_posix(): p
        for pattern in ("*", "*/*")
        for p in folder.glob(pattern)
    }
    return {
        path
        for name, path in present.items()
        if name in names or (_FIGURE.fullmatch(name) and f"]({name})" in linked)
    }


def _history_with(folder: Path, results: Results) -> bytes:
    checks = [
        as_part(f"{claim.id}/{check.id}", check)
        for claim in results.claims
        for check in claim.checks
    ]
    locks = {c.id: c.lock.lock_id for c in results.claims if c.lock and c.lock.lock_id}
    locked = [claim for claim in results.claims if claim.id in locks]
    units = {f"{c.id}/{check.id}": units_seen(check) for c in locked for check in c.checks}
    line = PastRun(
        created=results.provenance.created,
        scale=results.scale,
        checks=checks,
        locks=locks,
        units=units,
    )
    path = folder / HISTORY_FILE
    lines = path.read_bytes().splitlines() if path.exists() else []
    return b"\n".join([*lines, line.model_dump_json().encode(), b""])


def read_history(folder: Path) -> list[PastRun]:
    """A line that a merge or an edit has spoilt stays in the file and is not drawn."""
    path, runs = folder / HISTORY_FILE, []
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with suppress(ValidationError):
            runs.append(PastRun.model_validate_json(line))
    return runs


def write_index(out: Path) -> None:
    """An index.html or badge.svg that is someone else's is left alone."""
    page = out / "index.html"
    if _OURS.encode() not in page.read_bytes() if page.exists() else (out / "badge.svg").exists():
        return
    saved = {
        path.parent: saved_results(path.parent) for path in sorted(out.glob(f"*/{RESULTS_FILE}"))
    }
    papers = [
        (r, read_history(folder)) for folder, r in saved.items() if r and r.name == folder.name
    ]
    write_files({out / name: content for name, content in render_index(papers).items()})
