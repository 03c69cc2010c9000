"""Corpus metrics through claim files, against scikit-learn, sacreBLEU and a plain jackknife."""

import random

import numpy as np
import pandas as pd
import pytest
import sacrebleu
from scipy import stats
from sklearn.metrics import f1_score

from harness import InputError
from harness.outputs.verification import verify_folder

WORDS = ["the", "cat", "sat,", "on", "a", "Mat.", "dog's", "3.5", "(red)", "naïve"]
F1 = {"f1": "prediction", "against": "label", "positive": "spam"}
MACRO = {"macro_f1": "prediction", "against": "label"}
BLEU = {"bleu": "output", "against": "reference"}
PERPLEXITY = {"perplexity": "nll", "per": "tokens"}
A_AND_B = {"model": ["A", "B"]}


def benchmark(size=40):
    """Two models on the same items. A is the better."""
    draw, rows = random.Random(0), []
    for item in range(size):
        label = draw.choice(["ham", "ham", "spam", "eggs"])
        words, tokens = draw.choices(WORDS, k=draw.randint(2, 14)), draw.randint(5, 200)
        for model, slips in (("A", 0.1), ("B", 0.7)):
            kept = [draw.choice(WORDS) if draw.random() < slips else word for word in words]
            rows.append(
                {
                    "model": model,
                    "item": item,
                    "label": label,
                    "prediction": draw.choice(["ham", "spam"]) if draw.random() < slips else label,
                    "reference": " ".join(words),
                    "other": " ".join(words[::-1]),
                    "output": " ".join(kept[: draw.randint(len(kept) - 2, len(kept))]),
                    "tokens": tokens,
                    "nll": tokens * (2 + item % 3 / 2 + slips * draw.random()),
                }
            )
    return pd.DataFrame(rows)


TABLE = benchmark()
A, B = (TABLE[TABLE.model == model] for model in "AB")
OUTSIDE = {
    "f1": (F1, lambda t: f1_score(t.label == "spam", t.prediction == "spam")),
    "macro": (MACRO, lambda t: f1_score(t.label, t.prediction, average="macro")),
    "bleu": (BLEU, lambda t: sacrebleu.corpus_bleu([*t.output], [[*t.reference]]).score),
    "two references": (
        {**BLEU, "against": ["reference", "other"], "tokenizer": "char"},
        lambda t: (
            sacrebleu.corpus_bleu([*t.output], [[*t.reference], [*t.other]], tokenize="char").score
        ),
    ),
    "chrf": (
        {"chrf": "output", "against": "reference"},
        lambda t: sacrebleu.corpus_chrf([*t.output], [[*t.reference]]).score,
    ),
    "perplexity": (PERPLEXITY, lambda t: np.exp(t.nll.sum() / t.tokens.sum())),
    "bits": ({"bits": "nll", "per": "tokens"}, lambda t: t.nll.sum() / t.tokens.sum() / np.log(2)),
    "rate": ({"rate": "nll", "per": "tokens"}, lambda t: t.nll.sum() / t.tokens.sum()),
}


def judged(project, table=TABLE, **check):
    return project.check(table, **{"unit": "item", **check})


@pytest.mark.parametrize("name", OUTSIDE)
def test_values_are_those_of_the_usual_libraries(project, name):
    measure, outside = OUTSIDE[name]
    found = judged(project, measure=measure, ratio=A_AND_B, expect={"above": 1})
    assert found.estimate == pytest.approx(outside(A) / outside(B), rel=1e-9)
    assert found.verdict == ("fail" if "per" in measure else "pass")
    alone = judged(project, measure=measure, where={"model": "B"})
    assert alone.interval[0] < alone.estimate == pytest.approx(outside(B), rel=1e-9)


@pytest.mark.parametrize("name", ["macro", "bleu", "chrf", "rate"])
def test_the_metric_is_recomputed_without_each_unit(project, name):
    measure, outside = OUTSIDE[name]
    left = [outside(A[A.item % 8 != n]) - outside(B[B.item % 8 != n]) for n in range(8)]
    reach = stats.t.ppf(0.975, 7) * np.std(left) * np.sqrt(7)
    found = judged(
        project,
        TABLE.assign(article=TABLE.item % 8),
        measure=measure,
        unit="article",
        pool=["label", "prediction", "reference", "other", "output"],
        difference=A_AND_B,
        method="t",
    )
    assert found.units == 8
    assert found.interval == pytest.approx(outside(A) - outside(B) + np.array([-reach, reach]))


@pytest.mark.parametrize("outputs", [["the cat on a sat"], ["x y z w v"], ["the cat"], [""]])
@pytest.mark.parametrize("name", ["bleu", "chrf"])
def test_outputs_that_match_little_or_nothing(project, name, outputs):
    measure, outside = OUTSIDE[name]
    table = pd.DataFrame({"item": [0], "output": outputs, "reference": ["the cat sat on a mat"]})
    found = judged(project, table, measure=measure, exact=True)
    assert found.estimate == pytest.approx(outside(table))


def test_pairing_narrows_a_ratio_of_perplexities_and_the_folder_verifies(project):
    apart = judged(project, measure=PERPLEXITY, ratio=A_AND_B, paired=False)
    paired = judged(project, measure=PERPLEXITY, ratio=A_AND_B)
    assert apart.interval[0] < paired.interval[0] < paired.interval[1] < apart.interval[1]
    assert paired.description.startswith("Corpus perplexity of nll per tokens: model A over")
    assert verify_folder(project.out / "paper") == []


def test_a_printed_perplexity_shifts_the_interval(project):
    own = {"measure": PERPLEXITY, "where": {"model": "A"}}
    shifted = judged(project, **own, printed={"value": 12})
    assert np.add(shifted.interval, 12) == pytest.approx(judged(project, **own).interval)


def test_one_column_per_model_and_any_order_of_rows(project):
    long = judged(project, measure=MACRO, difference=A_AND_B)
    wide = A.drop(columns="model").assign(rival=B.prediction.to_numpy())[::-1]
    sides = [{}, {"measure": {**MACRO, "macro_f1": "rival"}}]
    assert judged(project, wide, measure=MACRO, difference=sides).interval == long.interval


def test_seeds_crossed_with_items(project):
    table = pd.concat(A.assign(seed=seed, nll=A.nll * (1 + seed / 10)) for seed in range(10))
    crossed = judged(project, table, measure=PERPLEXITY, unit={"crossed": ["seed", "item"]})
    by_item = judged(project, table, measure=PERPLEXITY)
    assert crossed.estimate == pytest.approx(np.exp(table.nll.sum() / table.tokens.sum()))
    assert crossed.interval[1] > by_item.interval[1]


def test_a_perfect_score_on_few_positives_is_not_certain(project):
    labels = [1] * 5 + [0] * 95
    table = pd.DataFrame({"item": range(100), "label": labels, "prediction": np.bool_(labels)})
    found = judged(project, table, measure={**F1, "positive": 1}, expect={"above": 0.9})
    assert (found.estimate, found.verdict) == (1, "inconclusive")


def test_a_missing_label_among_numbers_is_no_class(project):
    table = pd.DataFrame({"item": range(3), "label": ["1", "n/a", "0"], "prediction": [1, 1, 0]})
    found = judged(project, table, measure=MACRO, missing="drop", exact=True)
    assert (found.estimate, found.missing) == (1, 1)


def test_a_gap_blocks_the_verdict_or_leaves_both_sides(project):
    table = TABLE.assign(prediction=TABLE.prediction.mask(TABLE.index == 0))
    assert judged(project, table, measure=MACRO, difference=A_AND_B).verdict == "inconclusive"
    found = judged(project, table, measure=MACRO, difference=A_AND_B, missing="drop")
    assert found.estimate == pytest.approx(OUTSIDE["macro"][1](A[1:]) - OUTSIDE["macro"][1](B[1:]))


@pytest.mark.parametrize(
    ("change", "check", "words"),
    [
        ({"prediction": A.prediction.str.upper()}, {"measure": MACRO}, "Spell the classes alike"),
        ({"prediction": A.item % 3, "label": A.item % 3 + 1}, {"measure": MACRO}, "alike"),
        ({"prediction": A.item / 39, "label": A.item % 2}, {"measure": MACRO}, "alike"),
        ({"nll": -A.nll}, {"measure": PERPLEXITY}, "negative log-likelihood"),
        ({}, {"measure": {**F1, "positive": "spm"}}, "Did you mean 'spam'"),
        ({}, {"measure": {"f1": "prediction", "against": "label"}}, "needs `positive`"),
        ({}, {"measure": {**BLEU, "per": "tokens"}}, "`per` does not go with `bleu`"),
        ({}, {"measure": {"blue": "output"}}, "Did you mean 'bleu'"),
        ({}, {"measure": {**BLEU, "against": "references"}}, "Did you mean 'reference'"),
        ({}, {"measure": BLEU, "statistic": "sd"}, "`statistic` does not go with `bleu`"),
        ({}, {"measure": MACRO, "missing": 0}, "does not go with"),
        ({}, {"measure": OUTSIDE["rate"][0], "bounds": [0, 1]}, "outside its bounds"),
    ],
)
def test_mistakes_are_refused(project, change, check, words):
    with pytest.raises(InputError, match=words):
        judged(project, A.assign(**change), **check)
