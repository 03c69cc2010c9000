"""Hashes of local files and folders."""

import hashlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

# A file written this recently could change again without its timestamps showing it.
_SETTLED_NANOSECONDS = 2 * 10**9
# What tools leave in a folder by themselves. Other hidden files may be a program's settings.
_LITTER = {".git", ".cache", ".DS_Store", ".ipynb_checkpoints", "__pycache__"}
_known: dict[tuple[Path, int, int], str] = {}


def file_hash(path: Path) -> str:
    status = path.stat()
    changed = max(status.st_mtime_ns, status.st_ctime_ns)
    if (state := (path.resolve(), status.st_size, changed)) in _known:
        return _known[state]
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if time.time_ns() - changed > _SETTLED_NANOSECONDS:
        _known[state] = digest
    return digest


def local_revision(path: Path) -> str:
    if not path.is_dir():
        return f"sha256:{file_hash(path)}"
    files = sorted(_files_in(path))
    listing = "\n".join(f"{file.relative_to(path).as_posix()} {file_hash(file)}" for file in files)
    return f"sha256:{hashlib.sha256(listing.encode()).hexdigest()}"


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name not in _LITTER]
        files = (Path(parent, name) for name in names if name not in _LITTER)
        yield from filter(Path.is_file, files)
