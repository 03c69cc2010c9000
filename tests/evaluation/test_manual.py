"""The complete claim files in the manual are valid, and those on tables get their verdict."""

import re

import pytest

import harness
from tests.evaluation.test_corpus_metrics import TABLE
from tests.evaluation.test_lm_eval_logs import right_on, save
from tests.project import ROOT

PAGE = (ROOT / "docs" / "benchmarks-as-claims.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```yaml\n(format: 1\n.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("number", range(5))
def test_example(project, number):
    save(project, "org/a", "piqa", right_on(40))
    save(project, "org/b", "piqa", right_on(25))
    table = TABLE.assign(system=TABLE.model.map({"A": "ours", "B": "baseline"}))
    table.rename(columns={"item": "sentence"}).to_csv(project.folder / "translations.csv")
    project.file.write_text(EXAMPLES[number])
    assert harness.validate(project.file) == [project.file]
    if "table:" in EXAMPLES[number]:
        assert project.claim().verdict == "pass"
