"""GPT-2 under every level of three kinds of noise, with one clean pass a text on both sides."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Prefix

from harness.access.datasets import load_split
from harness.access.models import LoadedModel, load_model
from harness.access.packaged import IMDB
from harness.access.sources import Locator
from harness.jobs import Data, Model
from harness.measure.causal.decoder import decoder_of
from harness.measure.causal.jobs import Kind, Noise
from harness.measure.causal.noise import Passage
from harness.measure.causal.sweep import observe
from scripts.benchmarks.case import Case
from tests.plain import causal as plain

KINDS: tuple[Kind, ...] = ("token", "char", "shuffle")
LENGTH = 128
# GFLOP a token in GPT-2's matrix products.
PROJECT, MERGE, FEED_FORWARD, OUTPUT = (2 * 768 * n / 1e9 for n in (2304, 768, 6144, 50257))
ATTEND = 2 * 768 * LENGTH / 1e9  # two products, each over half of the positions on average
LAYER = PROJECT + ATTEND + MERGE + FEED_FORWARD
PASS = 12 * LAYER + OUTPUT
# Rounding can swap two all but tied tokens, which moves a divergence by up to 0.02.
TOLERANCE, DIVERGENCE_WEIGHT = 1e-3, 0.05


def gpt2_and_passages(count: int, attention: str) -> tuple[LoadedModel, Any, list[Passage]]:
    """The harness's model, a plain copy of its network, and texts of at least LENGTH tokens."""
    locator = Locator()
    source = locator.locate(Model("openai-community/gpt2"))
    model = load_model(source, "causal")
    reviews = load_split(locator.locate(Data(IMDB)), "test", ["text"])[:100]["text"]
    texts = [text for text in reviews if len(text.split()) > LENGTH][:count]
    network, _ = plain.load(source.location, attention)
    return model, network, [Passage(model.tokenizer, text, text, LENGTH) for text in texts]


def cases(large: bool) -> Iterator[Case]:
    model, network, passages = gpt2_and_passages(3 if large else 1, "eager")
    levels = range(5, 55, 5) if large else (5, 20, 35, 50)
    noises = [Noise(kind, level) for kind in KINDS for level in levels]

    def harness() -> np.ndarray:
        rows = []
        for passage in passages:
            for _, seen in sorted(observe(decoder_of(model), passage, noises), key=lambda x: x[0]):
                behaviour = [seen.behaviour[name] for name in plain.BEHAVIOUR]
                rows.append(_flat(behaviour, seen.similarity, seen.entropy))
        return np.array(rows)

    def baseline() -> np.ndarray:
        rows = []
        for passage in passages:
            versions = [passage.perturb(noise) for noise in noises]
            found = plain.sweep(network, model.tokenizer, passage.ids, versions)
            rows += [_flat(*parts) for parts in found]
        return np.array(rows)

    new_tokens = sum(
        len(ids) - Prefix.similarity(ids, passage.ids)
        for passage in passages
        for ids in (passage.perturb(noise).ids[:-1] for noise in noises)
    )
    yield Case(
        work="Noise level sweep",
        size=f"GPT-2, {len(passages)} x {LENGTH} tokens, {len(noises)} conditions",
        beside="batched transformers",
        harness=harness,
        baseline=baseline,
        tolerance=TOLERANCE,
        necessary_gflop=PASS * (len(passages) * (LENGTH - 1) + new_tokens),
    )


def _flat(behaviour: Sequence[float], similarity: np.ndarray, entropy: np.ndarray) -> np.ndarray:
    weights = [DIVERGENCE_WEIGHT if "divergence" in name else 1 for name in plain.BEHAVIOUR]
    # Heavy character noise may leave no target untouched, which both sides report as NaN.
    weighted = np.nan_to_num(np.multiply(behaviour, weights))
    return np.concatenate([weighted, similarity.ravel(), entropy.ravel()])
