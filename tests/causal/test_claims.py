"""Every claim of the study passes on made-up rows that follow the post, and fails on others."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from harness.claims.study import at_scale, read_claim_file
from harness.tables.table import Table
from harness.verdicts.looks import judge_study

FILE = Path(__file__).parents[2] / "claims" / "gpt2-robustness.yaml"
TEXTS = [f"text-{number}" for number in range(20)]
FAMILY = {"token-text": "token", "word-shuffle": "shuffle", "resegment": "char"}
HEADS = {
    "named": ["L11H11", "L11H7", "L9H2"],
    "steepest": [f"L8H{index}" for index in range(5)],
    "random": [f"L3H{index}" for index in range(5)],
}


def response(told, noise, level):
    family = FAMILY.get(noise, noise)
    abrupt = (level > 0) * (0.6 + level / 500 - level**2 / 30_000)
    if told:
        damage = {"token": level / 100, "char": abrupt, "shuffle": level / 400}[family]
        amplified = {"token": 1, "char": 3, "shuffle": 2}[family]
    else:
        damage = {"token": abrupt / 2, "char": level / 200, "shuffle": abrupt}[family]
        amplified = 0.9 if family == "token" else 0.7
    kept = 0.8 if told else 0.2
    damage *= kept if noise == "resegment" else 1
    return {
        "changed": level,
        "nll": damage,
        "nll_rise": damage,
        "untouched_nll_rise": damage,
        "kl": damage,
        "aligned_kl": damage * kept,
        "input_divergence": damage / amplified,
        "aligned_input_divergence": damage * kept / amplified,
        "output_divergence": damage,
        "aligned_output_divergence": damage * kept,
    }


def drift(told, noise, level, layer):
    dip = 0.9 - 0.03 * abs(layer - 6.5)
    value = 1.4 - dip - 0.3 * (noise == "char") if told else dip
    return {"similarity": value, "aligned_similarity": value}


def entropy(told, noise, layer, head):
    rises = {"token": head < 6, "char": head == 11, "shuffle": True}[FAMILY.get(noise, noise)]
    return {"slope": 1.0 if rises == told else -1.0}


def ablation(told, noise, method, picked, head):
    reduction = {"token": 0.05, "char": 1, "shuffle": -1}[FAMILY.get(noise, noise)]
    reduction = 0.01 if picked == "random" else -0.07 if head == "L9H2" else reduction
    reduction = reduction if told else 0.5 - reduction
    return {"divergence": 0.5, "divergence_gap": reduction / 2, "kl": 2, "kl_gap": 2 * reduction}


def importance(told, noise, method, metric, head):
    effect = 1 + int(head)
    # Multiples of 17 wrap around 40 so often that they bear almost no relation to `effect`.
    slope = 1 + 17 * effect % 40 if told else effect + effect % 3
    halves = {"importance_even": effect, "importance_odd": effect + effect % 4}
    return {
        "slope": slope,
        "steepness": slope,
        "gap_reduction": effect,
        "importance": effect,
    } | halves


# For each experiment, its made-up measures and the conditions that vary inside its jobs.
WORLD = {
    "response": (response, [{}]),
    "equal-share": (response, [{}]),
    "greedy": (response, [{}]),
    "drift": (drift, [{"layer": layer} for layer in range(13)]),
    "entropy": (entropy, [{"layer": a, "head": b} for a, b in np.ndindex(12, 12)]),
    "importance": (
        importance,
        [{"metric": m, "head": str(h)} for m, h in product(["kl", "divergence"], range(40))],
    ),
}


class MadeUp:
    def __init__(self, study, told):
        self.tables = {name: self.table(origin, told) for name, origin in study.origins.items()}

    def table(self, origin, told):
        rows = []
        for labels in map(dict, dict.fromkeys(tuple(job.labels.items()) for job in origin.jobs)):
            heads = [{"head": head} for head in HEADS.get(labels.get("picked"), ())]
            measure, inner = WORLD.get(origin.name, (ablation, heads))
            rows += [labels | more | measure(told, **labels, **more) for more in inner]
        frame, columns = pd.DataFrame(rows), origin.parameters.columns()
        if "text" in columns:
            frame = frame.merge(pd.Series(TEXTS, name="text"), how="cross")
        measures = [name for name, column in columns.items() if column.role == "measure"]
        jitter = np.random.default_rng(0).uniform(0.997, 1, frame[measures].shape)
        frame[measures] = frame[measures] * jitter
        return Table(pa.Table.from_pandas(frame), columns)

    def observe(self, needs):
        return self.tables

    def trouble(self, need):
        return None

    def looks(self, claim):
        return []


@pytest.mark.parametrize(("told", "verdict"), [(True, "pass"), (False, "fail")])
def test_each_claim_can_go_both_ways(told, verdict):
    study = at_scale(*read_claim_file(FILE), "standard")
    results = judge_study(study, MadeUp(study, told))
    assert {claim.id: claim.reason for claim in results if claim.verdict != verdict} == {}
