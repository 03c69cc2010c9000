"""What the command line does, as functions. Heavy imports wait until they are needed."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.claims.checks import SCALES
from harness.claims.finding import PathLike, Paths, load_studies, read_claim_files
from harness.claims.study import at_scale
from harness.claims.validation import validate_declared
from harness.errors import InputError
from harness.results import Results


@dataclass(frozen=True)
class Run:
    """The results of one run, and how they differ from the baseline if one was given."""

    papers: list[Results]
    out: Path
    changes: list[str] | None = None

    @property
    def verdicts(self) -> dict[tuple[str, str], str]:
        """By the claim file's stem and the claim's id."""
        return {(paper.name, c.id): c.verdict for paper in self.papers for c in paper.claims}

    @property
    def exit_code(self) -> int:
        verdicts = set(self.verdicts.values())
        if "error" in verdicts or any(e.error for p in self.papers for e in p.experiments):
            return 3
        if self.changes is not None:
            return int(bool(self.changes))
        return int(bool(verdicts & {"fail", "inconclusive"}))


def validate(paths: Paths) -> list[Path]:
    """Check claim files at every scale, and return them. Raises InputError. Runs nothing."""
    files = read_claim_files(paths)
    for document, file in files:
        # A file that never mentions a scale is the same at all of them.
        for scale in SCALES if "scales" in document.text else SCALES[1:2]:
            study = at_scale(document, file, scale)
            validate_declared(study)
            if any(entry.table for entry in file.experiments.values()):
                from harness.running.user_tables import read_tables, rehearse

                rehearse(study, read_tables(study))
    return [document.path for document, _ in files]


def cache_folder(cache: PathLike | None) -> Path:
    from platformdirs import user_cache_path

    return Path(cache or os.environ.get("HARNESS_CACHE") or user_cache_path("claim-harness"))


def data_folder(data_dir: PathLike | None) -> Path | None:
    given = data_dir or os.environ.get("HARNESS_DATA_DIR")
    if given and not Path(given).is_dir():
        raise InputError("This data folder does not exist.", Path(given))
    return Path(given) if given else None


def run(
    paths: Paths,
    *,
    scale: str = "standard",
    only: str | Sequence[str] = (),
    out: PathLike = "out",
    cache: PathLike | None = None,
    data_dir: PathLike | None = None,
    baseline: PathLike | None = None,
    junit: PathLike | None = None,
    progress: bool = False,
) -> Run:
    """Judge the claims in these files or folders, and write a folder per paper under `out`."""
    from harness.atomic import write_files
    from harness.outputs.baseline import changes_since, load_baseline
    from harness.outputs.junit import junit_xml
    from harness.running.studies import run_study
    from harness.running.user_tables import read_tables, rehearse

    only = [only] if isinstance(only, str) else only
    studies = load_studies(paths, scale, only)
    data = data_folder(data_dir)
    before = None if baseline is None else load_baseline(Path(baseline))
    tables = [read_tables(study) for study in studies]
    if len(studies) > 1 or any(origin.jobs for origin in studies[0].origins.values()):
        for study, own in zip(studies, tables, strict=True):
            rehearse(study, own)
    papers = [
        run_study(
            study,
            own,
            out=Path(out),
            cache=cache_folder(cache),
            data_dir=data,
            only=only,
            progress=progress,
        )
        for study, own in zip(studies, tables, strict=True)
    ]
    if junit is not None:
        write_files({Path(junit): junit_xml(papers)})
    return Run(papers, Path(out), None if before is None else changes_since(before, papers, only))
