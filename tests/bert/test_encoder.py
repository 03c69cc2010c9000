import numpy as np
import pytest
import torch
import transformers
from torch.testing import assert_close

from harness.access.models import fresh_model, load_model
from harness.access.texts import Text
from harness.experiments.classifier_accuracy import ClassifierAccuracy
from harness.experiments.layer_erasure import LayerErasure
from harness.experiments.swap_distances import DistancesAfterSwaps
from harness.experiments.token_recovery import TokenRecovery
from harness.experiments.token_shifts import ShiftsByPosition
from harness.jobs import ExperimentError
from harness.measure.encoders.jobs import Cut
from harness.measure.encoders.packed import Encoder
from harness.measure.encoders.tokens import tokenise
from tests.direct import DirectContext, table_of
from tests.tiny_models import save_model, save_texts, sentences, source_of, word_piece_tokenizer


@pytest.mark.parametrize("budget", [1, 50, 1000])
def test_packed_states_and_logits_match_transformers(classifier, budget):
    encoder = Encoder(load_model(source_of(classifier), "classifier"), budget=budget)
    plain = transformers.AutoModelForSequenceClassification.from_pretrained(classifier)
    sequences = encoder.model.tokenizer(["", *sentences(8, longest=8)])["input_ids"]
    states, logits = encoder.hidden_states(sequences), encoder.logits(sequences)
    for place, ids in enumerate(sequences):
        alone = plain(torch.tensor([ids]), output_hidden_states=True)
        assert_close(states[place].cpu(), torch.cat(alone.hidden_states), atol=1e-4, rtol=0)
        assert_close(logits[place].cpu(), alone.logits[0], atol=1e-4, rtol=0)


def test_packed_weight_gradients_match_transformers(classifier):
    encoder = Encoder(fresh_model(source_of(classifier), "classifier"))
    plain = transformers.AutoModelForSequenceClassification.from_pretrained(classifier)
    tokenizer = encoder.model.tokenizer
    encoder.logits(tokenizer(sentences(5))["input_ids"]).square().mean().backward()
    padded = tokenizer(sentences(5), padding=True, return_tensors="pt")
    plain(**padded).logits.square().mean().backward()
    found = {name: value.grad.cpu() for name, value in encoder.model.network.named_parameters()}
    expected = {name: value.grad for name, value in plain.named_parameters()}
    assert_close(found, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(("keep", "kept"), [("start", "the film"), ("end", "was good")])
def test_a_long_text_keeps_the_end_asked_for(classifiers, keep, kept):
    encoder = Encoder(load_model(source_of(classifiers["bert"]), "classifier"))
    (text,) = tokenise(encoder, [Text("id", "the film was good")], Cut(4, keep))
    assert list(text.ids) == encoder.model.tokenizer(kept)["input_ids"]


def test_a_spelled_out_special_token_stays_text(classifier):
    encoder = Encoder(load_model(source_of(classifier), "classifier"))
    tokenizer = encoder.model.tokenizer
    (text,) = tokenise(encoder, [Text("id", f"a {tokenizer.mask_token} film")], Cut(60, "start"))
    assert tokenizer.mask_token_id not in text.ids


@pytest.mark.parametrize(
    ("experiment", "settings", "measured"),
    [
        (ClassifierAccuracy, {}, 3),
        (ShiftsByPosition, {}, 2),
        (TokenRecovery, {}, 2),
        (DistancesAfterSwaps, {"ranks": [1]}, 2),
        (DistancesAfterSwaps, {"ranks": [2]}, 1),
        (LayerErasure, {"k": [1]}, 1),
    ],
)
def test_odd_lengths_are_handled_and_counted(classifiers, tmp_path, experiment, settings, measured):
    texts = {"text": ["", "good", "a dull film " * 200], "label": [0, 1, 0]}
    dataset = save_texts(tmp_path, test=texts)
    declared = experiment(model=classifiers["bert"], dataset=dataset, texts=3, **settings)
    table = table_of(declared)
    assert table["text"].nunique() == measured
    assert np.isfinite(table.select_dtypes("number")).all(axis=None)
    tallies = DirectContext().output(next(declared.jobs())).tallies
    for name in ("empty texts", "texts of one token", "texts cut to length"):
        assert len(tallies[name]) == 1


@pytest.mark.parametrize("experiment", [LayerErasure, DistancesAfterSwaps, TokenRecovery])
def test_a_block_of_only_empty_texts_has_no_rows(classifiers, tmp_path, experiment):
    dataset = save_texts(tmp_path, test={"text": [" "]})
    assert table_of(experiment(model=classifiers["bert"], dataset=dataset, texts=1)).empty


def test_accuracy_matches_a_pipeline(classifiers, reviews):
    table = table_of(ClassifierAccuracy(model=classifiers["bert"], dataset=reviews, texts=12))
    classify = transformers.pipeline("text-classification", classifiers["bert"])
    predicted = [int(found["label"][-1]) for found in classify(sentences(12, shortest=6))]
    assert table["correct"].sum() == np.equal(predicted, [0, 1] * 6).sum()


@pytest.mark.parametrize(
    ("layout", "classes", "settings", "message"),
    [
        ("gpt2", None, {}, "is a causal language model"),
        ("bert", None, {}, "no trained classification head"),
        ("bert", 1, {}, "two or more exclusive classes"),
        ("bert", 2, {"tokens": 65}, "only 64 positions. Lower `tokens`"),
    ],
)
def test_an_unsuitable_model_is_named(tmp_path, reviews, layout, classes, settings, message):
    model = save_model(tmp_path, layout, classes=classes)
    with pytest.raises(ExperimentError, match=message):
        table_of(LayerErasure(model=model, dataset=reviews, texts=2, **settings))


def test_labels_beyond_the_classifier_are_refused(classifiers, tmp_path):
    dataset = save_texts(tmp_path, test={"text": ["good"], "label": [4]})
    with pytest.raises(ExperimentError, match="has the label 4"):
        table_of(ClassifierAccuracy(model=classifiers["bert"], dataset=dataset, texts=1))


def test_an_encoder_of_another_layout_is_named(tmp_path, reviews):
    tokenizer = word_piece_tokenizer()
    config = transformers.ElectraConfig(
        vocab_size=len(tokenizer), hidden_size=8, intermediate_size=8, num_hidden_layers=1
    )
    transformers.ElectraModel(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    with pytest.raises(ExperimentError, match="has the electra layout"):
        table_of(ShiftsByPosition(model=str(tmp_path), dataset=reviews, texts=2))
