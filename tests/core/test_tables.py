"""Tables as people save them give the result of a clean one, or say what is ambiguous."""

import openpyxl
import pandas as pd
import pytest

from harness import InputError
from tests.project import SLEEP_A, SLEEP_B, arms, claim

FRAME = pd.DataFrame(arms(A=SLEEP_A, B=SLEEP_B))
CLEAN = FRAME.to_csv(index=False)
GERMAN = FRAME.to_csv(index=False, sep=";", decimal=",")
PAIRED = pytest.approx((-2.4598858, -0.7001142), rel=1e-6)
GAP = {"difference": {"model": ["A", "B"]}, "method": "t"}


def judged(project, name, options=None, **check):
    check = {"measure": "score", "unit": "seed", "expect": {"below": 0}, **check}
    project.write({"runs": {"table": name, "with": options or {}}}, claim(check))
    return project.claim().checks[0]


def of_text(project, text, options=None, **check):
    (project.folder / "runs.csv").write_bytes(text.encode())
    return judged(project, "runs.csv", options, **check)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("runs.tsv", lambda path: FRAME.to_csv(path, sep="\t", index=False)),
        ("RUNS.CSV", lambda path: FRAME.to_csv(path)),
        ("runs.parquet", lambda path: FRAME.astype({"model": "category"}).to_parquet(path)),
        ("runs.jsonl", lambda path: FRAME.to_json(path, orient="records", lines=True)),
        ("runs.xlsx", lambda path: FRAME.to_excel(path, index=False, startrow=3, startcol=1)),
    ],
)
def test_every_format_gives_the_published_interval(project, name, save):
    save(project.folder / name)
    assert judged(project, name, **GAP).interval == PAIRED


@pytest.mark.parametrize(
    "text",
    [
        GERMAN,
        "\ufeff" + CLEAN,
        "sep=;\n" + GERMAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("-", "\u2212"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n,,\n \n"),
        CLEAN.replace("model,seed,score", " Model ,SEED,Score"),
        "Score by model, seed and more,,\n\n" + CLEAN,
        FRAME.to_csv(index=False, decimal=","),
        FRAME.assign(score=FRAME.score.map("{}%".format)).to_csv(index=False),
    ],
    ids=range(14),
)
def test_saved_forms_read_as_the_clean_one(project, text):
    assert of_text(project, text, **GAP).interval == PAIRED


def test_a_cell_shown_as_a_percentage_reads_as_shown(project):
    FRAME.assign(score=FRAME.score / 100).to_excel(project.folder / "runs.xlsx", index=False)
    book = openpyxl.load_workbook(project.folder / "runs.xlsx")
    for cell in book.active["C"][1:]:
        cell.number_format = "0.0%"
    book.create_sheet("Notes", 0).append(["Read me"])
    book.save(project.folder / "runs.xlsx")
    assert judged(project, "runs.xlsx", **GAP).interval == PAIRED
    book.copy_worksheet(book["Sheet1"])
    book.save(project.folder / "runs.xlsx")
    with pytest.raises(InputError, match="Several sheets"):
        judged(project, "runs.xlsx", **GAP)
    assert judged(project, "runs.xlsx", {"sheet": "Sheet1"}, **GAP).interval == PAIRED


def test_one_column_per_model(project):
    wide = pd.DataFrame({"seed": range(10), "A": SLEEP_A, "B": SLEEP_B}).to_csv(index=False)
    sides = [{"measure": "A"}, {"measure": "B"}]
    assert of_text(project, wide, difference=sides, method="t").interval == PAIRED
    stack = {"columns": ["A", "B"], "names": "model", "values": "score"}
    assert of_text(project, wide, {"stack": stack}, **GAP).interval == PAIRED


@pytest.mark.parametrize(
    ("cells", "options", "total"),
    [
        (["1,234", "2,500"], {"decimal": ","}, 3.734),
        (["1,234", "2,500"], {"decimal": "."}, 3734),
        (["1,234", "2,5"], None, 3.734),
        (["1.234,5", "2.000"], None, 3234.5),
        (["1,234.5", "2,000"], None, 3234.5),
        (["1 234", "0.125"], None, 1234.125),
    ],
)
def test_decimal_marks(project, cells, options, total):
    text = "seed;score\n" + "".join(f"{seed};{cell}\n" for seed, cell in enumerate(cells))
    assert of_text(project, text, options, statistic="sum", exact=True).estimate == pytest.approx(
        total
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("seed;score\n1;1,234\n2;2,500\n", "decimal mark or a thousands mark"),
        ("seed;score\n1;1.234\n2;2.500\n", "decimal mark or a thousands mark"),
        ("seed;score\n1;1.5\n2;2,5\n", "another decimal mark"),
        ("seed,score\n1,95%\n2,0.95\n", "data row 2: '0.95' has no % sign"),
        ("seed,score\n1,1\n2,oops\n", "data row 2: 'oops' is not a number"),
        ("seed,score\n1,1\n2,2,5\n", "this row has 3"),
        ("seed,score,Score \n1,1,2\n,1,2\n", "'seed' is empty in 1"),
        ("seed,score,score\n1,1,2\n", "2 columns are called 'score'"),
        ("seed,scores\n1,1\n", "Did you mean 'scores'"),
        ("seed,score\n", "no rows"),
        ("", "empty"),
    ],
)
def test_what_cannot_be_read_safely_says_why(project, text, words):
    with pytest.raises(InputError, match=words):
        of_text(project, text)


@pytest.mark.parametrize(
    "levels", [("None", "NA"), ("1.1", "1.10"), ("695e0514", "695e0515"), ("007", "7")]
)
def test_levels_that_look_like_numbers_or_gaps_stay_apart(project, levels):
    text = FRAME.replace({"A": levels[0], "B": levels[1]}).to_csv(index=False)
    assert of_text(project, text, difference={"model": list(levels)}, method="t").interval == PAIRED


def test_a_filter_finds_a_float32_level(project):
    rates = FRAME.assign(model=FRAME.model.map({"A": 0.1, "B": 0.3}).astype("float32"))
    rates.to_parquet(project.folder / "runs.parquet")
    sides = {"model": ["1e-1", {"from": 0.2, "to": 0.3}]}
    assert judged(project, "runs.parquet", difference=sides, method="t").interval == PAIRED


def test_columns_that_no_check_uses_are_not_published(project):
    of_text(project, FRAME.assign(owner="a secret").to_csv(index=False), **GAP)
    saved = pd.read_parquet(project.out / "paper" / "observations" / "runs.parquet")
    assert sorted(saved.columns) == ["model", "score", "seed"]


def test_a_table_gets_its_verdict_without_torch(project):
    of_text(project, CLEAN, **GAP)
    script = (
        "import harness, sys; print(harness.run('paper.yaml').exit_code, 'torch' in sys.modules)"
    )
    assert project.start(python=("-c", script)).communicate()[0] == "0 False\n"
