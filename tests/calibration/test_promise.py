"""A seeded slice of the calibration, with broken rules as negative controls."""

import numpy as np
import pytest

from harness.calibration.cells import simulate
from harness.calibration.scenes import chosen
from harness.calibration.table import Calibration
from harness.stats import bootstrap
from harness.verdicts import looks, rule


def run(name, units, samples):
    (scene,) = chosen([name])
    return Calibration(samples, [simulate(scene, units, samples)])


def default(table):
    return table.cells[0].methods["default"]


def test_a_skewed_mean_holds_where_t_and_bca_do_not():
    methods = run("mean/skewed", 10, 300).cells[0].methods
    assert methods["default"].wrong <= 0.05 < min(methods["t"].wrong, methods["bca"].wrong)
    assert methods["default"].width > methods["t"].width > methods["bca"].width


def test_plain_t_as_the_default_breaks_the_calibration(monkeypatch):
    monkeypatch.setattr(bootstrap.BootstrapT, "reach", bootstrap.BootstrapT.t_reach)
    table = run("mean/lognormal", 10, 200)
    assert not table.holds
    assert default(table).wrong == table.cells[0].methods["t"].wrong


def test_a_family_holds_only_with_its_widening(monkeypatch):
    table = run("any-of-10/lognormal", 50, 60)
    assert table.holds and default(table).power > 0.5
    monkeypatch.setattr(rule, "family_alphas", lambda alpha, parts, needed: (alpha, alpha))
    assert not run("any-of-10/lognormal", 50, 60).holds


def test_early_stopping_holds_and_saves_units_only_with_alpha_spent(monkeypatch):
    table = run("looks/normal", 200, 120)
    assert default(table).wrong <= 0.05 and default(table).power > 0.7
    assert table.cells[0].units_used < 200
    # Every look at 80%, a fault large enough for so few samples to tell.
    monkeypatch.setattr(looks, "look_alphas", lambda schedule: [0.2] * len(schedule))
    assert not run("looks/normal", 200, 60).holds


@pytest.mark.parametrize("name", ["mean/normal", "slope/normal", "sd/normal"])
def test_textbook_baselines_are_right_on_normal_data(name):
    (scene,) = chosen([name])
    drawn = scene.design(scene.data, np.random.default_rng(0), (20_000, 10))
    low, high = drawn.plain.textbook(*drawn.arrays)
    assert [(low > drawn.truth).mean(), (high < drawn.truth).mean()] == pytest.approx(
        [0.025] * 2, abs=0.004
    )
