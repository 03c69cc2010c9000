import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.reports.axis import Axis
from harness.reports.check_plots import check_plots
from harness.results import Part, Points, Region
from tests.reports.records import check


def points(values, *, label="seeds", on_axis=True, **changes):
    return Points(
        label=label, values=values, total=len(values), on_estimate_axis=on_axis, **changes
    )


def plots(**changes):
    return check_plots(check(**changes), most_points=200)


def span(path):
    return tuple(map(int, re.match(r"M(\d+) \d+H(\d+)", path).groups()))


def dots(sketch):
    return sketch.paths["dots"].count("h0")


def texts(sketch):
    return [text for *_, text in sketch.texts]


@pytest.mark.parametrize(
    ("region", "inside", "overlaps"),
    [
        (Region(low=1), True, True),
        (Region(low=2), False, True),
        (Region(high=1), False, False),
        (Region(low=1, high=3), True, True),
        (Region(low=3, high=4), False, False),
    ],
)
def test_the_picture_agrees_with_the_verdict_rule(region, inside, overlaps):
    (sketch,) = plots(interval=(1.5, 2.5), expected=region).interval
    (start, end), (low, high) = span(sketch.shade), span(sketch.paths["interval"])
    assert (start < low and high < end) == inside
    assert (low < end and start < high) == overlaps


def test_the_widened_interval_lies_around_the_plain_one():
    (sketch,) = plots(widened=(1.2, 2.8)).interval
    (start, end), (low, high) = span(sketch.paths["widened"]), span(sketch.paths["interval"])
    assert start < low < high < end


def test_a_far_outlier_is_named_and_does_not_squash_the_interval():
    drawn = plots(points=[points([1 + n / 10 for n in range(19)] + [1e6])])
    (sketch,) = drawn.interval
    low, high = span(sketch.paths["interval"])
    assert high - low > 300
    assert dots(sketch) == 19
    assert [direction for *_, direction in sketch.arrows] == [1]
    assert drawn.notes == ["seeds: 1 drawn point beyond the axis, out to 1,000,000."]


@pytest.mark.parametrize(
    ("interval", "directions"), [((None, 2.5), [-1]), ((1.5, None), [1]), ((1.5, 2.5), [])]
)
def test_open_ends_get_arrows(interval, directions):
    (sketch,) = plots(interval=interval).interval
    assert [direction for *_, direction in sketch.arrows] == directions


def test_the_groups_of_a_difference_get_their_own_axis_with_collapsed_seeds_in_view():
    steady = points([95 + n / 100 for n in range(20)], label="steady", on_axis=False)
    collapsing = points([95.0] * 17 + [10, 11, 12], label="collapsing", on_axis=False)
    drawn = plots(points=[steady, collapsing])
    (strips,) = drawn.points
    assert dots(drawn.interval[0]) == 0
    assert {"steady", "collapsing"} <= set(texts(strips))
    assert 10 in strips.axis
    assert drawn.notes == []


def test_points_far_wider_than_the_interval_move_to_their_own_axis():
    drawn = plots(points=[points([n * 10.0 for n in range(-50, 50)])])
    assert (dots(drawn.interval[0]), dots(drawn.points[0])) == (0, 100)


def test_a_fit_shows_every_point_against_its_covariate():
    fit = points([*range(30), 1e4], on_axis=False, x=[*range(30), 900], x_label="tokens")
    (scatter,) = plots(points=[fit]).points
    assert 900 in scatter.axis
    assert {"tokens", "10,000"} <= set(texts(scatter))


def test_thinning_keeps_the_extremes_and_is_declared():
    drawn = check_plots(check(points=[points([n / 100 for n in range(500)])]), most_points=20)
    assert dots(drawn.interval[0]) == 20
    assert 4.99 in drawn.interval[0].axis
    assert drawn.notes == ["seeds: 20 of 500 points are drawn."]


def test_a_forest_of_144_parts_names_each_with_its_verdict_on_one_scale():
    parts = [
        Part(
            label=f"layer {n // 12}, head {n % 12}",
            verdict="pass" if n % 2 else "fail",
            estimate=n,
            interval=(n - 1, n + 1),
            units=20,
        )
        for n in range(144)
    ]
    forest = plots(parts=parts, needed=73).forest
    rows = [text for sketch in forest for text in texts(sketch) if text.startswith("layer")]
    assert rows == [f"{part.label} {'✓' if part.verdict == 'pass' else '✗'}" for part in parts]
    assert len({sketch.axis for sketch in forest}) == 1
    assert max(sketch.height for sketch in forest) < 750


@given(st.lists(st.floats(-1e300, 1e300, allow_subnormal=False), max_size=5))
def test_an_axis_holds_its_core_and_has_distinct_ticks(core):
    axis = Axis.around(core)
    ticks = axis.ticks(7)
    assert all(value in axis for value in core)
    assert 1 <= len(ticks) <= 7
    assert len({label for _, label in ticks}) == len(ticks)
