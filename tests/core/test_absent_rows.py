"""Rows that are not there bias a verdict as empty values do."""

import pandas as pd
import pytest

from tests.project import claim

GAP = {"pool": ["task"], "difference": {"model": ["A", "B"]}}
PROBE = """
def run(seed):
    score = seed % 3 - 1 + seed / 1000
    yield {"split": "train", "score": score}
    if score > 0:
        yield {"split": "test", "score": score}
"""


def runs(keep=lambda model, task, seed: True):
    """A is one point worse on each task."""
    return [
        {"model": m, "task": t, "seed": s, "score": level + edge + s * 7 % (5 + edge) / 50}
        for m, edge in [("A", 0), ("B", 1)]
        for t, level in [("easy", 90), ("hard", 50)]
        for s in range(24)
        if keep(m, t, s)
    ]


@pytest.mark.parametrize("paired", [None, False])
def test_a_side_without_the_hard_task_does_not_win(project, paired):
    assert project.check(runs(), **GAP, paired=paired).verdict == "fail"
    rows = runs(lambda model, task, seed: (model, task) != ("A", "hard"))
    check = project.check(rows, **GAP, paired=paired)
    assert (check.verdict, check.missing) == ("inconclusive", 24)
    assert "seed 0 lacks hard" in check.reason
    assert project.check(rows, **GAP, paired=paired, where={"task": "easy"}).verdict == "fail"


@pytest.mark.parametrize("how", ["absent", "empty"])
def test_dropping_takes_out_the_whole_unit_and_its_partner(project, how):
    lost = [row for row in runs() if (row["model"], row["task"]) == ("A", "hard")][:10]
    rows = [row for row in runs() if row not in lost]
    rows += [row | {"score": None} for row in lost if how == "empty"]
    check = project.check(rows, **GAP, missing="drop")
    complete = project.check(runs(), **GAP, where={"seed": {"from": 10}})
    assert (check.estimate, check.units, check.missing) == (complete.estimate, 14, 10)


def test_one_side_alone_needs_every_task_too(project):
    rows = runs(lambda model, task, seed: model == "A" and (task == "easy" or seed < 12))
    assert project.check(rows, pool=["task"], expect={"above": 72}).verdict == "inconclusive"


def test_sides_may_be_meant_to_hold_other_levels(project):
    rows = [row | {"kind": row["task"][0]} for row in runs() if row["model"] == "A"]
    sides = [{"where": {"kind": "e"}}, {}]
    check = project.check(rows, pool=["task", "kind"], difference=sides, bounds=[0, 100])
    assert (check.verdict, check.estimate) == ("pass", pytest.approx(20))


def test_labels_that_fall_unevenly_are_no_design(project):
    rows = [
        {"seed": unit, "label": "ab"[row % 2], "score": 1 + (unit + row) % 3}
        for unit in range(20)
        for row in range(1 + unit % 5)
    ]
    assert project.check(rows, pool=["label"]).verdict == "pass"


def test_seeds_that_gave_no_matching_row_are_missing(project):
    (project.folder / "probe.py").write_text(PROBE)
    check = {"measure": "score", "unit": "seed", "where": {"split": "test"}, "expect": {"above": 0}}
    project.write(
        {"probe": {"python": "probe.py:run", "with": {"seeds": 18}}},
        claim(check, id="silent"),
        claim(check | {"missing": "drop"}, id="declared"),
        claim(check | {"where": {"split": "train"}, "bounds": [0, 2]}, id="out-of-bounds"),
    )
    run = project.run(allow_code=True)
    silent, declared, out_of_bounds = run.papers[0].claims
    assert (silent.verdict, silent.checks[0].missing) == ("inconclusive", 6)
    assert (declared.checks[0].units, declared.checks[0].missing) == (12, 6)
    assert (out_of_bounds.verdict, run.exit_code) == ("error", 3)
    assert "outside its bounds" in out_of_bounds.reason


def test_a_lost_seed_takes_its_partner_along_and_sides_may_divide_the_seeds(project):
    (project.folder / "probe.py").write_text("""
def run(seed, arm):
    split = "train" if (seed, arm) == (0, "a") else "test"
    return {"split": split, "half": "xy"[seed % 2], "score": seed % 5 + (arm == "a") * (3 + seed)}
""")
    check = {"measure": "score", "unit": "seed", "expect": {"above": 0}, "method": "t"}
    paired = check | {"where": {"split": "test"}, "difference": {"arm": ["a", "b"]}}
    project.write(
        {
            "probe": {
                "python": "probe.py:run",
                "with": {"seeds": 6, "conditions": {"arm": ["a", "b"]}},
            }
        },
        claim(paired, id="silent"),
        claim(paired | {"missing": "drop"}, id="declared"),
        claim(check | {"where": {"arm": "b"}, "difference": {"half": ["x", "y"]}}, id="halves"),
    )
    silent, declared, halves = (c.checks[0] for c in project.run(allow_code=True).papers[0].claims)
    assert (silent.verdict, silent.missing) == ("inconclusive", 1)
    assert (declared.estimate, declared.units) == (6, 5)
    assert (halves.missing, halves.units) == (0, 3)


def without_hard_for_a(model, task, seed):
    return (model, task) != ("A", "hard")


@pytest.mark.parametrize("tasks", [["easy", "hard"], {"not": "easy-again"}])
def test_a_filter_that_keeps_several_levels_pools_them(project, tasks):
    rows = runs(lambda model, task, seed: seed < 4 or without_hard_for_a(model, task, seed))
    rows.append(rows[0] | {"task": "easy-again"})
    check = project.check(rows, where={"task": tasks}, difference=GAP["difference"])
    assert (check.verdict, check.missing) == ("inconclusive", 20)


def test_a_run_logged_twice_does_not_hide_an_absent_task(project):
    rows = runs(without_hard_for_a)
    assert project.check([*rows, rows[-1]], **GAP).verdict == "inconclusive"


@pytest.mark.parametrize(
    "repeats",
    [
        {"each": "task", "where": {"model": "A"}},
        {"each": ["model", "task"]},
        {"each": ["model", "task"], "where": {"model": ["A", "B"], "task": ["easy", "hard"]}},
    ],
)
def test_each_does_not_pass_over_a_level_without_rows(project, repeats):
    assert project.check(runs(), **repeats).verdict == "pass"
    check = project.check(runs(without_hard_for_a), **repeats)
    assert check.verdict == "inconclusive"
    assert "task hard. It has no rows." in check.reason
    assert project.check(runs(without_hard_for_a), **repeats, missing="drop").verdict == "pass"


def test_each_asks_nothing_of_other_families_or_of_deeper_models(project):
    rows = [row | {"kind": row["task"][0], "layer": len(row["task"])} for row in runs()]
    for repeats in ({"each": "task", "where": {"kind": "e"}}, {"each": ["kind", "task"]}):
        assert project.check(rows, pool=["model"], **repeats).verdict == "pass"
    rows = [row | {"task": int(row["task"] == "hard")} for row in runs(without_hard_for_a)]
    assert project.check(rows, each="task", where={"model": "A"}).verdict == "pass"


def test_crossed_sides_share_all_their_cells_or_none(project):
    def grid(keep):
        return [
            {"model": m, "seed": s, "text": t, "score": 90 - 40 * (t > 9) + edge + s * t % 7 / 9}
            | ({"score": 88 - 40 * (t > 9) + (s + t) % 3 / 9} if m == "A" else {})
            for m, edge in [("A", 0), ("B", 0.1)]
            for s in range(12)
            for t in range(20)
            if keep(m, s, t)
        ]

    gap = {"unit": {"crossed": ["seed", "text"]}, "difference": GAP["difference"]}
    few_hard = grid(lambda model, seed, text: model == "B" or text < 10 or seed == text - 10)
    check = project.check(few_hard, **gap)
    assert (check.verdict, check.missing) == ("inconclusive", 110)
    assert project.check(few_hard, **gap, missing="drop").verdict == "fail"
    alternating = grid(lambda model, seed, text: (seed + text) % 2 == (model == "A"))
    assert project.check(alternating, **gap).estimate == pytest.approx(-2.3, abs=0.1)


@pytest.mark.parametrize("how", ["easy twice", "uneven", "one prompt"])
def test_a_level_that_a_whole_side_lacks_is_noticed_however_the_rows_fall(project, how):
    rows = {
        "easy twice": runs(without_hard_for_a) + runs(lambda m, t, _: (m, t) == ("A", "easy")),
        "uneven": [row for row in runs(without_hard_for_a) for _ in range(3 + row["seed"] % 3)],
        "one prompt": [row | {"prompt": "q"} for row in runs(without_hard_for_a)] + runs(),
    }[how]
    rows = [{"prompt": "p"} | row for row in rows]
    check = project.check(rows, **GAP | {"pool": ["task", "prompt"]})
    assert (check.verdict, "hard" in check.reason) == ("inconclusive", True)


def test_so_it_is_when_each_side_has_a_table_of_its_own(project):
    sides = [{"experiment": model} for model in "AB"]
    check = {"measure": "score", "unit": "seed", "pool": "task", "difference": sides}
    tables = {model: {"table": f"{model}.csv"} for model in "AB"}
    project.write(tables, claim(check | {"expect": {"above": 0}}))
    for rows, verdict in [(runs(), "fail"), (runs(without_hard_for_a), "inconclusive")]:
        for model, own in pd.DataFrame(rows).groupby("model"):
            own.to_csv(project.folder / f"{model}.csv", index=False)
        assert project.claim().verdict == verdict


def test_a_class_that_one_model_never_predicts_is_not_absent(project):
    rows = [
        {"model": m, "seed": s, "said": said[(n * n + s) % 7 % len(said)], "score": edge + s * edge}
        for m, said, edge in [("A", "xy", 2), ("B", "xyz", 1)]
        for s in range(12)
        for n in range(20)
    ]
    assert project.check(rows, **GAP | {"pool": ["said"]}).verdict == "pass"


def test_runs_and_models_may_differ_in_length_and_depth(project):
    rows = [
        {"model": model, "seed": seed, "layer": layer, "score": layer + seed % 5 * layer / 9 + 1}
        for model, depth in [("A", 3), ("B", 6)]
        for seed in range(12)
        for layer in range(depth)
    ]
    from_1 = {"where": {"layer": {"from": 1}}}
    assert project.check(rows, each="model", steps="layer").verdict == "pass"
    assert project.check(rows, **from_1, difference={"model": ["B", "A"]}).verdict == "pass"


def test_a_comparison_does_not_answer_for_the_tasks_of_a_third_model(project):
    rows = runs() + [
        row | {"model": "C", "task": t} for t in ("easy", "new") for row in runs()[:24]
    ]
    assert project.check(rows, each="task", difference={"model": ["B", "A"]}).verdict == "pass"


def test_each_level_may_be_compared_with_the_mean_of_them_all(project):
    tasks = {"task": ["easy", "hard"]}
    sides = [{}, {"where": tasks}]
    check = project.check(runs(), where={"model": "A", **tasks}, each="task", difference=sides)
    assert [part.estimate for part in check.parts] == pytest.approx([20, -20])
