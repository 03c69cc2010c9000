"""Finds room for the labels of a scatter plot. All lengths are in points."""

from collections.abc import Iterator, Sequence

import numpy as np

GAP = 3
CHARACTER_WIDTH = 0.62  # as a share of the font size


def place_labels(
    points: np.ndarray, labels: Sequence[str], font_size: float
) -> Iterator[tuple[int, int, int]]:
    """Yield each label that fits: its index, and its side of the point as -1, 0 or 1 each way."""
    centres, half_sizes = points, np.full_like(points, GAP - 1)
    for index, label in enumerate(labels):
        half = np.array([len(label) * CHARACTER_WIDTH, 1]) * font_size / 2
        for direction in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)):
            centre = points[index] + (half + GAP) * direction
            if not (np.abs(centres - centre) < half_sizes + half).all(axis=1).any():
                centres, half_sizes = np.vstack([centres, centre]), np.vstack([half_sizes, half])
                yield index, *direction
                break
