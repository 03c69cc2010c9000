"""From the paths that a user gives to validated studies."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from harness.claims.checks import SCALES, Scale
from harness.claims.document import Document
from harness.claims.schema import ClaimFile
from harness.claims.study import Study, at_scale, read_claim_file
from harness.claims.validation import validate_declared
from harness.errors import InputError, unknown

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
SHIPPED = "shipped:"
_SUFFIXES = (".yaml", ".yml")


def _claim_files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in _SUFFIXES)


def listed(paths: Paths) -> list[Path]:
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [_shipped(os.fspath(path)) or Path(path) for path in given]


def shipped_folder() -> Path:
    """A wheel carries the studies inside the package, and a checkout beside it."""
    package = Path(__file__).resolve().parent.parent
    return package / "shipped" if (package / "shipped").is_dir() else package.parent / "claims"


def _shipped(name: str) -> Path | None:
    """`shipped:` is all the studies that come with the package, and `shipped:NAME` is one."""
    if not name.startswith(SHIPPED):
        return None
    folder = shipped_folder()
    files = {"": folder} | {path.stem: path for path in _claim_files_in(folder)}
    if (stem := name.removeprefix(SHIPPED)) not in files:
        raise InputError(unknown("shipped study", stem, filter(None, files)))
    return files[stem]


def scale_named(name: str) -> Scale:
    for scale in SCALES:
        if scale == name:
            return scale
    raise InputError(unknown("scale", name, SCALES))


def every_scale(paths: Paths) -> list[list[Study]]:
    """For each file, a validated study at each scale."""
    files = [[at_scale(*file, scale) for scale in SCALES] for file in read_claim_files(paths)]
    for studies in files:
        for study in studies:
            validate_declared(study)
    return files


def claim_paths(paths: Paths) -> list[Path]:
    files: dict[str, Path] = {}
    for path in listed(paths):
        if not path.exists():
            near = [str(each) for each in _claim_files_in(path.parent)]
            raise InputError(unknown("file or folder", str(path), near))
        if not (found := _claim_files_in(path) if path.is_dir() else [path]):
            raise InputError("This folder holds no .yaml claim file.", path)
        for file in found:
            if not files.setdefault(file.stem.casefold(), file).samefile(file):
                other = files[file.stem.casefold()]
                raise InputError(f"Its results would overwrite those of {other}. Rename it.", file)
    if not files:
        raise InputError("Name at least one claim file.")
    return list(files.values())


def read_claim_files(paths: Paths) -> list[tuple[Document, ClaimFile]]:
    return [read_claim_file(path) for path in claim_paths(paths)]


def load_studies(paths: Paths, scale: str, only: Sequence[str] = ()) -> list[Study]:
    """With `only`, files that hold none of those claims are left out."""
    chosen = scale_named(scale)
    files = read_claim_files(paths)
    ids = [claim.id for _, file in files for claim in file.claims]
    for claim in only:
        if claim not in ids:
            raise InputError(unknown("claim", claim, ids))
    studies = [
        at_scale(document, file, chosen, only)
        for document, file in files
        if not only or any(claim.id in only for claim in file.claims)
    ]
    for study in studies:
        validate_declared(study)
    return studies
