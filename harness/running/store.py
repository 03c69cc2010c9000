"""Finished jobs on disk, one file each."""

from pathlib import Path

from harness.atomic import write_files
from harness.running.entries import Entry, decode


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / "jobs"

    def path(self, key: str) -> Path:
        return self.folder / key[:2] / f"{key}.zip"

    def get(self, key: str, *, whole: bool = False) -> Entry | None:
        """An entry that is absent, damaged in any way or another job's is a miss."""
        try:
            entry = decode(self.path(key), whole=whole)
        except Exception:
            return None
        return entry if entry.key == key else None

    def put(self, key: str, encoded: bytes) -> None:
        write_files({self.path(key): encoded})
