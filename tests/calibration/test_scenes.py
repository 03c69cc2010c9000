"""A calibration is only as good as its truths."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from harness.calibration.scenes import SCENES
from harness.calibration.trials import judged

SINGLE = [scene for scene in SCENES if scene.single]


def name(scene):
    return scene.name


@pytest.mark.parametrize("scene", SINGLE, ids=name)
def test_a_large_sample_finds_the_truth_and_a_moved_margin_decides(scene):
    units = {"pairwise": 150, "crossed": 300}.get(scene.kind, 3000)
    drawn = scene.design(scene.data, np.random.default_rng(0), (1, units))
    (found,) = judged(scene, units, drawn, drawn.truth - 10)
    low, high = found.checks[0].interval
    assert found.verdict == "pass"
    assert abs(found.checks[0].estimate - drawn.truth) < high - low
    if drawn.plain and drawn.plain.statistic:
        assert drawn.plain.statistic(*drawn.arrays)[0] == approx(found.checks[0].estimate)


@pytest.mark.parametrize("scene", [scene for scene in SCENES if not scene.single], ids=name)
def test_claims_on_several_intervals_go_both_ways(scene):
    scene = replace(scene, expect="above")
    drawn = scene.design(scene.data, np.random.default_rng(0), (scene.checks, 40))
    margins = [drawn.truth + side * 3 * scene.data.sd for side in (-1, 1)]
    verdicts = [next(judged(scene, 40, drawn, margin)).verdict for margin in margins]
    assert verdicts == ["pass", "fail"]
