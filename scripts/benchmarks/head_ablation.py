"""Ablating GPT-2's heads one at a time, in the clean pass and in a noisy one."""

from collections.abc import Iterator

import numpy as np

from harness.measure.causal.ablation import Ablation, distances
from harness.measure.causal.decoder import decoder_of
from harness.measure.causal.jobs import NamedHead, Noise
from scripts.benchmarks import level_sweep as shared
from scripts.benchmarks.case import Case
from tests.plain import causal as plain

NOISE = Noise("char", 50)
WEIGHTS = np.array([shared.DIVERGENCE_WEIGHT, 1])


def cases(large: bool) -> Iterator[Case]:
    model, network, (passage,) = shared.gpt2_and_passages(1, "sdpa")
    heads = [NamedHead(*place) for place in np.ndindex(12, 12 if large else 1)]
    plan: dict[Ablation, list[Noise]] = {(head, "head"): [NOISE] for head in heads}

    def harness() -> np.ndarray:
        return WEIGHTS * [found[NOISE] for _, found in distances(decoder_of(model), passage, plan)]

    def baseline() -> np.ndarray:
        inputs = network, model.tokenizer, passage.ids, [passage.perturb(NOISE).ids]
        rows = [plain.distances(*inputs)]
        for head in heads:
            with plain.hooked(network, head.layer, head.index, "head"):
                rows.append(plain.distances(*inputs))
        return WEIGHTS * np.concatenate(rows)

    skipped = [head.layer * shared.LAYER + shared.PROJECT + shared.ATTEND for head in heads]
    yield Case(
        work="Head ablation sweep",
        size=f"GPT-2, {shared.LENGTH} tokens, {len(heads)} heads from all layers",
        beside="batched transformers with hooks",
        harness=harness,
        baseline=baseline,
        tolerance=shared.TOLERANCE,
        necessary_gflop=2 * (shared.LENGTH - 1) * ((1 + len(heads)) * shared.PASS - sum(skipped)),
    )
