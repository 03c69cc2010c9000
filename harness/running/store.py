"""Finished jobs and drawn figures on disk, one file each."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from harness.atomic import PARTIAL, write_files
from harness.jobs import Output
from harness.running.entries import Entry, decode, encode

_DAY = 86_400
_ENTRIES = f"[0-9a-f][0-9a-f]/{'[0-9a-f]' * 64}.zip"


@dataclass(frozen=True)
class Usage:
    entries: int
    size: int  # in bytes


class Store:
    def __init__(self, folder: Path, *, fresh: bool = False) -> None:
        """A `fresh` store holds only what was put in it since it was opened."""
        self.folder = folder / "jobs"
        self._visible: set[str] | None = set() if fresh else None

    def path(self, key: str) -> Path:
        return self.folder / key[:2] / f"{key}.zip"

    def get(self, key: str, *, whole: bool = False) -> Entry | None:
        """An entry that is absent, damaged in any way or another job's is a miss."""
        if self._visible is not None and key not in self._visible:
            return None
        try:
            entry = decode(self.path(key), whole=whole)
        except Exception:
            return None
        with suppress(OSError):  # a read-only store still serves
            os.utime(self.path(key))
        return entry if entry.key == key else None

    def put(self, key: str, encoded: bytes) -> None:
        write_files({self.path(key): encoded})
        if self._visible is not None:
            self._visible.add(key)

    def drawing(self, key: str) -> bytes | None:
        entry = self.get(key)
        return entry.rows["svg"][0].as_py() if entry else None

    def keep_drawing(self, key: str, svg: bytes) -> None:
        with suppress(OSError):  # it can be drawn again
            self.put(key, encode(key, Output({"svg": [svg]}), seconds=0, gflop=0, hardware=""))

    def usage(self) -> Usage:
        sizes = [path.stat().st_size for path in self.folder.glob(_ENTRIES)]
        return Usage(len(sizes), sum(sizes))

    def prune(self, *, days: float | None = None, size: float | None = None) -> None:
        """Remove jobs unused for `days`, then the least recently used until `size` bytes remain."""
        now, kept = time.time(), 0
        entries = {path: path.stat() for path in self.folder.glob(_ENTRIES)}
        for path, status in sorted(entries.items(), key=lambda entry: -entry[1].st_mtime):
            kept += status.st_size
            old = days is not None and now - status.st_mtime >= days * _DAY
            if old or (size is not None and kept > size):
                path.unlink(missing_ok=True)
        # Younger ones may belong to a run that is writing now.
        for path in self.folder.glob(f"*/.*{PARTIAL}"):
            with suppress(FileNotFoundError):
                if now - path.stat().st_mtime > _DAY / 24:
                    path.unlink()
