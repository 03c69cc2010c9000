from typing import get_args

import numpy as np
import pandas as pd
import pytest
import torch
from pydantic import ValidationError
from scipy.stats import linregress

from harness.access.models import load_model
from harness.experiments.activation_drift import ActivationDrift
from harness.experiments.attention_entropy import AttentionEntropy
from harness.experiments.noise_response import NoiseResponse
from harness.experiments.noisy_continuation import NoisyContinuation
from harness.jobs import ExperimentError
from harness.measure.causal import passages
from harness.measure.causal.decoder import Decoder
from harness.measure.causal.jobs import Kind, Noise
from harness.measure.causal.noise import Passage, divergence
from harness.measure.causal.pairs import RowPairs
from harness.measure.causal.predictions import OutputLayer, predict
from harness.measure.causal.sweep import observe
from tests import tiny_models
from tests.direct import DirectContext, table_of
from tests.plain import causal as plain

KINDS = get_args(Kind)
TEXT = " " + tiny_models.sentences(1, shortest=60, longest=60)[0] + " café"


def assert_equals_transformers(path):
    model = load_model(tiny_models.source_of(path), "causal")
    network, tokenizer = plain.load(path, "eager")
    passage = Passage(model.tokenizer, TEXT, "0", 48)
    noises = [Noise(kind, level) for kind in KINDS for level in (0, 4, 20, 60)]
    versions = [passage.perturb(noise) for noise in noises]
    found = dict(observe(Decoder(model), passage, noises))
    for place, expected in enumerate(plain.sweep(network, tokenizer, passage.ids, versions)):
        behaviour = [found[place].behaviour[name] for name in plain.BEHAVIOUR]
        measured = (behaviour, found[place].similarity, found[place].entropy)
        for ours, theirs in zip(measured, expected, strict=True):
            np.testing.assert_allclose(ours, theirs, atol=5e-5)
        ids = torch.tensor([versions[place].ids])
        assert behaviour[0] == pytest.approx(network(ids, labels=ids).loss.item(), abs=1e-5)


@pytest.mark.parametrize("layout", ["gpt2", "llama"])
def test_every_measure_equals_whole_passes_of_transformers(models, layout):
    assert_equals_transformers(models[layout])


@pytest.fixture
def llama_like(tmp_path, monkeypatch):
    def save(model_type, **settings):
        for table in (tiny_models.LAYOUTS, tiny_models.HEADS):
            monkeypatch.setitem(table, model_type, table["llama"])
        return tiny_models.save_model(tmp_path, model_type, **settings)

    return save


@pytest.mark.parametrize("model_type", ["mistral", "qwen2"])
def test_so_it_does_on_the_relatives_of_llama(llama_like, model_type):
    assert_equals_transformers(llama_like(model_type))


def test_a_look_alike_layout_is_refused(settings, llama_like):
    experiment = NoiseResponse(**settings | {"model": llama_like("gemma")}, noise={"token": [5]})
    with pytest.raises(ExperimentError, match="type gemma"):
        table_of(experiment)


def test_texts_beyond_a_sliding_window_or_the_positions_are_refused(settings, llama_like):
    for change in ({"model": llama_like("mistral", sliding_window=16)}, {"length": 300}):
        with pytest.raises(ExperimentError, match="Lower `length`"):
            table_of(NoiseResponse(**settings | change, noise={"token": [5]}))


def test_a_pass_resumed_after_a_shared_prefix_equals_a_whole_one(models):
    decoder = Decoder(load_model(tiny_models.source_of(models["llama"]), "causal"))
    (clean,) = decoder.trace([[5, 6, 7, 8, 9]])
    sequences, starts = [[5, 6, 7, 20, 21, 22], [5, 6], [30, 6, 7], [5, 6, 7, 8, 9]], [3, 1, 0, 4]
    suffixes = [ids[start:] for ids, start in zip(sequences, starts, strict=True)]
    layers = []
    final = decoder.resume(suffixes, starts, clean, layers.append)
    wholes = list(zip(decoder.trace(sequences), starts, strict=True))
    expected = torch.cat([whole.final[start:] for whole, start in wholes])
    torch.testing.assert_close(final, expected, atol=5e-5, rtol=0)
    for layer in range(decoder.layers):
        expected = torch.cat([whole.layers[layer].entropy[start:] for whole, start in wholes])
        torch.testing.assert_close(layers[layer].entropy, expected, atol=5e-5, rtol=0)


def test_level_0_gives_no_divergence_and_every_other_level_some(settings):
    noise = {kind: [40] for kind in KINDS}
    response = table_of(NoiseResponse(**settings, noise=noise))
    drift = table_of(ActivationDrift(**settings, noise=noise))
    distances = response.filter(regex="kl$|output_divergence|changed")
    assert (response[response.level == 0].filter(regex="kl$|divergence|rise") == 0).all(axis=None)
    assert (distances.groupby([response.level, response.noise]).mean().loc[40] > 0).all(axis=None)
    assert drift[drift.level == 0].filter(like="similarity").to_numpy() == pytest.approx(1)
    assert (drift[drift.level == 40].groupby("noise").similarity.mean() < 0.99).all()


def test_alignment_removes_the_divergence_that_a_shift_alone_makes(settings, tmp_path):
    """With no attention and no positions, a prediction depends on the current token alone."""
    network, tokenizer = plain.load(settings["model"], "eager")
    with torch.no_grad():
        network.transformer.wpe.weight.zero_()
        for block in network.transformer.h:
            block.attn.c_proj.weight.zero_()
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    settings |= {"model": str(tmp_path), "texts": 10, "length": 40}
    noisy = table_of(NoiseResponse(**settings, noise={"char": [3], "token": [10]})).query(
        "level > 0"
    )
    char, token = (noisy[noisy.noise == kind].mean(numeric_only=True) for kind in ("char", "token"))
    assert char.aligned_kl < 0.3 * char.kl
    assert char.aligned_output_divergence < 0.4 * char.output_divergence
    assert token.aligned_kl == token.kl


def test_rows_do_not_depend_on_fusing_or_on_the_number_of_texts(settings):
    noise = {"char": [10, 30], "shuffle": [50]}
    keys = ["text", "noise", "level"]
    few = table_of(NoiseResponse(**settings, noise=noise), fused=False).set_index(keys)
    many = table_of(NoiseResponse(**settings | {"texts": 12}, noise=noise)).set_index(keys)
    pd.testing.assert_frame_equal(few, many.loc[few.index], atol=1e-5)


def test_layer_and_head_tables_equal_plain_passes(settings):
    levels = [10, 20, 50]
    settings |= {"noise": {"token": levels}, "shortfall": 1}
    entropy = AttentionEntropy(**settings)
    slopes = table_of(entropy).set_index(["text", "layer", "head"]).slope
    drift = table_of(ActivationDrift(**settings)).query("level == 50")
    network, tokenizer = plain.load(settings["model"], "eager")
    for text, passage in passages.load(entropy.blocks(3)[0], DirectContext())[1].items():
        versions = [passage.perturb(Noise("token", level - 1)) for level in levels]
        expected = plain.sweep(network, tokenizer, passage.ids, versions)
        for layer, head in np.ndindex(3, 4):
            line = linregress(levels, [each[2][layer, head] for each in expected])
            assert slopes[text, layer, head] == pytest.approx(line.slope, abs=1e-6)
        rows = drift[drift.text == text].sort_values("layer")
        np.testing.assert_allclose(rows.filter(like="similarity"), expected[-1][1], atol=1e-5)


def test_the_three_tables_rest_on_the_same_passes(settings):
    settings |= {"noise": {"char": [5, 10]}, "shortfall": 1}
    passes = set(NoiseResponse(**settings).jobs())
    assert {job.noisy_pass for job in ActivationDrift(**settings).jobs()} == passes
    assert {each for job in AttentionEntropy(**settings).jobs() for each in job.passes} < passes


@pytest.mark.parametrize("layout", ["gpt2", "llama"])
def test_continuations_equal_generate_on_each_prompt_alone(settings, models, layout):
    experiment = NoisyContinuation(
        **settings | {"model": models[layout]}, noise={"char": [20]}, new_tokens=5
    )
    table = table_of(experiment).set_index(["level", "text"]).output_divergence
    network, tokenizer = plain.load(models[layout], "eager")
    for text, passage in passages.load(experiment.blocks(3)[0], DirectContext())[1].items():
        prompt = Passage(tokenizer, passage.decode(passage.ids), passage.key, None)
        noisy = prompt.perturb(Noise("char", 20)).ids
        assert len(noisy) > len(prompt.ids) == 24
        continuations = [
            network.generate(
                torch.tensor([ids]), max_new_tokens=5, do_sample=False, eos_token_id=None
            )[0, len(ids) :]
            for ids in (prompt.ids, noisy)
        ]
        assert table[20, text] == divergence(*map(passage.decode, continuations)) > 0
        assert table[0, text] == 0


@pytest.mark.parametrize(
    ("experiment", "change", "message"),
    [
        (NoiseResponse, {"noise": {"char": [5, 5]}}, "repeats a level"),
        (NoiseResponse, {"noise": {"char": [1]}, "shortfall": 1}, "no noise at 1"),
        (NoiseResponse, {"noise": {"char": [9]}, "shortfall": 1, "equal_tokens": True}, "no rate"),
        (AttentionEntropy, {"noise": {"char": [5]}}, "two levels"),
    ],
)
def test_unsound_settings_are_refused(settings, experiment, change, message):
    with pytest.raises(ValidationError, match=message):
        experiment(**settings, **change)


def test_a_suppressed_token_does_not_spoil_its_slab():
    torch.manual_seed(0)
    final, weight = torch.rand(2, 8), torch.randn(300, 8)
    weight[128] = -1e9
    logs = (final.double() @ weight.double().T).log_softmax(1)
    found = predict(OutputLayer(weight).slabs(final), RowPairs([(0, 1)], 1, 2, final.device))
    assert found.kl == pytest.approx((logs[0].exp() * (logs[0] - logs[1])).sum().item(), abs=1e-5)
