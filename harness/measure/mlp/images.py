"""Decoding an image data set into flat arrays of pixels."""

from collections.abc import Iterator, Sequence
from typing import Any

import datasets
import numpy as np

from harness.access.datasets import load_split
from harness.access.sampling import content_order
from harness.jobs import Context, ExperimentError, Output, Source
from harness.measure.mlp.jobs import SampleImages

# Pillow's modes of more than 8 bits, which converting would clip.
DEEP_MODES = ("I", "F")


def sample_images(jobs: Sequence[SampleImages], context: Context) -> Iterator[Output]:
    for job in jobs:
        source = context.source(job.data)
        train_images, train_labels = _read(source, job.train_split, job)
        test_images, test_labels = _read(source, job.test_split, job)
        train, test = np.split(_flatten(train_images + test_images, source), [len(train_images)])
        classes = _classes(train_labels, test_labels, source)
        chosen = _choose(train, job.count, source)
        yield Output(
            artefacts={
                "classes": classes,
                "train_pixels": train[chosen],
                "train_targets": np.searchsorted(classes, train_labels)[chosen],
                "test_pixels": test,
                "test_targets": np.searchsorted(classes, test_labels),
            }
        )


def _read(source: Source, split: str, job: SampleImages) -> tuple[list[Any], list[Any]]:
    rows = load_split(source, split, [job.image_column, job.label_column])
    if not isinstance(rows.features[job.image_column], datasets.Image):
        raise ExperimentError(
            f"The column '{job.image_column}' of {source.name} holds no images. Set `image_column`."
        )
    columns = rows[:]
    images, labels = columns[job.image_column], columns[job.label_column]
    if any(value is None for value in images + labels):
        raise ExperimentError(
            f"The split '{split}' of {source.name} has rows with no image or no label. Remove them."
        )
    return images, labels


def _flatten(images: Sequence[Any], source: Source) -> np.ndarray:
    sizes, modes = {image.size for image in images}, {image.mode for image in images}
    if len(sizes) > 1 or any(mode.startswith(DEEP_MODES) for mode in modes):
        raise ExperimentError(
            f"The images of {source.name} must have one size and 8 bits a channel, but have"
            f" {len(sizes)} sizes and the modes {', '.join(sorted(modes))}. Convert them first."
        )
    mode = "L" if modes <= {"1", "L"} else "RGB"
    return np.stack([np.asarray(image.convert(mode)).ravel() for image in images])


def _classes(train: Sequence[Any], test: Sequence[Any], source: Source) -> np.ndarray:
    classes = np.unique(train)
    if len(classes) < 2:
        raise ExperimentError(f"{source.name} has only one class. Set `label_column`.")
    unknown = np.setdiff1d(test, classes)
    if unknown.size:
        raise ExperimentError(
            f"A test image of {source.name} has the label {unknown[0]}, which no training image"
            " has. Set `test_split` to a split with the same classes."
        )
    return classes


def _choose(pixels: np.ndarray, count: int | None, source: Source) -> list[int]:
    if count is None:
        return list(range(len(pixels)))
    order = content_order((image.tobytes() for image in pixels), seed=0)
    if count > len(order):
        raise ExperimentError(
            f"{source.name} has {len(order)} distinct training images, not {count}. Lower `images`."
        )
    return order[:count]
