import json

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from torch.testing import assert_close

from harness.access.batches import batches, map_batches
from harness.access.models import AUTO_CLASSES, fresh_model, load_model
from harness.jobs import ExperimentError
from tests.tiny_models import save_model, sentences, source_of

KINDS = {"bert": "encoder", "roberta": "classifier", "gpt2": "causal", "t5": "seq2seq"}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    return {
        layout: source_of(
            save_model(folder / layout, layout, classes=2 if kind == "classifier" else None)
        )
        for layout, kind in KINDS.items()
    }


@pytest.mark.parametrize(("layout", "kind"), KINDS.items())
def test_outputs_match_plain_transformers(sources, layout, kind):
    model = load_model(sources[layout], kind)
    plain = getattr(transformers, AUTO_CLASSES[kind]).from_pretrained(sources[layout].location)
    (batch,) = batches(model, model.tokenizer(sentences(4))["input_ids"])
    inputs = {"input_ids": batch.ids, "attention_mask": batch.mask}
    if kind == "seq2seq":
        inputs["decoder_input_ids"] = batch.ids
    assert_close(model.network(**inputs)[0], plain(**inputs)[0], atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("layout", "kind", "message"),
    [
        ("bert", "classifier", "no trained classification head"),
        ("bert", "causal", "is a text encoder.*needs a causal language model"),
        ("gpt2", "encoder", "is a causal language model.*needs a text encoder"),
        ("gpt2", "classifier", "is a causal language model"),
        ("gpt2", "seq2seq", "needs a sequence-to-sequence model"),
        ("t5", "causal", "is a sequence-to-sequence model"),
    ],
)
def test_the_wrong_kind_is_named(sources, layout, kind, message):
    with pytest.raises(ExperimentError, match=message):
        load_model(sources[layout], kind)


def test_a_head_missing_from_the_weights_is_refused(tmp_path):
    save_model(tmp_path, "bert", classes=2)
    weights = load_file(tmp_path / "model.safetensors")
    kept = {name: value.clone() for name, value in weights.items() if "classifier" not in name}
    save_file(kept, tmp_path / "model.safetensors")
    with pytest.raises(ExperimentError, match=r"no weights for classifier\.bias"):
        load_model(source_of(tmp_path), "classifier")


def test_pickled_weights_are_refused(tmp_path):
    save_model(tmp_path, "bert")
    torch.save(load_file(tmp_path / "model.safetensors"), tmp_path / "pytorch_model.bin")
    (tmp_path / "model.safetensors").unlink()
    with pytest.raises(ExperimentError, match="safetensors"):
        load_model(source_of(tmp_path), "encoder")


def test_a_model_that_brings_its_own_code_is_refused(tmp_path):
    config = {"model_type": "home-made", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text("raise AssertionError('the code was run')")
    with pytest.raises(ExperimentError, match="built into transformers"):
        load_model(source_of(tmp_path), "encoder")


def test_a_missing_tokenizer_is_refused(tmp_path):
    save_model(tmp_path, "bert")
    for file in tmp_path.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(ExperimentError, match="tokenizer"):
        load_model(source_of(tmp_path), "encoder")


def test_half_precision_weights_load_as_float32(sources, tmp_path):
    model = fresh_model(sources["gpt2"], "causal")
    model.network.half().save_pretrained(tmp_path)
    model.tokenizer.save_pretrained(tmp_path)
    assert load_model(source_of(tmp_path), "causal").network.dtype == torch.float32


def test_reserved_positions_are_not_offered(sources):
    assert load_model(sources["roberta"], "encoder").max_tokens == 64


@pytest.mark.parametrize("layout", ["bert", "gpt2"])
@pytest.mark.parametrize("budget", [1, 50, 1000])
def test_a_text_is_the_same_alone_and_in_any_batch(sources, layout, budget):
    model = load_model(sources[layout], KINDS[layout])
    sequences = model.tokenizer(sentences(7))["input_ids"]

    def outputs(batch):
        assert len(batch.places) == 1 or batch.ids.numel() <= budget
        return batch.unpadded(model.network(input_ids=batch.ids, attention_mask=batch.mask)[0])

    alone = [model.network(torch.tensor([ids], device=model.device))[0][0] for ids in sequences]
    assert_close(map_batches(model, sequences, outputs, budget=budget), alone, atol=1e-4, rtol=0)
