"""Collecting rows, and the columns that place a layer in its model."""

from typing import Any

import numpy as np


class Rows:
    """Typed columns, so that a block whose texts were all too short still fits the table."""

    def __init__(self, **types: type) -> None:
        self._parts: dict[str, list[np.ndarray]] = {
            name: [np.array([], dtype=kind)] for name, kind in types.items()
        }

    def add(self, **values: Any) -> None:
        """Add as many rows as the longest value has. Single values are repeated."""
        for name, column in zip(values, np.broadcast_arrays(*values.values()), strict=True):
            self._parts[name].append(column.ravel())

    def columns(self) -> dict[str, np.ndarray]:
        return {name: np.concatenate(parts) for name, parts in self._parts.items()}


LAYER_TYPES = {"layer": int, "depth": float, "from_top": int}


def layer_values(count: int, top: int) -> dict[str, np.ndarray]:
    """Hidden states 0 to `count` - 1, of a model whose last is `top`."""
    layers = np.arange(count)
    return {"layer": layers, "depth": layers / top, "from_top": top - layers}
