"""Mistakes in a claim file exit 2, with the line and the nearest name, before anything runs."""

import pytest

import harness
from harness.claims.document import Document
from harness.cli import main

GOOD = """\
format: 1
paper:
  title: A paper
  arxiv: 2301.10000
experiments:
  draws:
    uses: toy-draws
    with:
      seeds: 10
      means: {no: 5, 695e0514: 1e-3}
claims:
  - id: gap
    statement: One arm is ahead.
    falsifier: It is not.
    checks:
      - id: gap
        experiment: draws
        where: {phase: late}
        measure: score
        unit: seed
        difference: {arm: [no, 695e0514]}
        expect: {above: 1e-3}
"""


def test_the_type_of_a_field_decides_what_its_text_means(project):
    project.file.write_text(GOOD)
    (paper,) = project.run().papers
    assert paper.paper.arxiv == "2301.10000"
    assert paper.experiments[0].parameters["means"] == {"no": 5, "695e0514": 0.001}
    assert (paper.claims[0].verdict, paper.claims[0].checks[0].expected.low) == ("pass", 0.001)


@pytest.mark.parametrize("command", ["run", "validate"])
@pytest.mark.parametrize(
    ("good", "bad", "line", "words"),
    [
        ("measure:", "mesure:", 19, "Did you mean 'measure'"),
        ("falsifier:", "Falsifier:", 14, "Did you mean 'falsifier'"),
        ("toy-draws", "toy-draw", 7, "Did you mean 'toy-draws'"),
        ("seeds: 10", "seed: 10", 9, "Did you mean 'seeds'"),
        ("seeds: 10", "seeds: ten", 9, "takes a whole number, not 'ten'"),
        ("experiment: draws", "experiment: drows", 17, "Did you mean 'draws'"),
        ("measure: score", "measure: scores", 19, "Did you mean 'score'"),
        ("measure: score", "measure: phase", 19, "holds text"),
        ("unit: seed", "unit: sead", 20, "Did you mean 'seed'"),
        ("        unit: seed\n", "", 16, "`unit` is missing"),
        ("phase: late", "phase: lat", 18, "Did you mean 'late'"),
        ("[no, 695e0514]", "[No, 695e0514]", 21, "Did you mean 'no'"),
        ("[no, 695e0514]", "[no]", 21, "its two levels"),
        ("[no, 695e0514]", "[no, no]", 21, "Both sides are the same"),
        ("phase: late", "phase: late, seed: {from: 50}", 18, "No row of 'draws'"),
        ("{phase: late}", "{}", 21, "'phase' varies within a seed"),
        (
            "{arm: [no, 695e0514]}",
            "[{where: {arm: no, seed: {to: 8}}}, {where: {arm: 695e0514}}]",
            21,
            "Unmatched seed: 9",
        ),
        ("above: 1e-3", "above: 1, below: 2", 22, "exactly one"),
        ("above: 1e-3", "above: nan", 22, "finite"),
        ("above: 1e-3", "between: [2, 1]", 22, "lower end first"),
        ("above: 1e-3", "above: 1, above: 2", 22, "repeats line 22"),
        ("title: A paper", "title: !!python/name:os.system x", 3, "no tags"),
        ("title: A paper", "title: A: paper", 3, "quote text"),
        ("  arxiv", "\tarxiv", 4, "spaces, not tabs"),
        ("format: 1", "format: 2", 1, "reads format 1"),
        ("    falsifier: It is not.\n", "", 12, "Add a `falsifier`"),
        ("claims:", "scales: {standard: [{with: {seeds: 5}}]}\nclaims:", 11, "how this departs"),
        ("claims:", "scales: {standard: [{with: {seedz: 5}, reduced: x}]}\nclaims:", 11, "'seeds'"),
        ("claims:", "scales: {quik: []}\nclaims:", 11, "Did you mean 'quick'"),
    ],
)
def test_a_mistake_gets_one_message(project, capsys, command, good, bad, line, words):
    assert good in GOOD
    project.file.write_text(GOOD.replace(good, bad))
    assert main([command, "paper.yaml"]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert message.startswith(f"error: paper.yaml:{line}: ")
    assert words in message
    assert not project.computed()
    assert not project.out.exists()


def test_validate_tries_every_scale(project):
    project.file.write_text(GOOD + "scales: {paper: [{with: {means: {a: 1}}}]}\n")
    with pytest.raises(harness.InputError, match="Unknown arm 'no'"):
        harness.validate(project.file)


def test_a_mistake_in_a_later_file_stops_the_first_from_running(project):
    project.file.write_text(GOOD)
    (project.folder / "second.yaml").write_text(GOOD.replace("measure: score", "measure: x"))
    assert main(["run", "."]) == 2
    assert not project.computed()


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + GOOD.encode(),
        GOOD.replace("\n", "\r\n").encode(),
        f"---\n{GOOD}---\n".encode(),
    ],
)
def test_files_as_editors_save_them(project, saved):
    project.file.write_bytes(saved)
    assert harness.validate(project.file) == [project.file]


def test_merged_keys_yield_to_written_ones(tmp_path):
    path = tmp_path / "merge.yaml"
    path.write_text("a: &a {x: 1, y: 2}\nb: &b {x: 3, z: 4}\nc: {y: 5, <<: [*a, *b]}\n")
    assert Document.read(path).data["c"] == {"x": "1", "y": "5", "z": "4"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)),
            "counting aliases",
        ),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99)), "deep"),
        ("a: " + "[" * 5000, "deep|depth"),
        ("a: &a [*a]", "No finished anchor"),
        ("#" * 6_000_000, "at most"),
        ("", "starts with"),
    ],
    ids=["aliases", "alias chain", "nesting", "cycle", "size", "empty"],
)
def test_files_past_the_limits_are_refused(project, text, words):
    project.file.write_text(text)
    with pytest.raises(harness.InputError, match=words):
        harness.validate(project.file)
