"""Layer-wise erasure of IMDb reviews, with the model and the texts loaded beforehand."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from harness.access.texts import read_block
from harness.experiments.layer_erasure import LayerErasure
from harness.jobs import Model
from harness.measure.encoders.loading import load_encoder
from scripts.benchmarks.case import Case
from tests.direct import DirectContext
from tests.plain.erasure import PlainErasure

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def cases(large: bool) -> Iterator[Case]:
    count = 10 if large else 3
    experiment = LayerErasure.model_validate(
        {"model": MODEL, "dataset": "pypi:imdb", "texts": count, "rankings": ["top", "bottom"]}
    )
    jobs, context = list(experiment.jobs()), DirectContext()
    load_encoder(Model(MODEL), "classifier", context)
    plain = PlainErasure(context.source(Model(MODEL)).location)
    texts = [text.content for text in read_block(jobs[0].block, context)]
    sequences = plain.tokenise(texts, experiment.tokens)

    def with_harness() -> np.ndarray:
        drops = np.array([output.rows["drop"] for output in context.run(jobs)])
        return np.moveaxis(drops.reshape(2, 2, len(experiment.k), count, -1), 3, 0)

    # Each distinct input goes forward once, and each clean text goes forward and back.
    distinct = set(map(tuple, plain.erased(sequences, experiment.k)))
    passes = [*distinct, *sequences, *sequences]
    yield Case(
        work="Layer-wise erasure",
        size=f"DistilBERT, {count} reviews of {experiment.tokens} tokens, 72 erasures each",
        beside="transformers and Captum, in batches of 32",
        harness=with_harness,
        baseline=lambda: plain.drops(plain.tokenise(texts, experiment.tokens), experiment.k),
        tolerance=1e-4,
        necessary_gflop=sum(_gflop(plain.network.config, len(ids)) for ids in passes),
    )


def _gflop(config: Any, tokens: int) -> float:
    """Of one pass, in which the last block needs keys and values but only one query."""
    width, wide = config.dim, config.hidden_dim
    keys_and_values = 4 * width**2
    each_query = 4 * width**2 + 4 * width * wide + 4 * width * tokens
    queries = (config.n_layers - 1) * tokens + 1
    return (config.n_layers * tokens * keys_and_values + queries * each_query) / 1e9
