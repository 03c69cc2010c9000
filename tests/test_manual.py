"""The tutorial works as it is written, and the manual's links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from harness.cli import main
from tests.project import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_tutorial(project, capsys, monkeypatch):
    """On the real models, which it downloads."""
    monkeypatch.chdir(project.folder)
    tutorial, codes, printed = (ROOT / "docs/tutorial.md").read_text("utf-8"), [], ""
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", tutorial, re.DOTALL | re.MULTILINE):
        if kind == "yaml":
            assert block == (ROOT / "docs/examples/distilgpt2.yaml").read_text("utf-8")
            Path("distilgpt2.yaml").write_text(block)
        elif kind == "text":
            assert block.rstrip() in printed
        else:
            for program, *words in map(shlex.split, block.splitlines()):
                if program == "echo":
                    Path(words[2]).write_text(words[0])
                else:
                    codes.append((words[0], main(words)))
            printed = capsys.readouterr().out
    assert [each for each in codes if each[1]] == [("run", 1), ("audit", 1)]
    assert Path("referee/distilgpt2/referee.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
