"""What a classifier predicts for each example, in the data set's own label names."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import torch
from torch import Tensor

from harness.access.batches import length_groups
from harness.access.models import LoadedModel, load_model
from harness.jobs import Context, ExperimentError, Output, Source
from harness.measure.evaluation.examples import block_of, in_order, read_columns
from harness.measure.evaluation.jobs import Benchmark, Classify
from harness.measure.evaluation.labels import match_labels

Example = tuple[tuple[str, ...], str]  # one text or two, and the label


def classify(jobs: Sequence[Classify], context: Context) -> Iterator[Output]:
    for job in jobs:
        source = context.source(job.benchmark.data)
        examples, names = _read(job.benchmark, source, job.columns, job.label_column)
        block = block_of(job, examples)
        model = load_model(context.source(job.model), "classifier")
        meanings = match_labels(model.name, _classes(model), names, dict(job.classes))
        texts, labels = zip(*block.values(), strict=True)
        logits, was_cut = _logits(model, texts, job.tokens)
        if not logits.isfinite().all():
            raise ExperimentError(f"{model.name} gives scores that are not finite.")
        logits[:, [meaning is None for meaning in meanings]] = -torch.inf
        predictions = [meanings[best] for best in logits.argmax(1).tolist()]
        rows = {
            "example": list(block),
            "label": list(labels),
            "prediction": predictions,
            "correct": [int(a == b) for a, b in zip(predictions, labels, strict=True)],
        }
        cut = [name for name, flag in zip(block, was_cut, strict=True) if flag]
        yield Output(rows, tallies={"texts cut to length": cut})


@lru_cache(maxsize=1)
def _read(
    benchmark: Benchmark, source: Source, columns: tuple[str, ...], label_column: str
) -> tuple[list[tuple[str, Example]], list[str]]:
    """The labelled examples, and the names of the labels."""
    table, features = read_columns(benchmark, source, [*columns, label_column])
    for column in columns:
        if not all(isinstance(text, str | None) for text in table[column]):
            raise ExperimentError(f"The column '{column}' of {source.name} is not text.")
    labels = table[label_column]
    if not all(isinstance(label, int | str | None) for label in labels):
        raise ExperimentError(
            f"The column '{label_column}' of {source.name} does not hold one class for each"
            " example. Name a column of class names or whole numbers."
        )
    if names := getattr(features[label_column], "names", None):
        # A column of named classes marks an unlabelled example with -1.
        labels = [None if label is None or label < 0 else names[label] for label in labels]
    examples = [
        (tuple((text or "").strip() for text in texts), str(label))
        for *texts, label in zip(*(table[column] for column in columns), labels, strict=True)
        if label is not None
    ]
    return in_order(examples, benchmark.seed), names or sorted({label for _, label in examples})


def _classes(model: LoadedModel) -> list[str]:
    config = model.network.config
    if config.num_labels < 2 or config.problem_type not in (None, "single_label_classification"):
        raise ExperimentError(
            f"{model.name} gives scores, not a choice among classes. Name a classifier with two"
            " or more exclusive classes."
        )
    return [str(config.id2label[number]) for number in range(config.num_labels)]


@torch.no_grad()
def _logits(
    model: LoadedModel, texts: Sequence[tuple[str, ...]], tokens: int
) -> tuple[Tensor, list[bool]]:
    """The logits of each example, and whether it was cut."""
    room = min(tokens, model.max_tokens or tokens)
    parts = [list(part) for part in zip(*texts, strict=True)]
    whole = model.tokenizer(*parts, split_special_tokens=True, verbose=False)["input_ids"]
    logits = torch.empty(len(texts), model.network.config.num_labels)
    for places in length_groups([min(len(ids), room) for ids in whole]):
        inputs = model.tokenizer(
            *([part[place] for place in places] for part in parts),
            split_special_tokens=True,
            truncation=True,
            max_length=room,
            padding=True,
            padding_side="right",
            return_tensors="pt",
        )
        logits[places] = model.network(**inputs.to(model.device)).logits.cpu()
    return logits, [len(ids) > room for ids in whole]
