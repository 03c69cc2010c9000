"""A model under five levels of three kinds of noise, with one clean pass a text on both sides.

Both sides also compute similarities by layer and entropies by head.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from rapidfuzz.distance import Prefix

from harness.measure.causal.jobs import Kind, Noise
from scripts.benchmarks import causal
from scripts.benchmarks.case import Case, Work
from scripts.benchmarks.public import observed
from tests.plain import causal as plain

KINDS: tuple[Kind, ...] = ("token", "char", "shuffle")
LEVELS = [10, 20, 30, 40, 50]
NOISES = [Noise(kind, level) for kind in KINDS for level in LEVELS]
WEIGHTS = [causal.DIVERGENCE_WEIGHT if "divergence" in name else 1 for name in plain.BEHAVIOUR]
NEVER_TUNED_ON = "HuggingFaceTB/SmolLM2-135M-Instruct"


def cases() -> Iterator[Case]:
    for name, model, count in [
        ("GPT-2", causal.GPT2, 1),
        ("GPT-2", causal.GPT2, 10),
        ("SmolLM2-135M", NEVER_TUNED_ON, 3),
    ]:
        parameters = causal.TEXTS | {"model": model, "texts": count}
        parameters["noise"] = dict.fromkeys(KINDS, LEVELS)
        yield Case(
            work="Noise level sweep",
            size=f"{name}, {count} x {causal.LENGTH} tokens, {len(NOISES)} conditions",
            harness=partial(_harness, parameters),
            baselines={"transformers": partial(_baseline, parameters)},
            tolerance=causal.TOLERANCE,
            necessary_gflop=partial(_necessary, parameters) if model == causal.GPT2 else None,
        )


def _weighted(behaviour: Any) -> np.ndarray:
    # Heavy character noise may leave no target untouched, which both sides report as NaN.
    return np.nan_to_num(np.multiply(behaviour, WEIGHTS))


def _harness(parameters: dict[str, Any]) -> Work:
    warm_up = {"texts": 1, "noise": {"token": [5]}, "length": causal.LENGTH - 1}
    observed("noise-response", parameters | warm_up, "nll", "text")

    def behaviour() -> np.ndarray:
        rows = observed("noise-response", parameters, "nll", "text").query("level > 0")
        return _weighted(rows[list(plain.BEHAVIOUR)].to_numpy())

    return behaviour


def _baseline(parameters: dict[str, Any]) -> Work:
    network, passages = causal.plainly("noise-response", parameters, "eager")

    def sweep(passage: Any, noises: list[Noise]) -> list[np.ndarray]:
        versions = [passage.perturb(noise) for noise in noises]
        return [each[0] for each in plain.sweep(network, passage.tokenizer, passage.ids, versions)]

    sweep(passages[0], NOISES[:1])
    return lambda: _weighted(np.concatenate(np.stack([sweep(p, NOISES) for p in passages], 1)))


def _necessary(parameters: dict[str, Any]) -> float:
    _, passages = causal.plainly("noise-response", parameters, "eager")
    new_tokens = sum(
        len(ids) - Prefix.similarity(ids, passage.ids)
        for passage in passages
        for ids in (passage.perturb(noise).ids[:-1] for noise in NOISES)
    )
    return causal.PASS * (len(passages) * (causal.LENGTH - 1) + new_tokens)
