import numpy as np
import pytest
import torch
from pydantic import ValidationError

from harness.experiments.attention_entropy import AttentionEntropy
from harness.experiments.head_ablation import HeadAblation
from harness.experiments.head_importance import HeadImportance
from harness.jobs import ExperimentError
from harness.measure.causal import passages
from harness.measure.causal.jobs import Noise
from tests.direct import DirectContext, table_of
from tests.plain import causal as plain

NOISE = {"char": [10, 30], "shuffle": [20, 80]}


def zero_weights(network, layer, index, method):
    projection = plain.output_projection(network, layer)
    # GPT-2 stores the transpose of a usual (outputs, inputs) weight.
    weight = projection.weight.T if network.config.model_type == "gpt2" else projection.weight
    with torch.no_grad():
        weight.chunk(4, dim=1 if method == "head" else 0)[index].zero_()
        if method == "channels" and projection.bias is not None:
            projection.bias.chunk(4)[index].zero_()


@pytest.mark.parametrize("layout", ["gpt2", "llama"])
@pytest.mark.parametrize("method", ["head", "channels"])
def test_an_ablation_equals_a_full_pass_with_those_weights_zeroed(settings, models, layout, method):
    settings |= {"model": models[layout], "texts": 2, "slope_texts": 4}
    experiment = HeadAblation(**settings, noise=NOISE, named=["L0H1", "L2H3"], methods=[method])
    table = table_of(experiment).set_index(["head", "text", "noise"]).sort_index()
    texts = passages.load(experiment.blocks(2, skip=4)[0], DirectContext())[1]
    intact, tokenizer = plain.load(models[layout], "sdpa")
    for layer, index in [(0, 1), (2, 3)]:
        edited, _ = plain.load(models[layout], "sdpa")
        zero_weights(edited, layer, index, method)
        for text, passage in texts.items():
            noisy = [passage.perturb(Noise(kind, max(NOISE[kind]))).ids for kind in NOISE]
            before, after = (
                plain.distances(network, tokenizer, passage.ids, noisy)
                for network in (intact, edited)
            )
            rows = table.loc[f"L{layer}H{index}", text]
            gaps = rows[["divergence_gap", "kl_gap"]] / 100
            np.testing.assert_allclose(rows[["divergence", "kl"]], before, atol=2e-5)
            np.testing.assert_allclose(gaps, before - after, atol=2e-5)
            assert abs(before - after).max() > 1e-3
            with plain.hooked(intact, layer, index, method):
                hooked = plain.distances(intact, tokenizer, passage.ids, noisy)
            np.testing.assert_allclose(hooked, after, atol=2e-5)


def test_a_silent_head_has_no_effect_but_its_channels_do(settings, tmp_path):
    network, tokenizer = plain.load(settings["model"], "sdpa")
    zero_weights(network, 1, 2, "head")
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    settings |= {"model": str(tmp_path), "methods": ["head", "channels"]}
    table = table_of(HeadAblation(**settings, noise=NOISE, named=["L1H2"]))
    largest = table.kl_gap.abs().groupby(table.method).max()
    assert largest["head"] < 1e-3 and largest["channels"] > 1


def test_heads_are_chosen_by_slope_on_texts_that_do_not_test_them(settings):
    slopes = table_of(AttentionEntropy(**settings | {"texts": 12}, noise=NOISE))
    table = table_of(HeadAblation(**settings, noise=NOISE, slope_texts=12, steepest=3, random=4))
    assert not set(slopes.text) & set(table.text)
    heads = table.groupby(["picked", "noise"])["head"].unique()
    for kind, rows in slopes.groupby("noise"):
        steepest = rows.groupby(["layer", "head"]).slope.mean().abs().nlargest(3).index
        assert list(heads["steepest", kind]) == [f"L{layer}H{head}" for layer, head in steepest]
    assert list(heads["random", "char"]) == list(heads["random", "shuffle"])
    assert len(heads["random", "char"]) == 4


def test_importance_sums_up_the_slopes_and_ablations_of_every_head(settings):
    settings |= {"noise": {"char": [10, 30]}}
    slopes = table_of(AttentionEntropy(**settings)).groupby(["layer", "head"]).slope.mean()
    settings |= {"slope_texts": 3, "texts": 4}
    ablations = table_of(HeadAblation(**settings, random=12))
    table = table_of(HeadImportance(**settings, heads=12))
    assert set(table["head"]) == {f"L{layer}H{index}" for layer, index in np.ndindex(3, 4)}
    for row in table.to_dict("records"):
        own = ablations[ablations["head"] == row["head"]]
        gap, intact = own[f"{row['metric']}_gap"], own[row["metric"]]
        assert row["gap_reduction"] == pytest.approx(gap.sum() / intact.sum(), abs=1e-3)
        assert row["importance_odd"] == pytest.approx(
            abs(gap.iloc[1::2].sum() / intact.iloc[1::2].sum()), abs=1e-3
        )
        assert row["slope"] == pytest.approx(slopes[row["layer"], row["index"]], abs=1e-7)
        assert (row["importance"], row["steepness"]) == (
            abs(row["gap_reduction"]),
            abs(row["slope"]),
        )


@pytest.mark.parametrize(
    ("heads", "message"),
    [({"named": ["L3H0"]}, "no L3H0"), ({"named": ["L0H4"]}, "no L0H4"), ({"random": 13}, "12")],
)
def test_heads_that_the_model_lacks_are_refused(settings, heads, message):
    with pytest.raises(ExperimentError, match=f"3 layers of 4 heads.*{message}"):
        table_of(HeadAblation(**settings, noise=NOISE, **heads))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({}, "No head is picked"),
        ({"named": ["11.7"]}, "not a head's name"),
        ({"named": ["L1H1", "L1H1"]}, "repeats a head"),
        ({"random": 1, "methods": ["head", "head"]}, "repeats a level"),
        ({"steepest": 1, "noise": {"char": [50]}}, "two levels"),
    ],
)
def test_unsound_settings_are_refused(settings, change, message):
    with pytest.raises(ValidationError, match=message):
        HeadAblation(**settings | {"noise": NOISE} | change)


def test_noise_that_changes_nothing_leaves_no_gap_to_reduce(settings):
    table = table_of(HeadAblation(**settings, noise={"shuffle": [5]}, named=["L0H1", "L2H0"]))
    assert (table[["kl", "kl_gap", "divergence", "divergence_gap"]] == 0).all(axis=None)
