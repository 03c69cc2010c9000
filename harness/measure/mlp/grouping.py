"""Sorting images into blocks that light much the same pixels."""

import math

import torch
from torch import Tensor

# A rough direction sorts almost as well as the exact one.
SAMPLE_IMAGES = 1000
POWER_STEPS = 8


def alike_in_blocks(lit: Tensor, size: int) -> list[Tensor]:
    """The row numbers of each block, found by halving along the direction of most variance."""

    def split(rows: Tensor) -> list[Tensor]:
        blocks = math.ceil(len(rows) / size)
        if blocks == 1:
            return [rows]
        direction = _main_direction(lit[rows[:: math.ceil(len(rows) / SAMPLE_IMAGES)]].float())
        places = torch.cat([lit[some].float() @ direction for some in rows.split(size)])
        ordered, half = rows[places.argsort(stable=True)], len(rows) * (blocks // 2) // blocks
        return split(ordered[:half]) + split(ordered[half:])

    return split(torch.arange(len(lit)))


def _main_direction(sample: Tensor) -> Tensor:
    centred = sample - sample.mean(0)
    direction = centred[0]
    for _ in range(POWER_STEPS):
        direction = torch.nn.functional.normalize(centred.T @ (centred @ direction), dim=0)
    return direction
