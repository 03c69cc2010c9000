"""The per-sample logs that lm-evaluation-harness writes under `--log_samples`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import reduce
from pathlib import Path
from typing import Any

import pyarrow as pa

from harness.errors import InputError
from harness.tables.limits import require_bytes
from harness.tables.records import Record, json_lines, json_object, table_of

_FILE_NAME = re.compile(r"samples_(?P<task>.+)_(?P<run>\d{4}-\d\d-\d\dT[\d.-]+)")
_SIGNATURE = {"doc_id", "doc", "resps", "filtered_resps"}
_ON_REQUEST = {"target", "doc_hash", "prompt_hash", "target_hash"}
_NOT_METRICS = {*_SIGNATURE, *_ON_REQUEST, "arguments", "filter", "metrics"}
_COUNTED = {"word_perplexity": "words", "byte_perplexity": "bytes", "bits_per_byte": "bytes"}
# These are logged as the ingredients of a corpus metric. No mean of theirs is that metric.
_SPELLINGS = {
    "perplexity": "{perplexity: nll, per: documents}",
    "word_perplexity": "{perplexity: nll, per: words}",
    "byte_perplexity": "{perplexity: nll, per: bytes}",
    "bits_per_byte": "{bits: nll, per: bytes}",
    "f1": "{f1: prediction, against: label, positive: 1}",
    "bleu": "{bleu: output, against: reference}",
    "chrf": "{chrf: output, against: reference}",
}


def is_sample(record: Record) -> bool:
    return record.keys() >= _SIGNATURE


def read_logs(path: Path, wanted: Collection[str]) -> pa.Table:
    """One log, or all those in a folder and below it."""
    files = sorted(path.rglob("samples_*.jsonl")) if path.is_dir() else [path]
    if not files:
        raise InputError(
            "This folder holds no samples_*.jsonl. Name a table's file, or the `--output_path` of"
            " lm_eval runs made with `--log_samples`.",
            path,
        )
    require_bytes(path, sum(file.stat().st_size for file in files))
    reader = _Reader(path if path.is_dir() else path.parent, wanted)
    table = table_of((rows for file in files for rows in reader.batches(file)), wanted, path)
    for name in sorted(reader.taken_apart & _SPELLINGS.keys() & set(wanted)):
        if name not in table.column_names:
            fix = f"Write `measure: {_SPELLINGS[name]}`"
            raise InputError(f"'{name}' is a corpus metric, not a mean of rows. {fix}.", path)
    return table


class _Reader:
    def __init__(self, root: Path, wanted: Collection[str]) -> None:
        self.root = root
        self.wanted = wanted
        self.taken_apart: set[str] = set()
        self.hashes: dict[tuple[str, str], tuple[str, Path]] = {}

    def batches(self, file: Path) -> Iterator[list[Record]]:
        named = _FILE_NAME.fullmatch(file.stem)
        task, run = named.groups() if named else ("unnamed", None)
        constants = {"model": _model_of(file, run), "task": task, "run": run}
        if "folder" in self.wanted:
            constants["folder"] = file.parent.relative_to(self.root).as_posix()
        seen: Counter[str] = Counter()
        for samples in json_lines(file):
            if not all(map(is_sample, samples)):
                raise InputError("This is not a log that `--log_samples` wrote.", file)
            rows = []
            for sample in samples:
                document = self._document(sample, task, file)
                seen[document] += 1
                # Early releases repeat a document for each filter without naming the filter.
                own = {"doc": document, "filter": sample.get("filter", f"filter {seen[document]}")}
                rows.append({**self._metrics(sample), **self._fields(sample), **constants, **own})
            yield rows

    def _document(self, sample: Record, task: str, file: Path) -> str:
        """`doc_id` restarts in each task, and names other content once a data set changes."""
        number, digest = str(sample["doc_id"]), str(sample.get("doc_hash", ""))[:8]
        if "doc" in self.wanted or "doc_id" in self.wanted:
            known, other = self.hashes.setdefault((task, number), (digest, file))
            if known != digest:
                raise InputError(
                    f"Document {number} of {task} has another `doc_hash` than in"
                    f" {other.relative_to(self.root)}. Evaluate both on the same version of the"
                    " task, or pair by content with `unit: doc_hash`.",
                    file,
                )
        return f"{task}/{number}/{digest}"

    def _fields(self, sample: Record) -> Record:
        names = [name for name in self.wanted if name in _ON_REQUEST or name.startswith("doc.")]
        found = {name: reduce(_field, name.split("."), sample) for name in names}
        return {"doc_id": sample["doc_id"]} | {n: v for n, v in found.items() if v is not None}

    def _metrics(self, sample: Record) -> Record:
        row: Record = {}
        for name, value in sample.items():
            if name in _NOT_METRICS:
                continue
            if ingredients := _ingredients(name, value):
                self.taken_apart.add(name)
            row |= ingredients or {name: value}
        return row


def _field(holder: Any, key: str) -> Any:
    return holder.get(key) if isinstance(holder, dict) else None


def _ingredients(name: str, value: Any) -> Record | None:
    match name, value:
        case "perplexity", int() | float():
            return {"nll": -value, "documents": 1}
        case _, [int() | float() as likelihood, int() | float() as count] if name in _COUNTED:
            return {"nll": -likelihood, _COUNTED[name]: count}
        case "f1" | "mcc", [
            int() | float() | str() as label,
            int() | float() | str() as prediction,
        ]:
            return {"label": label, "prediction": prediction}
        case "bleu" | "chrf" | "chrf++" | "ter", [given, str(output) | [str(output)]]:
            references = enumerate(given if isinstance(given, list) else [given], 1)
            named = {f"reference_{n}" if n > 1 else "reference": text for n, text in references}
            return {"output": output, **named}
    return None


def _model_of(file: Path, run: str | None) -> str:
    """A log does not name its model. The results file of its run does, and so does its folder."""
    for results in sorted(file.parent.glob(f"*_{run}.json")) if run else ():
        if name := json_object(results).get("model_name"):
            return str(name)
    return file.resolve().parent.name.replace("__", "/")
