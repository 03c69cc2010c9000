"""Writing a referee report without replacing a copy that its referee has edited."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from harness.atomic import write_files
from harness.errors import InputError

_AS_WRITTEN = ".sha256"
_PDF = "referee.pdf"


def write_referee_folder(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    record = folder / _AS_WRITTEN
    ours = set(record.read_text("ascii").split()) if record.exists() else set()
    ours |= {_digest(content) for content in files.values()}
    paths = {folder / name: content for name, content in files.items()}
    # An earlier PDF would keep an earlier recommendation.
    outdated = {folder / _PDF} - paths.keys()
    for path in (*paths, *outdated):
        if path.exists() and _digest(path.read_bytes()) not in ours:
            raise InputError("This has been edited. Move it, or choose another --out.", path)
    write_files({record: "\n".join(sorted(ours)).encode(), **paths})
    for path in outdated:
        path.unlink(missing_ok=True)
    return list(paths)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
