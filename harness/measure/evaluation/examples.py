"""A seeded sample of a benchmark's examples, each of which may span several columns."""

import json
from collections.abc import Sequence
from typing import Any, TypeVar

from harness.access.datasets import load_split
from harness.access.sampling import content_hash, content_order
from harness.jobs import ExperimentError, Source
from harness.measure.evaluation.jobs import Benchmark, OnExamples

Example = TypeVar("Example")


def read_columns(
    benchmark: Benchmark, source: Source, names: Sequence[str]
) -> tuple[dict[str, list[Any]], Any]:
    """The values and features of these columns. `outer.inner` names a field of an object."""
    outer = list(dict.fromkeys(name.partition(".")[0] for name in names))
    split = load_split(source, benchmark.split, outer).flatten()
    for name in names:
        if name not in split.column_names:
            raise ExperimentError(
                f"'{name}' is not a plain column of {source.name}. Name one of"
                f" {', '.join(split.column_names)}."
            )
    return split.select_columns(list(dict.fromkeys(names))).to_dict(), split.features


def in_order(examples: Sequence[Example], seed: int) -> list[tuple[str, Example]]:
    """The distinct examples with their ids. Any prefix is a random sample."""
    contents = [json.dumps(example) for example in examples]
    return [(content_hash(contents[row]), examples[row]) for row in content_order(contents, seed)]


def block_of(job: OnExamples, examples: Sequence[tuple[str, Example]]) -> dict[str, Example]:
    if job.stop > len(examples):
        raise ExperimentError(
            f"The {job.benchmark.split} split of {job.benchmark.data.name} has only"
            f" {len(examples):,} distinct labelled examples. Ask for no more than that."
        )
    return dict(examples[job.start : job.stop])
