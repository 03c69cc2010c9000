import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness.reports.render import render
from harness.results import (
    Deviation,
    ExperimentRecord,
    LockStatus,
    MarginRange,
    PaperRecord,
    Part,
    Points,
    Region,
    SourceRecord,
    Stopping,
)
from tests.reports.pages import Page
from tests.reports.records import check, claim, figure, filled_with, finding, results

both_formats = pytest.mark.parametrize("name", ["report.html", "report.md"])


def test_plot_files_are_valid_xml_inside_the_figures_folder():
    files = render(filled_with("../<&\x00\x1b>"))
    plots = {path: svg for path, svg in files.items() if path.startswith("figures/")}
    assert len(plots) == 4
    for path, svg in plots.items():
        assert re.fullmatch(r"figures/[a-z0-9-]+\.svg", path)
        assert "../<&" in "".join(ElementTree.fromstring(svg).itertext())


@both_formats
@pytest.mark.parametrize(
    ("url", "links"),
    [
        ("https://example.org/a_(b)?c=1&d=2", ["https://example.org/a_%28b%29?c=1&d=2"]),
        ("javascript:alert(1)//https://example.org", []),
        ("//example.org", []),
    ],
)
def test_only_web_addresses_are_linked(name, url, links):
    page = Page(results(paper=PaperRecord(title="A Paper", url=url)), name)
    assert page.addresses == links
    assert url in page.text


def test_the_page_needs_nothing_else_and_the_markdown_needs_its_figures():
    report = results(claim(id="a.b", figures=[figure()]), claim(id="A-b"))
    page = Page(report, "report.html")
    assert "script" not in page.tags
    assert len(set(page.ids)) == len(page.ids)
    assert all(link.startswith("data:") or link[1:] in page.ids for link in page.addresses)
    figures = sorted(set(render(report)) - {"report.html", "report.md", "badge.svg"})
    assert len(figures) == 3
    assert sorted(Page(report, "report.md").addresses) == figures


@both_formats
def test_a_report_gives_verdicts_then_evidence_then_provenance(name):
    gap = check(
        why="One point is recovery.", interval=(1.00041, 2.9), widened=(0.8, 3.2), missing=3
    )
    experiment = ExperimentRecord(
        name="training",
        parameters={"seeds": 20},
        sources=[SourceRecord(kind="model", name="bert", revision="86b5e09")],
        computed=3,
        reused=17,
        tallies={"texts cut": 1200},
    )
    report = results(claim(central=True, by="review", checks=[gap]), experiments=[experiment])
    in_order = [
        *("1 claim tested: 1 pass.", "Central claims: 1 pass.", "ReLU2 collapses.", "central"),
        *("review", "same protocol", "It recovers.", "1.0004 to 2.90", "0.80 to 3.20", "above 1"),
        *("One point is recovery.", "20 units, 40 rows, 3 missing values", "paired t", "ab" * 32),
        *("python 3.11.9", "2 cores", "bert at 86b5e09", "3 computed, 17 reused"),
        *("texts cut: 1,200", "seeds 20", "harness run paper.yaml"),
    ]
    assert re.search(".*".join(map(re.escape, in_order)), Page(report, name).text)


@both_formats
@pytest.mark.parametrize("verdict", ["error", "skipped"])
def test_an_untested_claim_never_looks_like_a_finding(name, verdict):
    text = Page(results(claim(verdict=verdict, checks=[check(verdict="fail")])), name).text
    assert "No claim was tested." in text
    assert f"No finding: 1 {verdict}." in text
    assert "says nothing about the paper" in text
    assert "✗" not in text


@both_formats
@pytest.mark.parametrize(
    ("fidelity", "scope"), [("reduced", "at this reduced scale"), ("stand-in", "on this stand-in")]
)
def test_a_fail_is_no_wider_than_its_fidelity(name, fidelity, scope):
    text = Page(results(claim(verdict="fail", fidelity=fidelity)), name).text
    assert f"does not hold {scope}" in text


@both_formats
def test_a_precondition_is_not_worded_as_a_failure_of_the_claim(name):
    unmet = claim(verdict="inconclusive", preconditions=[check(verdict="fail")])
    text = Page(results(unmet), name).text
    assert "✗ not met" in text
    assert "✗ fail" not in text


@both_formats
def test_a_stricter_interval_is_named_and_a_narrower_one_is_not_called_widened(name):
    strict = check(confidence=1 - 0.05 / 144, interval=(1.2, 2.8), widened=(1.5, 2.5))
    stopping = Stopping(looks=[10, 20, 40], stopped_at=20)
    text = Page(results(claim(checks=[strict], stopping=stopping)), name).text
    assert "99.965% interval" in text
    assert "20 of 40 planned units" in text
    assert "Widened" not in text


@both_formats
def test_an_estimate_over_levels_has_no_headline_number(name):
    part = Part(label="layer 0", verdict=None, estimate=7.25, interval=(7, 7.5), units=20)
    levels = check(verdict=None, expected=None, estimate=7.25, interval=(7, 7.5), parts=[part])
    text = Page(results(claim(estimates=[levels])), name).text
    assert text.count("7.25") == 1
    assert "layer 0 7.25 7.00 to 7.50" in text


@both_formats
def test_each_lock_state_is_told_with_its_changes(name):
    locks = [
        LockStatus(state="locked", meaning="a", locked_on="2026-01-01"),
        LockStatus(state="never locked", meaning="a"),
        LockStatus(state="changed", meaning="a", locked_on="2026-01-01", differences=["x was 1"]),
        LockStatus(state="locked", meaning="a", locked_on="2026-01-02", amendments=["y was 2"]),
    ]
    text = Page(results(*(claim(lock=lock) for lock in locks)), name).text
    in_order = [
        *("2 claims changed after", "changed since its lock", "amended since its first lock"),
        *("Locked on 2026-01-01", "Never locked", "Changed since", "x was 1", "y was 2"),
    ]
    assert re.search(".*".join(in_order), text)


@both_formats
@pytest.mark.parametrize(
    ("expected", "stands", "words"),
    [
        (Region(low=1), {"low": (None, 1.5)}, "any margin below 1.50."),
        (Region(high=3), {"high": (2.5, None)}, "any margin above 2.50."),
        (Region(low=2), {"low": (1.5, 2.5)}, "any margin from 1.50 to 2.50."),
        (
            Region(low=1, high=3),
            {"low": (None, 1.5), "high": (2.5, None)},
            "any lower margin below 1.50, or any upper margin above 2.50, the other staying",
        ),
    ],
)
def test_the_margins_over_which_a_verdict_stands(name, expected, stands, words):
    margins = [MarginRange(end=end, stands=reach) for end, reach in stands.items()]
    report = results(claim(checks=[check(expected=expected, margins=margins)]))
    assert words in Page(report, name).text


def test_variants_are_plotted_in_order_with_the_flips_marked():
    variants = [
        Part(label="mean", verdict="pass", estimate=2, interval=(1.5, 2.5), units=20),
        Part(label="median", verdict="fail", estimate=0, interval=(-0.5, 0.5), units=20),
    ]
    report = results(claim(checks=[check(variants=variants)]))
    [plot] = [svg.decode() for path, svg in render(report).items() if "variants" in path]
    assert plot.index(">✗ flips: median<") < plot.index(">✓ mean<")
    assert (
        "same in 1 of 2 variants of the analysis (the rest: 1 fail)"
        in Page(report, "report.md").text
    )


@both_formats
def test_only_an_early_stop_is_called_a_saving(name):
    early, late = (claim(stopping=Stopping(looks=[10, 30], stopped_at=n)) for n in (10, 30))
    assert "saved 66%" in Page(results(early), name).text
    assert "saved" not in Page(results(late), name).text


@both_formats
def test_an_audit_needs_no_claims(name):
    audit = [finding(status="consistent", text="It fits."), finding(text="It cannot be.")]
    text = Page(results(audit=audit), name).text
    assert re.search("1 inconsistent, 1 consistent.*It cannot be.*It fits", text)
    assert "claim was tested" not in text
    assert "A check passes" not in text


@both_formats
def test_a_failed_experiment_shows_its_log_as_it_was_printed(name):
    failed = ExperimentRecord(name="probe", error="It crashed.", log="<b>one</b>\r# two\n```")
    page = Page(results(experiments=[failed]), name)
    assert "<b>one</b> # two ```" in page.text
    assert "b" not in page.tags


@both_formats
def test_a_setting_in_a_reason_is_code_but_not_in_a_statement(name):
    page = Page(results(claim(reason="Set `paired: false`, `<i>`.", statement="A `bounds`.")), name)
    assert "Set paired: false , `<i>`." in page.text
    assert "A `bounds`." in page.text


def test_a_shared_deviation_is_in_full_view_once():
    shared, own = Deviation(kind="reduced", text="Few images."), Deviation(kind="assumed", text="x")
    files = render(results(claim(deviations=[shared]), claim(deviations=[own, shared])))
    unfolded = re.sub(rb"(?s)</summary>.*?</details>", b"", files["report.html"])
    for report in (unfolded, files["report.md"]):
        assert report.count(b"Few images.") == 1
        assert b"D2, D1" in report


def test_a_thousand_checks_fit_in_two_megabytes():
    group = Points(label="a", values=[n / 50 for n in range(200)], total=200, on_estimate_axis=True)
    checks = [check(widened=(1.2, 2.8), points=[group])] * 10
    assert len(render(results(*[claim(checks=checks)] * 100))["report.html"]) < 2_000_000


def test_a_report_without_declared_figures_loads_no_numeric_library():
    code = (
        "import sys; from harness.reports.render import render;"
        "from tests.reports.records import claim, results; render(results(claim()));"
        "print({'matplotlib', 'numpy'} & set(sys.modules))"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True) == "set()\n"
