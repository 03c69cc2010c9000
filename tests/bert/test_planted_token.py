"""A model is tuned on texts whose class is decided by one word, and judged as a user's would be."""

import random
from dataclasses import replace

import numpy as np
import pytest

from harness.experiments.classifier_accuracy import ClassifierAccuracy
from harness.jobs import ExperimentError
from harness.measure.erasure import drops
from tests.direct import DirectContext
from tests.project import Project, claim
from tests.tiny_models import WORDS, save_model, save_texts

DECISIVE = ("awful", "great")


def planted(count, seed):
    draw = random.Random(seed)
    filler = [word for word in WORDS if word not in DECISIVE]
    columns = {"text": [], "label": [place % 2 for place in range(count)]}
    for label in columns["label"]:
        words = draw.choices(filler, k=9)
        words.insert(draw.randrange(10), DECISIVE[label])
        columns["text"].append(" ".join(words))
    return columns


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    base = save_model(folder / "model", "bert", layers=2, initializer_range=0.05)
    return {
        "model": {"name": base, "fine_tune": {"texts": 960, "learning_rate": 0.005}},
        "dataset": save_texts(folder / "data", train=planted(1000, 0), test=planted(60, 1)),
        "texts": 60,
    }


def verdict_of(folder, settings):
    accurate = {"id": "accurate", "experiment": "accuracy", "measure": "correct", "unit": "text"}
    beyond_random = {
        "experiment": "erasure",
        "measure": "drop",
        "unit": "text",
        "where": {"layer": 0},
        "difference": {"ranking": ["top", "random"]},
        "each": "method",
        "expect": {"above": 0},
    }
    experiments = {
        "accuracy": {"uses": "classifier-accuracy", "with": settings},
        "erasure": {"uses": "layer-erasure", "with": {**settings, "k": [1]}},
    }
    stated = claim(beyond_random, preconditions=[{**accurate, "expect": {"above": 0.8}}])
    return Project(folder).write(experiments, stated).claim()


def test_erasure_finds_the_decisive_token(tmp_path, settings):
    assert verdict_of(tmp_path, settings).verdict == "pass"


def test_scrambled_rankings_do_not_pass(tmp_path, settings, monkeypatch):
    attribute, draws = drops.attribute, np.random.default_rng(0)

    def scrambled(*arguments):
        return [
            replace(each, scores={"magnitude": draws.permuted(each.scores["magnitude"], axis=1)})
            for each in attribute(*arguments)
        ]

    monkeypatch.setattr(drops, "attribute", scrambled)
    judged = verdict_of(tmp_path, settings)
    assert judged.preconditions[0].verdict == "pass"
    assert judged.verdict in ("fail", "inconclusive")


def tuning(settings, dataset=None, **changes):
    model = {**settings["model"], "fine_tune": changes}
    return ClassifierAccuracy(model=model, dataset=dataset or settings["dataset"]).weights()


def test_the_seed_alone_sets_the_weights(settings):
    first, again, other = (
        DirectContext().output(tuning(settings, texts=32, seed=seed)).artefacts
        for seed in (0, 0, 1)
    )
    assert all(np.allclose(first[name], again[name], rtol=0, atol=1e-6) for name in first)
    assert not np.allclose(first["classifier.weight"], other["classifier.weight"], atol=1e-3)


def test_a_text_in_both_splits_is_not_trained_on(settings, tmp_path):
    dataset = save_texts(tmp_path, train=planted(20, 0), test=planted(15, 0))
    with pytest.raises(ExperimentError, match="only 5 distinct texts that are not in the test"):
        DirectContext().output(tuning(settings, dataset, texts=6))
