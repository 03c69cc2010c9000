"""Each claim passes on made-up rows that follow it, and fails on rows that do not."""

from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from harness.claims.study import at_scale, read_claim_file
from harness.measure.similarity.language_tables import comparable_languages
from harness.tables.table import Table
from harness.verdicts.checks import View
from harness.verdicts.claims import judge_claim

FILE = Path(__file__).parents[2] / "claims" / "multilingual-svcca.yaml"
STUDY = at_scale(*read_claim_file(FILE), "standard")
ARTICLES = [f"article-{number}" for number in range(20)]
# The appendix's result is the opposite of the one that the review asks for.
CONTRARY = "token-divergence-vanishes-at-the-top"


def pairs(experiment, job, sign):
    comparable = dict(zip(job.languages, comparable_languages(job.languages), strict=True))
    depth = job.labels["layer"] / 12
    for first, second in combinations(job.languages, 2):
        same = {
            f"same_{fact}": getattr(first, fact) == getattr(second, fact)
            for fact in ("script", "family", "genus")
        }
        kinship = same["same_genus"] + same["same_family"]
        score = 0.5 + sign * 0.1 * (depth * kinship + (1 - depth) * same["same_script"])
        yield {
            "first": first.column,
            "second": second.column,
            "script": first.script if same["same_script"] else "mixed",
            "comparable": bool(comparable[first] and comparable[second]),
            "held_out": score,
            "excess": score,
            **same,
        }


def neighbours(experiment, job, sign):
    near = {"srp_Cyrl", "hrv_Latn"}
    if job.language == "sin_Sinh":
        near = {"Dravidian" if job.labels["layer"] else "Indic"}
    # A few rivals are as good as all of them here.
    for other, article in product(job.languages, ARTICLES):
        if other.column != job.language and other.genus in ("Slavic", "Indic", "Dravidian"):
            yield {
                "article": article,
                "neighbour": other.column,
                "genus": other.genus,
                "held_out": 0.5 + sign * 0.2 * bool(near & {other.column, other.genus}),
                "unknown_share": 0.0,
            }


def translation(experiment, job, sign):
    change, layer, pairing = (job.labels[name] for name in ("change", "layer", "pairing"))
    distance = {
        "target": 0.3 + sign * 0.02 * layer,
        "source": 0.3 - sign * 0.02 * layer * (1 if job.labels["stack"] == "encoder" else -1),
        "wording": 0.3,
        "both": 0.3 + sign * 0.25,
    }[change]
    if sign < 0 and (change, layer) == ("target", 6) and pairing != "pooled":
        distance = 0.03
    for fit, article in product(range(10), ARTICLES):
        yield {"fit": fit, "article": article, "distance": distance, "held_out": 1 - distance}


def quality(experiment, job, sign):
    return [{"article": article, "chrf": 50.0, "copy_chrf": 20.0} for article in ARTICLES]


def tuning(experiment, job, sign):
    rarity = experiment.languages.index(job.language) / 12
    shift = (0.3 + sign * 0.05 * rarity) * (1 - sign * 0.2 * (job.labels["relation"] == "related"))
    for layer, scale in {"embeddings": 0.03 if sign > 0 else 0.5, "top": 1}.items():
        yield {
            "layer": layer,
            "fertility": 1 + rarity,
            "pooled_shift": shift * scale,
            "token_shift": shift * scale,
            "chrf_relative_change": -sign * shift,
        }


MADE_UP = {
    "pairs": pairs,
    "neighbours": neighbours,
    "sinhala": neighbours,
    "out-of-english": translation,
    "into-english": translation,
    "t5-quality": quality,
    "flan-quality": quality,
    "tuning-quality": quality,
    "tuning": tuning,
}


def view(sign):
    tables = {}
    for name, rows_of in MADE_UP.items():
        origin = STUDY.origins[name]
        deciding = [q for claim in STUDY.claims for q in claim.deciding if q.experiment == name]
        frame = pd.DataFrame(
            {**row, **job.labels}
            for job in {id(job): job for q in deciding for job in origin.jobs_for(q)}.values()
            for row in rows_of(origin.parameters, job, sign)
        )
        measures = frame.select_dtypes(float)
        frame[measures.columns] = measures * np.random.default_rng(0).normal(
            1, 0.005, measures.shape
        )
        tables[name] = Table(pa.Table.from_pandas(frame), origin.parameters.columns())
    return View(tables)


@pytest.mark.parametrize("sign", [1, -1])
def test_every_falsifier_goes_both_ways(sign):
    made_up = view(sign)
    verdicts = {
        claim.spec.id: judge_claim(claim, made_up, STUDY.origins).verdict for claim in STUDY.claims
    }
    assert verdicts == {
        name: "pass" if (sign > 0) != (name == CONTRARY) else "fail" for name in verdicts
    }
