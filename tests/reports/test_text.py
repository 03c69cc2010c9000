import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.reports.index import render_index
from harness.reports.referee import referee_report
from harness.reports.render import render
from harness.reports.summary import job_summary
from harness.reports.text import markdown_text, openreview_text
from harness.results import Difference
from tests.reports.pages import MARKDOWN, Parsed, pdf_text
from tests.reports.records import filled_with, past_run

SYNTAX = st.text("\\`*_{}[]()<>#+-=.!|$~&:;/@ \n1aw", min_size=1).filter(str.strip)


def every_page(text):
    report = filled_with(text)
    history = [past_run(0, scale=text, labels=[f"{text}/{text}"])]
    differences = [Difference(paper=text, subject=text, text=text, drift=True)]
    files = {
        **render(report),
        **render_index([(report, history)]),
        **referee_report(report, remarks=" ".join(text.split()), pdf=False),
        "summary.md": job_summary([report], differences).encode(),
    }
    return {name: Parsed(files, name) for name in files if not name.endswith(".svg")}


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
def test_text_stays_text_on_every_page(text):
    pages, plain = every_page(text), every_page("PLAIN")
    assert len(pages) == 7
    for name, page in pages.items():
        # For OpenReview, TeX's own characters are set as code.
        ignored = ["code"] if name in ("referee.md", "editor.md") else []
        assert [tag for tag in page.tags if tag not in ignored] == plain[name].tags, name
        expected = plain[name].text.replace("PLAIN", text)
        assert "".join(page.text.split()) == "".join(expected.split()), name


def test_text_stays_text_in_the_pdf():
    text = '#panic("x") *a* $b$ <c> @d `e` // f Привет αβ ± "g" -- h'
    pdf = referee_report(filled_with(text))["referee.pdf"]
    assert pdf_text(pdf).count(text) >= 8


@given(SYNTAX)
def test_any_markdown_syntax_comes_out_as_written(text):
    _, inline, _ = MARKDOWN.parse(markdown_text(text))
    assert [(token.type, token.content) for token in inline.children] == [
        ("text", " ".join(text.split()))
    ]


@given(SYNTAX)
def test_openreview_is_left_no_tex_outside_code(text):
    _, inline, _ = MARKDOWN.parse(openreview_text(text))
    assert "".join(token.content for token in inline.children) == " ".join(text.split())
    for token in inline.children:
        assert token.type in ("text", "code_inline")
        assert bool(re.search(r"[$\\]", token.content)) == (token.type == "code_inline")


def test_markdown_guards_against_maths_and_bare_links():
    assert markdown_text("$x$ http://a www.b c_d") == r"\$x\$ http\://a www\.b c_d"
