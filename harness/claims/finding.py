"""From the paths that a user gives to validated studies."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from harness.claims.checks import SCALES
from harness.claims.document import Document
from harness.claims.schema import ClaimFile
from harness.claims.study import Study, at_scale, read_claim_file
from harness.claims.validation import validate_declared
from harness.errors import InputError, unknown

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
_SUFFIXES = (".yaml", ".yml")


def _claim_files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in _SUFFIXES)


def read_claim_files(paths: Paths) -> list[tuple[Document, ClaimFile]]:
    files: dict[str, Path] = {}
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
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
    return [read_claim_file(path) for path in files.values()]


def load_studies(paths: Paths, scale: str, only: Sequence[str] = ()) -> list[Study]:
    """With `only`, files that hold none of those claims are left out."""
    chosen = next((each for each in SCALES if each == scale), None)
    if chosen is None:
        raise InputError(unknown("scale", scale, SCALES))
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
