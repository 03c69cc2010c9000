"""A job's output as bytes: a zip archive of JSON, Arrow and NumPy files, with no pickles."""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from harness.jobs import Output

_ABOUT = "about.json"
_ROWS = "rows.arrow"
_ARTEFACTS = "artefacts/"


@dataclass(frozen=True)
class Entry:
    """A finished job, less its artefacts."""

    key: str
    rows: pa.Table
    tallies: Mapping[str, Sequence[str | int]]
    seconds: float
    gflop: float
    hardware: str


def encode(key: str, output: Output, *, seconds: float, gflop: float, hardware: str) -> bytes:
    tallies = {name: np.asarray(ids).tolist() for name, ids in output.tallies.items()}
    about = {"key": key, "tallies": tallies, "seconds": seconds, "gflop": gflop}
    rows = pa.table(dict(output.rows))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(_ABOUT, json.dumps({**about, "hardware": hardware}))
        with archive.open(_ROWS, "w", force_zip64=True) as file:
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, rows.schema) as writer:
                writer.write_table(rows)
            file.write(sink.getvalue())
        for name, array in output.artefacts.items():
            with archive.open(_ARTEFACTS + name, "w", force_zip64=True) as file:
                np.save(file, array, allow_pickle=False)
        # A damaged directory can hide members without an error, so their number is kept too.
        archive.comment = str(len(archive.namelist())).encode()
    return buffer.getvalue()


def decode(source: Path | IO[bytes], *, whole: bool = False) -> Entry:
    """Each member's checksum is verified as it is read; `whole` reads the artefacts too."""
    with zipfile.ZipFile(source) as archive:
        if archive.comment != str(len(archive.namelist())).encode() or (
            whole and archive.testzip()
        ):
            raise zipfile.BadZipFile("damaged")
        rows = pa.ipc.open_stream(archive.read(_ROWS)).read_all()
        return Entry(rows=rows, **json.loads(archive.read(_ABOUT)))


def decode_output(source: Path | IO[bytes]) -> Output:
    entry = decode(source)
    with zipfile.ZipFile(source) as archive:
        artefacts = {
            name.removeprefix(_ARTEFACTS): np.load(io.BytesIO(archive.read(name)))
            for name in archive.namelist()
            if name.startswith(_ARTEFACTS)
        }
    return Output(entry.rows.to_pydict(), artefacts, entry.tallies)
