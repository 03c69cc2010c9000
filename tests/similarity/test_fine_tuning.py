from dataclasses import replace

import pandas as pd
import pytest
import torch

from harness.access.models import fresh_model
from harness.experiments.fine_tuning_shift import FineTuningShift
from harness.jobs import ExperimentError
from harness.measure.similarity.sentences import read_sentences
from harness.measure.translation.fine_tuning import training_texts
from harness.measure.translation.training import batch_loss, fine_tune
from harness.measure.translation.translator import examples
from tests.direct import DirectContext, table_of
from tests.tiny_models import source_of


@pytest.fixture(scope="module")
def settings(parallel, t5):
    return {
        **parallel,
        "model": t5,
        "prompt": "{source}",
        "languages": ["n1", "n2", "s1"],
        "tune_on": ["n1"],
        "sentences": 27,
        "directions": 4,
        "max_directions": 8,
        "seeds": 1,
        "steps": 3,
        "batch_size": 4,
        "learning_rate": 0.05,
    }


@pytest.fixture(scope="module")
def table(settings):
    return table_of(FineTuningShift(**settings | {"seeds": 2}))


@pytest.fixture
def trainee(settings):
    job = next(FineTuningShift(**settings).jobs())
    model = fresh_model(source_of(settings["model"]), "seq2seq")
    texts = read_sentences(job.sentences, DirectContext()).texts
    return model, examples(model, job.direction, texts)[:4], job.tuning


def test_training_lowers_the_loss_and_leaves_the_global_stream_alone(trainee):
    model, batch, tuning = trainee
    start, stream = batch_loss(model, batch).item(), torch.get_rng_state()
    fine_tune(model, batch, replace(tuning, steps=10), lambda done: None)
    assert batch_loss(model, batch).item() < 0.8 * start
    assert torch.equal(stream, torch.get_rng_state())


def test_the_loss_ignores_padding(trainee):
    model, batch, _ = trainee
    alone = [
        model.network(
            input_ids=torch.tensor([each.source.ids]), labels=torch.tensor([each.target.ids])
        ).loss.item()
        * len(each.target.ids)
        for each in batch
    ]
    expected = sum(alone) / sum(len(each.target.ids) for each in batch)
    assert batch_loss(model, batch).item() == pytest.approx(expected, rel=1e-5)


def test_no_measured_article_is_trained_on(settings):
    wanted = FineTuningShift(**settings).sample
    probed = read_sentences(wanted, DirectContext())
    everything = read_sentences(replace(wanted, count=None), DirectContext())
    article = dict(zip(everything.texts["key"], everything.articles, strict=True))
    trained = {article[text] for text in training_texts(everything, probed)["key"]}
    assert trained == set(everything.articles) - set(probed.articles)
    with pytest.raises(ExperimentError, match="No article is left"):
        training_texts(everything, everything)


def test_a_run_depends_on_its_seed_alone(settings, table):
    alone = table_of(FineTuningShift(**settings), fused=False)
    pd.testing.assert_frame_equal(alone, table.query("seed == 0"), atol=1e-5)
    assert table.groupby("seed").pooled_shift.mean().diff().abs().max() > 1e-4


def test_nothing_shifts_without_training(settings, table):
    still = table_of(FineTuningShift(**settings | {"learning_rate": 1e-12}))
    assert still[["pooled_shift", "token_shift", "chrf_change"]].abs().max().max() < 1e-6
    assert table.query("layer == 'top'")[["pooled_shift", "token_shift"]].min().min() > 1e-3


def test_relation_and_fertility_describe_the_language_in_either_direction(settings, table):
    assert dict(zip(table.language, table.relation, strict=True)) == {
        "n1": "same",
        "n2": "related",
        "s1": "unrelated",
    }
    outward = table_of(FineTuningShift(**settings | {"key_side": "source", "prompt": "{target}"}))
    assert outward.fertility.tolist() == pytest.approx(table.query("seed == 0").fertility.tolist())
    # The invented languages drop half of the words.
    assert (table.fertility < 0.8).all()
