import io
import re
import sys

import pytest
from pypdf import PdfReader

from harness.errors import InputError
from harness.reports.referee import referee_report
from harness.results import ExperimentRecord, LockStatus, Part, Provenance
from tests.reports.pages import Parsed, pdf_text
from tests.reports.records import check, claim, finding, results, review

FAILED = claim(
    verdict="fail", central=True, checks=[check(verdict="fail", estimate=0.2, interval=(-0.1, 0.5))]
)


def texts(report, **options):
    files = referee_report(report, **options)
    return {
        name: pdf_text(content) if name.endswith(".pdf") else Parsed(files, name).text
        for name, content in files.items()
    }


def section(report, title):
    markdown = referee_report(report, pdf=False)["referee.md"].decode()
    return markdown.split(f"\n## {title}\n")[1].split("\n## ")[0]


def test_every_format_has_every_section_and_only_the_editor_has_the_remarks():
    comment = review(answered_by={"collapse": "fail"}, correction="It was 53%.")
    skipped = claim(id="later", verdict="skipped", reason="No data.")
    found = texts(results(FAILED, skipped, review=comment), remarks="Between us.\n- One\n- Two")
    editor = found.pop("editor.md")
    assert re.search("Between us. - One - Two.*Reject", editor)
    in_order = [
        *("Summary", "1 of 2 claims", "Assessment", "Major comments", "borne out", "I doubt it."),
        *("It was 53%.", "0.20 (95% interval \N{MINUS SIGN}0.10 to 0.50; 20 units)", "above 1"),
        *("Minor comments", "What was not tested", "No data.", "Recommendation", "Reject."),
        "Failures on stand-ins",
    ]
    assert sorted(found) == ["referee.html", "referee.md", "referee.pdf"]
    for name, text in found.items():
        assert re.search(".*".join(map(re.escape, in_order)), text), name
        assert "Between us" not in text
        assert ("Shaded: expected above 1" in text) == (name != "referee.md")


def test_nothing_unmasks_the_referee():
    provenance = Provenance(
        created="2031-07-08T23:59:58Z",
        command="harness run zoe.yaml",
        claim_file="zoe.yaml",
        claim_file_sha256="ab" * 32,
        versions={"python": "zoe"},
        hardware="zoe's laptop",
    )
    paths = ["/home/zoe/runs/model-a", "/home/zoe", r"C:\Users\zoe\b", r"\\zoe\share\c", "~zoe/d/e"]
    parts = [
        Part(label=path, verdict="fail", estimate=0, interval=(-1, 0.5), units=9) for path in paths
    ]
    failed = check(verdict="fail", reason="zoe", description=" or ".join(paths), parts=parts)
    lock = LockStatus(state="changed", meaning="a", differences=["zoe"], amendments=["zoe"])
    report = results(
        claim(verdict="fail", reason="zoe", checks=[failed], lock=lock),
        claim(id="crashed", verdict="error", reason="zoe has no file"),
        name="zoe",
        provenance=provenance,
        experiments=[ExperimentRecord(name="zoe", error="zoe", log="zoe", hardware=["zoe"])],
    )
    files = referee_report(report)
    pdf = PdfReader(io.BytesIO(files["referee.pdf"]))
    assert set(pdf.metadata) <= {"/Title", "/Creator", "/Producer"}
    assert b"Date" not in pdf.xmp_metadata.stream.get_data()
    for name, content in files.items():
        text = pdf_text(content) if name.endswith(".pdf") else content.decode()
        assert not re.search("zoe|2031|23:59", text), name
        assert "model-a" in text or name == "editor.md"
    assert referee_report(report) == files


@pytest.mark.parametrize("text", [r"\alpha\beta", "https://example.org/a/b", "a/b/c", "1/2/3"])
def test_what_only_looks_like_a_path_is_kept(text):
    written = texts(results(review=review(text=text)), pdf=False)["referee.html"]
    assert text in written


def test_the_markdown_needs_no_html_and_no_files():
    files = referee_report(results(FAILED, audit=[finding()]), pdf=False)
    assert b"<" not in files["referee.md"]
    assert set(Parsed(files, "referee.md").tags) <= {"h1", "h2", "h3", "p", "ul", "li", "strong"}


def test_findings_that_no_comment_covers_become_comments():
    report = results(
        FAILED,
        claim(id="open", verdict="inconclusive"),
        claim(id="elsewhere", verdict="fail", fidelity="stand-in"),
        claim(id="holds"),
        claim(id="raised", verdict="fail", by="review"),
        audit=[finding(text="Flips.", changes_decision=True), finding(text="Slips.")],
    )
    major, minor = (section(report, f"{kind} comments") for kind in ("Major", "Minor"))
    assert re.findall(r"### \w+ \d\. (\w+)", major) == ["collapse", "Printed"]
    assert re.findall(r"### \w+ \d\. (\w+)", minor) == ["open", "elsewhere", "Printed"]
    assert "Flips." in major
    assert "Slips." in minor
    assert "does not hold on a stand-in" in minor


@pytest.mark.parametrize(
    ("comment", "count"),
    [
        ({"answered_by": {"collapse": "fail"}, "audit": ["t"]}, 1),
        ({"answered_by": {"collapse/gap": "fail"}, "audit": ["t"]}, 1),
        ({"answered_by": {"collapse": "either"}, "audit": ["t"], "severity": "minor"}, 2),
    ],
)
def test_only_a_major_comment_covers_a_grave_finding(comment, count):
    report = results(FAILED, audit=[finding(changes_decision=True)], review=review(**comment))
    assert section(report, "Major comments").count("###") == count


def test_an_unmet_precondition_is_the_evidence_in_place_of_the_checks():
    unmet = claim(verdict="inconclusive", preconditions=[check(id="works", verdict="fail")])
    text = section(
        results(unmet, review=review(answered_by={"collapse/gap": "pass"})), "Major comments"
    )
    assert "Precondition works is not met" in text
    assert "Check gap" not in text


def test_a_missing_pdf_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    assert "referee.pdf" not in referee_report(results(), pdf=False)
    with pytest.raises(InputError, match=r"claim-harness\[pdf\]"):
        referee_report(results())


def test_what_asks_for_a_major_revision_is_a_major_comment():
    report = results(claim(verdict="fail", fidelity="reduced", central=False))
    assert "does not hold" in section(report, "Major comments")


def test_an_open_precondition_is_not_called_unmet():
    unsure = claim(verdict="inconclusive", preconditions=[check(verdict="inconclusive")])
    assert "precondition of the test was not shown to hold" in section(
        results(unsure), "Minor comments"
    )
