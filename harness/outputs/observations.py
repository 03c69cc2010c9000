"""Observations as Parquet that says how to read itself, so verdicts can be recomputed from it."""

import json
from collections.abc import Collection
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from harness.experiment import Column
from harness.tables.table import Table

_KEY = b"claim-harness"


def encode_observations(table: Table, columns: Collection[str] | None = None) -> bytes:
    declared = {
        name: {
            "role": c.role,
            "about": c.about,
            "levels": c.levels and list(c.levels),
            "bounds": c.bounds,
        }
        for name, c in (table.declared or {}).items()
    }
    reading = {"mark": table.mark, "mark_declared": table.mark_declared, "labels": table.labels}
    about = json.dumps({"declared": declared or None, **reading})
    data = table.data if columns is None else table.data.select(sorted(columns))
    sink = pa.BufferOutputStream()
    # Measured numbers seldom repeat, and compress best with like bytes together.
    measured = [
        name for name, c in (table.declared or {}).items() if (c.role, c.type) == ("measure", float)
    ]
    pyarrow.parquet.write_table(
        data.replace_schema_metadata({_KEY: about}),
        sink,
        compression="zstd",
        use_dictionary=[name for name in data.column_names if name not in measured],
        use_byte_stream_split=measured,
    )
    return bytes(sink.getvalue())


def read_observations(path: Path) -> Table:
    data = pyarrow.parquet.ParquetFile(path).read()
    about = json.loads(data.schema.metadata[_KEY])
    declared = about.pop("declared")
    return Table(data, declared and {name: Column(**c) for name, c in declared.items()}, **about)
