"""Writing files so that a reader finds the old contents or the new, never a part."""

import os
import secrets
from collections.abc import Mapping
from pathlib import Path

PARTIAL = ".partial"


def write_files(files: Mapping[Path, bytes]) -> None:
    """All are written aside first, so a full disk replaces none. They move into place in order."""
    staged: dict[Path, Path] = {}
    try:
        for path, contents in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path] = path.parent / f".{secrets.token_hex(8)}{PARTIAL}"
            with staged[path].open("xb") as file:
                file.write(contents)
                file.flush()
                os.fsync(file.fileno())
        for path, aside in staged.items():
            aside.replace(path)
    except OSError as error:
        error.filename = error.filename or str(path)
        raise
    finally:
        for aside in staged.values():
            aside.unlink(missing_ok=True)
