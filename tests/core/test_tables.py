"""Tables as people save them give the result of a clean one, or say what is ambiguous."""

import json

import openpyxl
import pandas as pd
import pytest

import harness
from harness import InputError
from tests.project import SLEEP_A, SLEEP_B, arms, claim

FRAME = pd.DataFrame(arms(A=SLEEP_A, B=SLEEP_B))
CLEAN = FRAME.to_csv(index=False)
GERMAN = FRAME.to_csv(index=False, sep=";", decimal=",")
MARKDOWN = CLEAN.replace("\n", "\n:--,---,--:\n", 1).split()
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
        ("runs.json", lambda path: FRAME.to_json(path, orient="records")),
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
        FRAME[:10].to_csv(index=False) + FRAME[10:].to_csv(index=False),
        f"```csv\n{CLEAN}```\n# the end\n",
        "".join(f"| {line.replace(',', ' | ')} |\n" for line in MARKDOWN),
        "\ufeff" + FRAME.assign(note='a "b",\nc').to_csv(index=False, quoting=1),
        CLEAN.replace("A,3", "\x1b[1mA\x1b[0m\0,3"),
        CLEAN.replace("A,3", "A,3.0").replace("A,4", "A,4e+00"),
    ],
    ids=range(20),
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
        ('seed,score,note\n1,1,ok\n2,2,"oops\n3,3,ok\n', "csv:3: A quote opens a cell"),
        ('seed,note,score\n1,"a,1\n2,b,2\n3,"c,3\n', "csv:2: A quote opens a cell"),
        ("seed,score\n1,1\n2,2\n3,3\nTotal,6\n", "Data row 4 says 'Total'"),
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


def test_levels_that_look_alike_are_one(project):
    names = ["Große Tür", "Große\u00a0Tür", "Große Tu\u0308r", "Große\n Tür"]
    text = pd.DataFrame({"model": names, "seed": range(4), "score": 1}).to_csv(index=False)
    assert of_text(project, text, where={"model": names[0]}).units == 4


def test_a_filter_finds_a_number_however_it_is_typed(project):
    for other in ("1e-3", "\uff10\uff0e\uff10\uff10\uff11"):
        text = f"rate,seed,score\n0.001,1,1\n{other},2,1\n0.01,3,1\n"
        assert of_text(project, text, where={"rate": 0.001}).units == 2


def test_summary_rows_are_dropped_or_kept_on_request(project):
    text = CLEAN + "A,mean,0.75\nB,mean,2.33\nA,Std.,1.79\nB,Std.,2.00\nTotal,,30.8\n"
    assert of_text(project, text, {"summaries": "drop"}, **GAP).interval == PAIRED
    assert of_text(project, text, {"summaries": "keep"}, **GAP).units == 12
    pooling = CLEAN.replace("A,", "mean,")
    assert of_text(project, pooling, difference={"model": ["mean", "B"]}).units == 10


def test_quotes_in_unquoted_tab_separated_text_are_text(project):
    text = 'seed\tsaid\tscore\n1\t"No," I said\t1\n2\t"Well\t2\n3\tso."\t3\n'
    assert of_text(project, text, statistic="sum", exact=True).estimate == 6
    assert of_text(project, text, where={"said": '"No," I said'}, exact=True).estimate == 1


def of_lines(project, records, **check):
    (project.folder / "runs.jsonl").write_text("\n\n".join(map(json.dumps, records)))
    return judged(project, "runs.jsonl", **check)


@pytest.mark.parametrize("batch", [1, 1 << 22])
def test_json_fields_may_be_ragged_and_change_type(project, monkeypatch, batch):
    monkeypatch.setattr("harness.tables.records.BATCH_BYTES", batch)
    oddments = [1, "a", [1, ["b"]], {"c": {"d": 2}}, None, float("nan"), True, 10**30]
    records = [
        {
            **row,
            "day": "2024-03-01",
            "odd": oddments[place % 8],
            "by_word": {f"word {place} {n}": n for n in range(600)},
            "result": {"score": [row["score"], str(row["score"])][place % 2]},
        }
        for place, row in enumerate(FRAME.to_dict("records"))
    ]
    check = {"measure": "result.score", "where": {"day": "2024-03-01"}}
    assert of_lines(project, records, **check, **GAP).interval == PAIRED


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ('{"seed": 2, "score": [1]}', "data row 2: '.a list.' is not a number"),
        ('{"seed": 2, "score": ', "jsonl:2: This cannot be read as JSON"),
        ("[2, 1]", "jsonl:2: This must be one JSON object"),
        ('{"a.b": 1, "a": {"b": 2}}', "Two fields would be called 'a.b'"),
        ('{"a":' * 40 + "1" + "}" * 40, "nest at most 32 deep"),
        ('{"a":' + "[" * 100_000, "recursion limit"),
        (json.dumps(dict.fromkeys(range(10_001), 1)), "at most 10,000 columns"),
    ],
    ids=range(7),
)
def test_json_that_cannot_be_read_says_why(project, second, words):
    (project.folder / "runs.jsonl").write_text('{"seed": 1, "score": 1}\n' + second)
    with pytest.raises(InputError, match=words):
        judged(project, "runs.jsonl")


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


@pytest.mark.parametrize("separator", [",", "\t", ";"])
def test_a_list_in_another_column_does_not_turn_decimals_into_thousands(project, separator):
    project.check([{"seed": 0, "score": 1}])
    rows = [["seed", "gpus", "score"], *([str(n), '"0,1"', f"2.30{n}"] for n in range(10))]
    (project.folder / "runs.csv").write_text("\n".join(map(separator.join, rows)))
    with pytest.raises(harness.InputError, match="decimal mark or a thousands mark"):
        project.run()


@pytest.mark.parametrize("word", ["All", "Mean (n=9)", "macro avg"])
@pytest.mark.parametrize("name", ["runs.csv", "runs.jsonl"])
def test_a_word_among_numbered_units_is_not_one_more(project, word, name):
    rows = pd.DataFrame({"seed": [*range(9), word], "score": range(10)})
    rows.to_csv(project.folder / "runs.csv", index=False)
    rows.to_json(project.folder / "runs.jsonl", orient="records", lines=True)
    check = claim({"measure": "score", "unit": "seed", "expect": {"above": 0}})
    with pytest.raises(harness.InputError, match="may sum up other rows"):
        project.write({"runs": {"table": name}}, check).run()
    project.write({"runs": {"table": name, "with": {"summaries": "drop"}}}, check)
    assert project.claim().checks[0].units == 9


@pytest.mark.parametrize("measure", ["score", "time"])
def test_a_wider_header_further_down_does_not_hide_the_rows_above(project, measure):
    project.write(
        {"runs": {"table": "runs.csv"}},
        claim(
            *({"measure": m, "unit": "seed", "expect": {"above": 80}} for m in ("score", measure))
        ),
    )
    early, late = ([f"{n},{at + n / 9}" for n in range(12)] for at in (60, 90))
    lines = ["seed,score", *early, "seed,score,time", *(f"{row},5" for row in late)]
    (project.folder / "runs.csv").write_text("\n".join(lines))
    with pytest.raises(InputError, match="header has 2 cells, but this row has 3"):
        project.run()
