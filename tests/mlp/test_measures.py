from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from sklearn.covariance import ledoit_wolf
from sklearn.metrics import accuracy_score, log_loss

from harness.jobs import ExperimentError, Output
from harness.measure.mlp.jobs import Architecture, CorrelateWithPrototypes, Evaluate
from tests.plain.mlp import PlainNetwork, plain_inputs


def row_of(run, context):
    rows = context.output(Evaluate(run=run)).rows
    return {column: value for column, (value,) in rows.items()}


def plain_network(run, context, images):
    """The trained network as a module, with its training and test inputs."""
    network = PlainNetwork(run.architecture, context.output(run).artefacts).requires_grad_(False)
    train, test = images["train_pixels"], images["test_pixels"]
    return network, *(plain_inputs(each, train, run.pixels) for each in (train, test))


def test_accuracy_and_loss_agree_with_scikit_learn(run, context, images):
    run = replace(run, steps=40)
    network, train, test = plain_network(run, context, images)
    row = row_of(run, context)
    accuracy = accuracy_score(images["test_targets"], network(test).argmax(1))
    loss = log_loss(images["train_targets"], network(train).double().softmax(1))
    assert row["accuracy"] == pytest.approx(100 * accuracy, abs=0.06)
    assert row["train_loss"] == pytest.approx(loss, rel=1e-4)
    assert row["train_accuracy"] > row["accuracy"] > 70
    assert row["diverged"] == 0


def test_shuffled_labels_are_learnt_and_do_not_carry_over(run, context):
    row = row_of(replace(run, targets="shuffled", steps=150, rate=0.2), context)
    assert row["train_accuracy"] > 80
    assert row["accuracy"] < 20


def test_dead_and_rare_units_are_counted(run, context, images):
    run = replace(run, architecture=Architecture(4, output="relu", negated=True), pixels="raw")
    ink = np.sort(images["test_pixels"].sum(1))
    first = np.zeros((785, 4), np.float32)
    first[:-1, :3] = 1
    # Units that are always active, active on ten test images, on a tenth of them, and never.
    first[-1] = 0, -float(ink[-11]), -float(ink[-200]), -1
    second = np.zeros((10, 4), np.float32)
    second[:5, 0] = second[5:8, 1] = 1
    second[8:, 0] = -1
    context.outputs[run] = Output(artefacts={"first": first, "second": second})
    row = row_of(run, context)
    assert (row["dead_hidden"], row["rare_hidden"]) == (25, 50)
    assert (row["dead_outputs"], row["rare_outputs"]) == (20, 50)
    # Class 5 is the first of the logits tied at zero, on all images but those ten.
    assert row["accuracy"] == pytest.approx(100 * (images["test_targets"] == 5).mean(), abs=0.5)


def test_negative_alphas_and_floored_outputs_are_counted(run, context):
    run = replace(run, architecture=Architecture(16, head="offset-l2-unsquared"))
    before = row_of(run, context)
    context.output(run).artefacts["alphas"][:3] = -1
    del context.outputs[Evaluate(run=run)]
    after = row_of(run, context)
    assert (before["negative_alphas"], before["floored_outputs"]) == (0, 0)
    assert (after["negative_alphas"], after["floored_outputs"]) == (30, 30)


def test_a_diverged_run_stops_and_has_no_measures(run, context):
    run = replace(run, architecture=Architecture(hidden="abs"), rate=1e6, steps=10**9)
    row = row_of(run, context)
    assert row.pop("diverged") == 1
    assert np.isnan(list(row.values())).all()
    assert len(context.output(Evaluate(run=run)).tallies["runs that diverged"]) == 1
    assert np.isnan(context.output(CorrelateWithPrototypes(run=run)).rows["correlation"]).all()


def test_correlations_agree_with_scipys_mahalanobis_distance(run, context, images):
    run = replace(run, architecture=Architecture(16), steps=40)
    network, train, test = plain_network(run, context, images)
    hidden, held_out = (network.hidden(each).double().numpy() for each in (train, test))
    groups = {str(digit): hidden[images["train_targets"] == digit] for digit in range(10)}
    residuals = np.concatenate([group - group.mean(0) for group in groups.values()])
    rows = context.output(CorrelateWithPrototypes(run=run)).rows
    assert len(rows["class"]) == 20
    for digit, kind, found in zip(*rows.values(), strict=True):
        covariance, _ = ledoit_wolf(groups[digit] if kind == "own" else residuals)
        prototype = groups[digit].mean(0, keepdims=True)
        distances = cdist(held_out, prototype, "mahalanobis", VI=np.linalg.inv(covariance))
        expected = np.corrcoef(distances[:, 0], network(test)[:, int(digit)])[0, 1]
        assert found == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("negated", "sign"), [(True, -1), (False, 1)])
def test_a_true_distance_code_correlates_strongly(negated, sign, run, context, images):
    run = replace(run, architecture=Architecture(16, head="offset-l2", negated=negated))
    network, train, _ = plain_network(run, context, images)
    hidden, weights = network.hidden(train), context.output(run).artefacts
    for digit in range(10):
        weights["centres"][digit] = hidden[torch.tensor(images["train_targets"] == digit)].mean(0)
    rows = context.output(CorrelateWithPrototypes(run=run)).rows
    assert (sign * rows["correlation"]).min() > 0.7


def test_a_dead_output_has_no_correlation(run, context):
    context.output(run).artefacts["second"][0] = 0
    rows = context.output(CorrelateWithPrototypes(run=run)).rows
    assert list(np.isnan(rows["correlation"])) == [name == "0" for name in rows["class"]]


def test_too_few_images_for_a_covariance(run, context, images):
    few = {name: images[name][:15] for name in ("train_pixels", "train_targets")}
    context.outputs[run.images] = Output(artefacts={**images, **few})
    with pytest.raises(ExperimentError, match="Raise `images`"):
        context.output(CorrelateWithPrototypes(run=run))
