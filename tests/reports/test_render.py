import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from harness.reports.render import render
from harness.reports.text import markdown_text
from harness.results import (
    Deviation,
    ExperimentRecord,
    PaperRecord,
    Part,
    Points,
    SourceRecord,
    Stopping,
)
from tests.reports.records import check, claim, figure, results

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
both_formats = pytest.mark.parametrize("name", ["report.html", "report.md"])


class Page(HTMLParser):
    """What a reader's browser makes of either report."""

    def __init__(self, report, name):
        super().__init__()
        self.tags, self.addresses, self.ids, self.text = [], [], [], ""
        source = render(report)[name].decode()
        self.feed(MARKDOWN.render(source) if name.endswith(".md") else source.split("</head>")[1])
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("href", "src")]
        self.ids += [value for name, value in attributes if name == "id"]

    def handle_data(self, data):
        self.text += f" {data}"


def filled_with(text):
    """Results in which every field of free text holds `text`."""
    words = dict.fromkeys(["id", "reason", "description", "why", "method"], text)
    groups = [
        Points(label=text, values=[1, 2], total=9, on_estimate_axis=True),
        Points(label=text, values=[1, 2], x=[1, 2], x_label=text, total=2, on_estimate_axis=False),
    ]
    part = Part(label=text, verdict="pass", estimate=2, interval=(1.5, 2.5), units=3)
    experiment = ExperimentRecord(
        name=text,
        uses=text,
        error=text,
        parameters={text: text},
        tallies={text: 1},
        sources=[SourceRecord(kind="table", name=text, revision=text)],
    )
    return results(
        claim(
            **dict.fromkeys(["id", "reason", "statement", "falsifier", "source", "note"], text),
            checks=[check(**words, points=groups, parts=[part], needed=1)],
            deviations=[Deviation(kind="assumed", text=text)],
            figures=[figure(title=text, series=[])],
        ),
        paper=PaperRecord(title=text, authors=[text], arxiv=text, url=text),
        experiments=[experiment],
        scale=text,
        provenance=results().provenance.model_copy(update={"command": text, "hardware": text}),
    )


@both_formats
@pytest.mark.parametrize(
    "text",
    [
        '"><script>x</script>&amp;',
        "a | b\n\n# c\n```\n`d` \\|",
        "![a](b) [c](d) <http://e>",
        "1. *a* _b_ ~~c~~ $d$ {{ e }}",
        "- a\n---",
    ],
)
def test_text_stays_text(name, text):
    page, plain = Page(filled_with(text), name), Page(filled_with("PLAIN"), name)
    assert page.tags == plain.tags
    assert page.text == plain.text.replace("PLAIN", " ".join(text.split()))


@given(st.text("\\`*_{}[]()<>#+-=.!|$~&:;/@ \n1aw", min_size=1).filter(str.strip))
def test_any_markdown_syntax_comes_out_as_written(text):
    _, inline, _ = MARKDOWN.parse(markdown_text(text))
    assert [(token.type, token.content) for token in inline.children] == [
        ("text", " ".join(text.split()))
    ]


def test_markdown_guards_against_maths_and_bare_links():
    assert markdown_text("$x$ http://a www.b c_d") == r"\$x\$ http\://a www\.b c_d"


def test_plot_files_are_valid_xml_inside_the_figures_folder():
    files = render(filled_with("../<&\x00\x1b>"))
    plots = {path: svg for path, svg in files.items() if path.startswith("figures/")}
    assert len(plots) == 3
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
