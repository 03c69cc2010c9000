import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from harness.readable import MINUS
from harness.reports import drawing
from harness.reports.labels import CHARACTER_WIDTH, GAP, place_labels
from harness.reports.render import render
from harness.results import Series
from harness.running.store import Store
from tests.reports.records import claim, figure, results

pytestmark = pytest.mark.filterwarnings("error")


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]


def drawn(files):
    return {path: svg for path, svg in files.items() if "-figure-" in path}


def heatmap(values):
    cells = Series(x=["a", "b"], y=["c", "c"], values=values)
    return drawing.draw(figure("heatmap", series=[cells]), None)


@pytest.mark.parametrize("kind", ["curve", "bars", "scatter", "heatmap"])
def test_names_stay_text_and_gaps_are_allowed(kind):
    names = ["$\\nope{$", "<b>&日本語"]
    series = Series(
        panel="$p$",
        name="_$s$",
        x=names,
        y=["$a$", "$b$"] if kind == "heatmap" else [1, None],
        bands=[(0.5, None), (None, None)],
        values=[1, None],
        labels=["$l$", "lost"],
    )
    shown = texts(drawing.draw(figure(kind, x_label="$x$\x00", series=[series]), "$p$"))
    own = {"heatmap": {"$a$"}, "scatter": {"$l$", "_$s$"}}.get(kind, {"_$s$"})
    assert {*names, "$p$", "$x$\N{REPLACEMENT CHARACTER}", *own} <= set(shown)


def test_a_heat_map_diverges_about_zero_only_when_it_has_both_signs():
    assert {f"{MINUS}4", "0", "4"} <= set(texts(heatmap([-1, 4])))
    assert not any(MINUS in text for text in texts(heatmap([1, 4])))


def test_each_panel_is_a_file_and_a_series_keeps_its_colour():
    series = [
        Series(panel=panel, name=name, x=[1, 2], y=[1, 2])
        for panel, name in [("left", "first"), ("left", "second"), ("right", "second")]
    ]
    left, right = drawn(render(results(claim(figures=[figure(series=series)])))).values()
    first, second = (colour.encode() for colour in drawing.COLOURS[:2])
    assert (first in left, second in left, first in right, second in right) == (1, 1, 0, 1)


def test_a_figure_without_rows_says_so():
    files = render(results(claim(figures=[figure(series=[])])))
    assert not drawn(files)
    assert b"There are no rows to draw." in files["report.md"]


def test_a_dense_scatter_stays_small():
    x, y = np.random.default_rng(0).normal(size=(2, 20_000)).tolist()
    assert len(drawing.draw(figure("scatter", series=[Series(x=x, y=y)]), None)) < 250_000


def test_labels_never_overlap():
    points = np.random.default_rng(0).uniform(0, 100, (60, 2))
    size = np.array([3 * CHARACTER_WIDTH, 1]) * 7
    placed = place_labels(points, ["abc"] * 60, 7)
    centres = [points[index] + (size / 2 + GAP) * side for index, *side in placed]
    assert 20 < len(centres) < 60
    assert all((abs(a - b) >= size).any() for a, b in combinations(centres, 2))


def test_only_a_whole_and_unchanged_figure_is_reused(tmp_path, monkeypatch):
    report = results(claim(figures=[figure()]))
    files = render(report)
    assert render(report) == files
    ((path, svg),) = drawn(files).items()
    assert not re.search(rb"<dc:date>|<script", svg)
    saved = tmp_path / path
    saved.parent.mkdir()
    saved.write_bytes(svg)

    monkeypatch.setattr(drawing, "draw", lambda *_: b"redrawn")
    assert render(report, earlier=tmp_path) == files
    changed = results(claim(figures=[figure(series=[Series(x=[0, 1, 2], y=[1, 3, 2.001])])]))
    assert render(changed, earlier=tmp_path)[path].startswith(b"redrawn")
    saved.write_bytes(svg[:-10])
    assert render(report, earlier=tmp_path)[path].startswith(b"redrawn")


def test_a_drawing_comes_from_the_store_unless_it_is_damaged_or_the_run_is_fresh(
    tmp_path, monkeypatch
):
    report = results(claim(figures=[figure()]))
    files = render(report, kept=Store(tmp_path))
    (path,) = drawn(files)
    monkeypatch.setattr(drawing, "draw", lambda *_: b"redrawn")
    assert render(report, kept=Store(tmp_path)) == files
    (entry,) = tmp_path.rglob("*.zip")
    entry.write_bytes(entry.read_bytes().replace(b"<svg", b"<SVG"))
    assert render(report, kept=Store(tmp_path))[path].startswith(b"redrawn")
    monkeypatch.setattr(drawing, "draw", lambda *_: b"again")
    assert render(report, kept=Store(tmp_path, fresh=True))[path].startswith(b"again")
