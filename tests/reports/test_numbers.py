import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from harness.readable import MINUS, Rounding, region_text
from harness.results import Region

NUMBERS = st.floats(-1e300, 1e300, allow_subnormal=False)


def read(text):
    return float(text.replace(MINUS, "-").replace(",", ""))


@pytest.mark.parametrize(
    ("estimate", "interval", "margin", "expected"),
    [
        (95.31234, (95.20111, 95.42345), 90, "95.31: 95.20 to 95.42"),
        (2.01234, (1.00041, 2.91234), 1, "2.01: 1.0004 to 2.91"),
        (2.01234, (0.99996, 2.91234), 1, "2.01: 0.99996 to 2.91"),
        (-1.58, (-2.4598858, -0.7001142), 0, "-1.58: -2.46 to -0.70"),
        (123456.7, (118000.2, 129321.9), 0, "123,500: 118,000 to 129,300"),
        (3.21e-9, (2.13e-9, 4.32e-9), 0, "3.2e-9: 2.1e-9 to 4.3e-9"),
        (0.91234, (0.51234, 4000.0), 0, "0.91: 0.51 to 4,000.00"),
        (0.91234, (0.51234, None), 0, "0.91: 0.51 to ∞"),
        (-0.0001, (-0.5, 0.5), 1, "0.00: -0.50 to 0.50"),
        (30522.0, (30522.0, 30522.0), 1, "30,522: 30,522 to 30,522"),
        (0.1 + 0.2, (0.3, 0.3), 1, "0.3: 0.3 to 0.3"),
        (2 / 3, (None, None), 1, "0.6667: none"),
        (float("nan"), (float("-inf"), 2.0), 1, "undefined: -∞ to 2"),
    ],
)
def test_precision_follows_the_interval(estimate, interval, margin, expected):
    rounding = Rounding.of(estimate, interval, Region(low=margin))
    shown = f"{rounding.number(estimate)}: {rounding.interval(interval)}"
    assert shown == expected.replace("-", MINUS)


@given(margin=NUMBERS, nudge=st.floats(-1e-3, 1e-3), width=st.floats(0, 1e6))
@example(margin=1.0, nudge=2e-16, width=5.0)
@example(margin=0.125, nudge=0.0, width=50.0)
def test_a_rounded_end_stays_on_its_side_of_the_margin(margin, nudge, width):
    end = margin + nudge
    region = Region(low=margin)
    shown = read(Rounding.of(end + width, (end, end + 2 * width), region).number(end))
    shown_margin = read(region_text(region).removeprefix("above "))
    assert (shown < shown_margin, shown > shown_margin) == (end < margin, end > margin)


def test_both_margins_of_a_closed_region_count():
    region = Region(low=-0.5, high=0.5)
    interval = (-0.49997, 0.50002)
    assert region_text(region) == f"between {MINUS}0.5 and 0.5"
    assert Rounding.of(0, interval, region).interval(interval) == f"{MINUS}0.49997 to 0.50002"
