"""What the command line does, as functions. Heavy imports wait until they are needed."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from harness.claims.finding import PathLike, Paths, every_scale, listed, load_studies
from harness.claims.study import code_to_run
from harness.errors import InputError
from harness.results import Difference, Results, holds_papers, result_files

if TYPE_CHECKING:
    from harness.running.executors import Executor
    from harness.running.planning import PlannedJob


@dataclass(frozen=True)
class Run:
    """The results of one run, and how they differ from the baseline if one was given."""

    papers: list[Results]
    out: Path
    differences: list[Difference] | None = None

    @property
    def verdicts(self) -> dict[tuple[str, str], str]:
        """By the claim file's stem and the claim's id."""
        return {(paper.name, c.id): c.verdict for paper in self.papers for c in paper.claims}

    @property
    def exit_code(self) -> int:
        if any(paper.has_errors for paper in self.papers):
            return 3
        if self.differences is not None:
            return int(any(difference.drift for difference in self.differences))
        return int(bool({"fail", "inconclusive"} & set(self.verdicts.values())))


def cache_folder(cache: PathLike | None) -> Path:
    from platformdirs import user_cache_path

    return Path(cache or os.environ.get("HARNESS_CACHE") or user_cache_path("claim-harness"))


def _data_folder(data_dir: PathLike | None) -> Path | None:
    given = data_dir or os.environ.get("HARNESS_DATA_DIR")
    if given and not Path(given).is_dir():
        raise InputError("This data folder does not exist.", Path(given))
    return Path(given) if given else None


def _executor(workers: int, scheduler: str | None) -> "Executor":
    from harness.running.cluster import Cluster
    from harness.running.executors import Processes, Serial

    if workers < 1 or (scheduler and workers > 1):
        raise InputError("Give a positive number of workers, or a scheduler, but not both.")
    return Cluster(scheduler) if scheduler else Processes(workers) if workers > 1 else Serial()


def _saved(path: PathLike) -> list[Results]:
    return [Results.load(file) for file in result_files(Path(path))]


def run(
    paths: Paths,
    *,
    scale: str = "standard",
    only: str | Sequence[str] = (),
    out: PathLike = "out",
    cache: PathLike | None = None,
    data_dir: PathLike | None = None,
    baseline: PathLike | None = None,
    fresh: bool = False,
    workers: int = 1,
    scheduler: str | None = None,
    allow_code: bool | Callable[[list[str]], bool] = False,
    progress: bool = False,
) -> Run:
    """Judge the claims in these files or folders, and write a folder per paper under `out`.

    A claim file's own functions and commands run only if `allow_code` is true, or is a function
    that returns true when shown them.
    """
    from harness.access.sources import Locator
    from harness.locks.lockfile import read_lock
    from harness.outputs import drift
    from harness.outputs.folder import require_ours, require_same_paper, write_index
    from harness.outputs.provenance import provenance
    from harness.running.runner import Runner
    from harness.running.store import Store
    from harness.running.studies import run_study
    from harness.running.user_tables import read_tables, rehearse

    paths, only = listed(paths), [only] if isinstance(only, str) else only
    studies = load_studies(paths, scale, only)
    data, store = _data_folder(data_dir), Store(cache_folder(cache), fresh=fresh)
    baselines = [] if baseline is None else result_files(Path(baseline))
    before = None if baseline is None else [Results.load(file) for file in baselines]
    for paper in before or ():
        drift.require_scale(paper, scale)
    prepared = [(study, read_tables(study), read_lock(study.document.path)) for study in studies]
    if len(studies) > 1 or any(not origin.entry.table for origin in studies[0].origins.values()):
        for study, tables, _ in prepared:
            rehearse(study, tables)
    for study in studies:
        folder = Path(out) / study.name
        require_ours(folder)
        require_same_paper(folder, study.file)
        if any(file.parent.resolve() == folder.resolve() for file in baselines):
            message = "This run would overwrite its baseline. Copy that, or choose another --out."
            raise InputError(message, folder)
    code = [line for study in studies for line in code_to_run(study)]
    if code and not (allow_code(code) if callable(allow_code) else allow_code):
        raise InputError(
            f"This would execute {'; '.join(code)}. If you trust it, add --allow-code."
        )
    Path(out).mkdir(parents=True, exist_ok=True)
    papers = []
    with closing(_executor(workers, scheduler)) as executor:
        for study, tables, lock in prepared:
            title = study.name if progress else None
            runner = Runner(store, Locator(study.folder, data), executor, title)
            made = provenance(study, only=only, local_data=data is not None)
            papers.append(run_study(study, tables, lock, runner, made, Path(out)))
    write_index(Path(out))
    # Naming some files, or some claims, does not make the baseline's other papers disappear.
    whole = not only and any(path.is_dir() for path in paths)
    return Run(
        papers, Path(out), None if before is None else drift.compare(before, papers, whole=whole)
    )


def validate(paths: Paths) -> list[Path]:
    """Check claim files at every scale, and return them. Raises InputError. Runs nothing."""
    files = every_scale(paths)
    for studies in files:
        # A file that never mentions a scale is the same at all of them.
        for study in studies if "scales" in studies[0].document.text else studies[:1]:
            if any(origin.entry.table for origin in study.origins.values()):
                from harness.running.user_tables import read_tables, rehearse

                rehearse(study, read_tables(study))
    return [studies[0].document.path for studies in files]


def lock(paths: Paths) -> dict[Path, list[str]]:
    """Record each claim's meaning beside its file. Returns what is new in each lock."""
    from harness.locks.lockfile import lock_path, read_lock, write_lock
    from harness.locks.standing import lock_study
    from harness.running.user_tables import read_tables

    news = {}
    for studies in every_scale(paths):
        path = studies[0].document.path
        locked = read_lock(path)
        news[lock_path(path)] = [
            line
            for study in studies
            for line in lock_study(study, read_tables(study, required=False), locked)
        ]
        write_lock(path, locked)
    return news


def plan(
    paths: Paths,
    *,
    scale: str = "standard",
    only: str | Sequence[str] = (),
    cache: PathLike | None = None,
    data_dir: PathLike | None = None,
) -> list["PlannedJob"]:
    """The jobs that a run could need, whether each is cached, and its expected time."""
    from harness.access.sources import Locator
    from harness.running.executors import Serial
    from harness.running.planning import plan_study
    from harness.running.runner import Runner
    from harness.running.store import Store

    store, data = Store(cache_folder(cache)), _data_folder(data_dir)
    return [
        job
        for study in load_studies(paths, scale, [only] if isinstance(only, str) else only)
        for job in plan_study(
            study, Runner(store, Locator(study.folder, data, weights=False), Serial(), None)
        )
    ]


def compare(before: PathLike, after: PathLike) -> list[Difference]:
    """How two saved runs differ."""
    from harness.outputs import drift

    return drift.compare(_saved(before), _saved(after), whole=holds_papers(Path(after)))


def verify(path: PathLike) -> dict[Path, list[str]]:
    """Recompute saved verdicts from their observations. Returns each folder's mismatches."""
    from harness.outputs.verification import verify_folder

    return {file.parent: verify_folder(file.parent) for file in result_files(Path(path))}
