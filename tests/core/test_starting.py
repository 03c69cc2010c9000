"""init, draft, list and the JSON Schema."""

import json

import jsonschema
import pytest
import yaml

import harness
from harness import registry
from harness.claims.study import read_claim_file
from harness.cli import main
from harness.starting.catalogue import json_schema
from tests.project import ROOT

REVIEW = {
    "arxiv_id": "2301.10000",
    "pith_extraction": {
        "headline": "Widths: they help.",
        "falsifier": "no",
        "forward_implications": ["null"],
    },
    "skeptic_critique": {"headline": "It is the rate.", "concrete_test": "Tune the rate."},
    "referee_report": {
        "major_comments": [
            {"comment": "It says t(28) = 1.20, p = .03 and 47.20% ± 12.00%.", "section": "4"}
        ],
        "minor_comments": [{"comment": "A typo."}],
        "confidential_remarks": "For the editor alone.",
    },
}


def test_init_writes_a_project_that_runs_and_overwrites_nothing(project):
    assert main(["init", "new"]) == 0
    assert main(["run", "new", "--allow-code", "--only", "median-wins-on-heavy-tails"]) == 0
    (project.folder / "new" / "probe.py").write_text("mine")
    assert main(["init", "new"]) == 2
    assert (project.folder / "new" / "probe.py").read_text() == "mine"


def test_a_draft_from_json_holds_the_review_and_never_passes(project):
    (project.folder / "review.txt").write_text(json.dumps(REVIEW))
    assert main(["draft", "review.txt"]) == 0
    (paper,) = harness.run("review.yaml").papers
    assert paper.paper.arxiv == "2301.10000"
    assert [(c.statement, c.falsifier, c.verdict) for c in paper.claims] == [
        ("Widths: they help.", "no", "skipped"),
        ("Widths: they help.", "Tune the rate.", "skipped"),
        ("null", None, "skipped"),
    ]
    assert [comment.id for comment in paper.review.comments] == ["critique", "major-1", "minor-1"]
    assert paper.audit[0].changes_decision
    assert "editor alone" not in (project.folder / "review.yaml").read_text()
    assert (project.folder / "review.remarks.txt").read_text() == "For the editor alone."
    assert main(["draft", "review.txt"]) == 2


def test_a_draft_from_markdown_picks_out_printed_numbers(project):
    text = "# On widths\n\narXiv:2301.10000\n\n*t*(28) =\n\u22122.20, *p* = .03; 47.20 ± 12.00\n"
    (project.folder / "notes.md").write_text(text)
    assert main(["draft", "notes.md", "--out", "paper.yaml"]) == 0
    file = read_claim_file(project.file)[1]
    assert (file.paper.title, file.paper.arxiv) == ("On widths", "2301.10000")
    assert [(entry.test, entry.value, entry.sd) for entry in file.audit] == [
        ("t(28) = \u22122.20, p = .03", None, None),
        (None, "47.20", "12.00"),
    ]


@pytest.mark.parametrize("text", ["", '{"a": 1}', '{"a": ', '{"referee_report": 3}'])
def test_what_is_no_review_is_refused(project, text):
    (project.folder / "review.json").write_text(text)
    assert main(["draft", "review.json"]) == 2


def test_list_shows_parameters_and_columns_of_every_experiment(capsys):
    assert main(["list"]) == 0
    shown = capsys.readouterr().out
    assert all(f"{name}\n" in shown for name in registry.names())
    assert "seeds = 10" in shown
    assert "phase (condition)" in shown


def test_the_schema_takes_the_shipped_files_and_refuses_a_typo():
    validator = jsonschema.Draft202012Validator(json_schema())
    for path in [*(ROOT / "claims").glob("*.yaml"), ROOT / "harness/starting/template/claims.yaml"]:
        validator.validate(content := yaml.safe_load(path.read_text()))
    content["experiments"] = {"a": {"uses": "mlp-training", "with": {"stepz": 1}}}
    assert not validator.is_valid(content)


def test_the_shipped_studies_have_names(project):
    assert harness.validate("shipped:distance-metrics") == [
        ROOT / "claims" / "distance-metrics.yaml"
    ]
    with pytest.raises(harness.InputError, match="Did you mean 'distance-metrics'"):
        harness.validate("shipped:distance")
