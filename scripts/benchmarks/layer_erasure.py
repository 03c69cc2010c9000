"""Layer-wise erasure of IMDb reviews, with the model and the texts loaded beforehand."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from harness.access.texts import read_block
from harness.jobs import Model
from scripts.benchmarks.case import Case, Work
from scripts.benchmarks.public import declared, direct_context, observed
from tests.plain.erasure import PlainErasure

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TOKENS, KS = 60, [1, 4, 10]


def cases() -> Iterator[Case]:
    for count in (1, 10):
        parameters = {"model": MODEL, "dataset": "pypi:imdb", "texts": count, "tokens": TOKENS}
        parameters |= {"rankings": ["top", "bottom"], "k": KS}
        yield Case(
            work="Attribution and erasure",
            size=f"DistilBERT, {count} x {TOKENS} tokens, 72 erasures each",
            harness=partial(_harness, parameters),
            baselines={"transformers with Captum": partial(_baseline, parameters)},
            tolerance=1e-4,
            necessary_gflop=partial(_necessary, parameters),
        )


def _harness(parameters: dict[str, Any]) -> Work:
    observed("layer-erasure", parameters | {"texts": 1, "k": [2]}, "drop", "text")

    def drops() -> np.ndarray:
        rows = observed("layer-erasure", parameters, "drop", "text")
        return np.moveaxis(
            rows["drop"].to_numpy().reshape(2, 2, len(KS), parameters["texts"], -1), 3, 0
        )

    return drops


def plainly(parameters: dict[str, Any]) -> tuple[PlainErasure, list[str]]:
    jobs: Any = declared("layer-erasure", parameters).jobs()
    blocks, context = dict.fromkeys(job.block for job in jobs), direct_context()
    texts = [text.content for block in blocks for text in read_block(block, context)]
    return PlainErasure(context.source(Model(MODEL)).location), texts


def _baseline(parameters: dict[str, Any]) -> Work:
    plain, texts = plainly(parameters)
    plain.drops(plain.tokenise(texts[:1], TOKENS), [2])
    return lambda: plain.drops(plain.tokenise(texts, TOKENS), KS)


def _necessary(parameters: dict[str, Any]) -> float:
    """Each distinct input goes forward once, and each clean text goes forward and back."""
    plain, texts = plainly(parameters)
    sequences = plain.tokenise(texts, TOKENS)
    passes = [*set(map(tuple, plain.erased(sequences, KS))), *sequences, *sequences]
    return sum(_gflop(plain.network.config, len(ids)) for ids in passes)


def _gflop(config: Any, tokens: int) -> float:
    """Of one pass, in which the last block needs keys and values but only one query."""
    width, wide = config.dim, config.hidden_dim
    keys_and_values = 4 * width**2
    each_query = 4 * width**2 + 4 * width * wide + 4 * width * tokens
    queries = (config.n_layers - 1) * tokens + 1
    return (config.n_layers * tokens * keys_and_values + queries * each_query) / 1e9
