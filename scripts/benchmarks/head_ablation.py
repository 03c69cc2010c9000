"""Ablating GPT-2's heads one at a time, in the clean pass and in a noisy one."""

from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from harness.measure.causal.jobs import NamedHead, Noise
from scripts.benchmarks import causal
from scripts.benchmarks.case import Case, Work
from scripts.benchmarks.public import observed
from tests.plain import causal as plain

NOISE = Noise("char", 50)
WEIGHTS = np.array([causal.DIVERGENCE_WEIGHT, 1])


def cases() -> Iterator[Case]:
    for in_each_layer in (1, 12):
        heads = [NamedHead(*place) for place in np.ndindex(12, in_each_layer)]
        parameters = causal.TEXTS | {"texts": 1, "noise": {NOISE.kind: [50]}}
        parameters["named"] = [head.name for head in heads]
        yield Case(
            work="Head ablation",
            size=f"GPT-2, {causal.LENGTH} tokens, {len(heads)} heads",
            harness=partial(_harness, parameters),
            baselines={
                "transformers with hooks": partial(_hooks, parameters, heads),
                "TransformerLens": partial(_lens, parameters, heads),
            },
            tolerance=causal.TOLERANCE,
            necessary_gflop=partial(_necessary, heads),
        )


def _harness(parameters: dict[str, Any]) -> Work:
    warm_up = {"named": ["L0H0"], "methods": ["channels"]}
    observed("head-ablation", parameters | warm_up, "kl", "text")

    def falls() -> np.ndarray:
        rows = observed("head-ablation", parameters, "kl", "text")
        return WEIGHTS * rows[["divergence_gap", "kl_gap"]].to_numpy() / 100

    return falls


def _hooks(parameters: dict[str, Any], heads: list[NamedHead]) -> Work:
    network, (passage,) = causal.plainly("head-ablation", parameters, "sdpa")
    inputs = network, passage.tokenizer, passage.ids, [passage.perturb(NOISE).ids]
    plain.distances(*inputs)

    def ablated(head: NamedHead) -> np.ndarray:
        with plain.hooked(network, head.layer, head.index, "head"):
            return plain.distances(*inputs)[0]

    return lambda: WEIGHTS * (plain.distances(*inputs) - [ablated(head) for head in heads])


def _lens(parameters: dict[str, Any], heads: list[NamedHead]) -> Work:
    from transformer_lens.model_bridge import TransformerBridge

    (passage,) = causal.plainly("head-ablation", parameters, "sdpa")[1]
    bridge = TransformerBridge.boot_transformers(causal.GPT2, device="cpu")

    def distances(*hooks: Any) -> np.ndarray:
        def network(ids: Any, **_: Any) -> Any:
            return SimpleNamespace(logits=bridge.run_with_hooks(ids, fwd_hooks=list(hooks)))

        noisy = [passage.perturb(NOISE).ids]
        return plain.distances(network, passage.tokenizer, passage.ids, noisy)

    def ablated(head: NamedHead) -> np.ndarray:
        def zero(outputs: Any, hook: Any) -> None:
            outputs[:, :, head.index] = 0

        return distances((f"blocks.{head.layer}.attn.hook_z", zero))[0]

    distances()
    return lambda: WEIGHTS * (distances() - [ablated(head) for head in heads])


def _necessary(heads: list[NamedHead]) -> float:
    skipped = sum(head.layer * causal.LAYER + causal.PROJECT + causal.ATTEND for head in heads)
    return 2 * (causal.LENGTH - 1) * ((1 + len(heads)) * causal.PASS - skipped)
