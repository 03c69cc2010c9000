import re
from xml.etree import ElementTree

import pytest

from harness.reports.index import render_index
from harness.reports.status_badge import COLOURS, status_badge
from harness.reports.summary import job_summary
from harness.reports.trends import trend
from harness.results import Difference, ExperimentRecord, Region
from tests.reports.pages import Page, Parsed
from tests.reports.records import check, claim, past_run, results


def test_the_index_links_each_verdict_to_its_claim():
    paper = results(claim(verdict="fail", fidelity="stand-in"), name="a b#c:d")
    files = render_index([(paper, [])])
    page = Parsed(files, "index.html")
    assert b'<meta name="generator" content="claim-harness">' in files["index.html"]
    assert "does not hold on this stand-in" in page.text
    assert {link.split("/")[0] for link in page.addresses} == {"a%20b%23c%3Ad"}
    [anchor] = [link.split("#")[1] for link in page.addresses if "#" in link]
    assert anchor in Page(paper, "report.html").ids


def test_the_index_plots_runs_of_the_same_scale_oldest_first():
    history = [past_run(2), past_run(0), past_run(9, scale="quick")]
    text = Parsed(render_index([(results(claim()), history)]), "index.html").text
    assert "2 runs at the standard scale" in text
    assert "pass: 2.00, 95% interval 1.50 to 2.50" in text
    assert text.endswith("2026-01-03 2026-01-01")  # the right-hand label is written first


def test_a_trend_puts_each_interval_at_its_run_and_height():
    low, high = (past_run(0, estimate).checks[0] for estimate in (2, 4))
    sketch = trend(["a", "b", "c"], [low, None, high], Region(low=3))
    first, last = (
        [int(n) for n in mark]
        for mark in re.findall(r"M(\d+) (\d+)V(\d+)", sketch.paths["part pass"])
    )
    margin = int(re.search(r" (\d+)H", sketch.paths["margin"])[1])
    assert (first[0], last[0]) == (sketch.x(0), sketch.x(2))
    assert first[1] > first[2] > margin > last[1] > last[2]


def test_the_index_stays_small_over_hundreds_of_runs():
    paper = results(claim(checks=[check(id=f"c{n}") for n in range(30)]))
    labels = [f"collapse/c{n}" for n in range(30)]
    history = [past_run(day, 2 + day % 7, labels=labels) for day in range(300)]
    page = render_index([(paper, history)])["index.html"]
    assert b"the last 60 of 300 runs" in page
    assert len(page) < 120_000


@pytest.mark.parametrize(
    ("verdicts", "message", "colour"),
    [
        (["pass", "skipped"], "1 pass", "pass"),
        (["pass", "inconclusive"], "1 pass, 1 inconclusive", "inconclusive"),
        (["pass", "error"], "1 pass, 1 error", "error"),
        (["error", "fail"], "1 fail, 1 error", "fail"),
        (["skipped"], "none tested", "error"),
    ],
)
def test_a_badge_is_green_only_when_all_that_ran_passed(verdicts, message, colour):
    svg = status_badge([results(claim(verdict=verdict)) for verdict in verdicts])
    assert ElementTree.fromstring(svg)[0].text == f"claims: {message}"
    assert COLOURS[colour].encode() in svg


def test_a_badge_says_when_it_is_about_stand_ins():
    assert b"claims on stand-ins: 1 fail" in status_badge(
        [results(claim(verdict="fail", fidelity="stand-in"))]
    )


def test_a_job_summary_tells_drift_from_context_and_from_no_baseline():
    papers = [results(claim(), experiments=[ExperimentRecord(name="e", computed=3, reused=4)])]
    moved = Difference(paper="p", subject="collapse/gap", text="It moved.", drift=True)
    newer = Difference(paper="p", subject="e", text="A library is newer.", drift=False)
    assert "baseline" not in job_summary(papers, None)
    assert "✓ No drift" in job_summary(papers, [])
    assert "✓ No drift" in job_summary(papers, [newer])
    in_order = "✗ Drift.*It moved.*do not fail.*is newer.*3 computed, 4 reused.*✓ pass . collapse"
    assert re.search(in_order, job_summary(papers, [newer, moved]), re.DOTALL)


def test_a_long_job_summary_drops_passes_before_failures():
    claims = [*[claim()] * 150, claim(id="last", verdict="fail")]
    summary = job_summary([results(*claims)], None)
    assert "✗ fail | last" in summary
    assert "And 51 more." in summary
