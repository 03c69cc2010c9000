"""The table that `harness calibrate` prints."""

import json

import pytest

from harness.calibration.cells import Cell, Rates
from harness.calibration.table import Calibration, calibrate
from harness.errors import InputError


def one_cell(wrong, limit):
    return Calibration(
        1000, [Cell("mean/normal", 10, True, limit, {"default": Rates(1000, wrong, 1)})]
    )


@pytest.mark.parametrize(
    ("wrong", "limit", "holds", "shown"),
    [
        (0.05, 0.05, True, "| 5.0 |"),
        (0.055, 0.05, True, "| **5.5** |"),
        (0.07, 0.05, False, "explains: mean/normal at 10 units."),
        (0.07, 0.08, True, "| 7.0 |"),
    ],
)
def test_only_more_than_simulation_error_breaks_a_limit(wrong, limit, holds, shown):
    table = one_cell(wrong, limit)
    assert table.holds is holds is json.loads(table.as_json())["holds"]
    assert shown in table.markdown()


def test_figures_depend_on_neither_workers_nor_other_rows():
    alone = calibrate(samples=20, only=["mean/binary"])
    among = calibrate(samples=20, only=["no-tolerance", "mean/binary"], workers=2)
    assert among.cells[:3] == alone.cells and len(among.cells) == 5
    assert "| mean/binary | 10 / 30 / 200 |" in among.markdown()
    assert "| no-tolerance/skewed | 10 / 200 |" in among.markdown()
    assert set(json.loads(alone.as_json())["cells"][0]["methods"]) == {"default", "t", "bca"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"samples": 0}, "--samples takes 20 or more"),
        ({"samples": 20, "workers": 0}, "--workers takes 1 or more"),
        ({"samples": 20, "only": ["lognorml"]}, "Did you mean 'lognormal'"),
    ],
)
def test_bad_options_name_the_fix(options, message):
    with pytest.raises(InputError, match=message):
        calibrate(**options)
