"""Early stopping, plans, locks and sensitivity."""

import numpy as np
import pytest
from scipy import stats

import harness
from harness.cli import main
from tests.project import ROOT, SLEEP_A, SLEEP_B, TOY_GAP, arms, claim

GAP = {"measure": "score", "unit": "seed", "difference": {"model": ["A", "B"]}, "method": "t"}
SLEEP = arms(A=SLEEP_A, B=SLEEP_B)


def seeds_run(project, arm):
    return sorted(int(event.split()[1]) for event in project.computed() if event.split()[0] == arm)


def test_a_clear_effect_stops_at_the_first_look_on_a_wider_interval(project):
    result = project.toy(claim({**TOY_GAP, "method": "t"}, looks=[10, 20]), seeds=40).claim()
    assert (result.verdict, result.stopping.looks, result.stopping.stopped_at) == (
        "pass",
        [10, 20, 40],
        10,
    )
    assert seeds_run(project, "a") == list(range(10))
    (check,) = result.checks
    expected = stats.ttest_1samp(check.points[0].values, 0).confidence_interval(1 - 0.05 / 4)
    assert check.interval == pytest.approx(expected, rel=1e-5)


def test_only_open_claims_get_more_jobs_and_the_store_does_not_change_where_one_stops(project):
    close = claim({**TOY_GAP, "difference": {"arm": ["c", "b"]}}, id="close", looks=[10, 20])
    project.toy(claim(TOY_GAP, looks=[10, 20]), close, seeds=40, means={"a": 9, "b": 0, "c": 1})
    first = project.run().papers[0].claims
    assert [each.stopping.stopped_at for each in first] == [10, 40]
    assert seeds_run(project, "a") == list(range(10))
    text = project.file.read_text()
    project.toy(seeds=40, means={"a": 9, "b": 0}).run()
    project.file.write_text(text)
    assert project.run().papers[0].claims == first


def test_looks_are_refused_on_a_table(project):
    with pytest.raises(harness.InputError, match="already has all its rows"):
        project.table(SLEEP, claim({**GAP, "expect": {"below": 0}}, looks=[5])).run()


def test_a_plan_counts_cached_jobs_and_computes_none(project, capsys):
    project.toy().run()
    project.computed()
    jobs = harness.plan(project.toy(seeds=12).file)
    assert sorted(job.label for job in jobs if job.state == "to compute") == [
        f"Draw, arm {arm}, seed {seed}" for arm in "ab" for seed in (10, 11)
    ]
    assert main(["plan", "paper.yaml"]) == 0
    assert "paper/draws: 21 cached, 4 to compute, about" in capsys.readouterr().out
    assert not project.computed()


def test_a_lock_ignores_wording_and_layout(project):
    assert project.toy().claim().lock.state == "never locked"
    harness.lock(project.file)
    reordered = dict(reversed([*TOY_GAP.items(), ("why", "New."), ("experiment", "draws")]))
    project.toy(claim({**reordered, "where": {"phase": ["late"]}}, note="New."), seeds=10)
    project.file.write_text("# A comment.\n" + project.file.read_text())
    assert project.claim().lock.state == "locked"
    assert harness.lock(project.file) == {project.folder / "paper.lock": []}


@pytest.mark.parametrize(
    ("check", "more", "parameters", "difference"),
    [
        ({"expect": {"above": 0.5}}, {}, {}, "checks.check-1.expect.above was 1.0 and is 0.5"),
        ({"method": "t"}, {}, {}, 'checks.check-1.method was unset and is "t"'),
        ({"where": {"phase": "early"}}, {}, {}, 'was ["late"] and is ["early"]'),
        ({}, {}, {"seeds": 11}, "experiments.draws.seeds was unset and is 11"),
        ({}, {"looks": [5]}, {}, "claim.looks was unset and is [5]"),
    ],
)
def test_a_change_is_shown_and_locking_again_does_not_hide_it(
    project, check, more, parameters, difference
):
    harness.lock(project.toy().file)
    status = project.toy(claim({**TOY_GAP, **check}, **more), **parameters).claim().lock
    assert status.state == "changed"
    assert difference in status.differences[0]
    harness.lock(project.file)
    status = project.claim().lock
    assert status.state == "locked"
    assert difference in status.amendments[0]


@pytest.mark.parametrize("table_came_first", [True, False])
def test_units_added_to_a_table_after_a_look_are_a_change(project, table_came_first):
    locked = claim({**GAP, "expect": {"below": 0}})
    project.table(SLEEP, locked)
    if not table_came_first:
        (project.folder / "runs.csv").unlink()
    harness.lock(project.file)
    assert project.table(SLEEP, locked).claim().lock.state == "locked"
    project.table(arms(A=[*SLEEP_A, 0], B=[*SLEEP_B, 1]), locked)
    for _ in range(2):
        assert project.claim().lock.differences == [
            "checks.check-1 had 10 units when first seen and has 11"
        ]


def test_an_edited_lock_is_refused(project):
    (path,) = harness.lock(project.toy().file)
    path.write_text(path.read_text().replace('above": 1.0', 'above": 0.0'))
    with pytest.raises(harness.InputError, match="edited by hand"):
        project.run()


def test_the_shipped_claims_are_locked_as_they_stand(tmp_path):
    for path in (ROOT / "claims").iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    assert list(harness.lock(tmp_path).values()) == [[]] * 4


@pytest.mark.parametrize(
    ("expect", "stands"),
    [
        ({"below": 0}, [(-0.7001142, None)]),
        ({"below": -1}, [(-2.4598858, -0.7001142)]),
        ({"above": 0}, [(-0.7001142, None)]),
        ({"between": [-3, 0]}, [(None, -2.4598858), (-0.7001142, None)]),
        ({"between": [0, 1]}, [(-0.7001142, 1), (0, None)]),
    ],
)
def test_the_range_of_margins_over_which_a_verdict_stands(project, expect, stands):
    margins = project.check(SLEEP, **GAP, expect=expect).margins
    assert [margin.stands for margin in margins] == [pytest.approx(ends) for ends in stands]


@pytest.mark.parametrize("holds", ["all", "any", "most"])
def test_a_family_changes_its_verdict_just_past_that_range(project, holds):
    scores = np.random.default_rng(0).normal(np.arange(5)[:, None], 1, (5, 12))
    rows = arms(**{f"m{n}": values for n, values in enumerate(scores)})

    def at(margin):
        return project.check(rows, each="model", holds=holds, expect={"above": margin})

    edge = at(-50).margins[0].stands[1]
    assert [at(edge + step).verdict for step in (-1e-6, 1e-6)] == ["pass", "inconclusive"]


def test_a_check_over_analysis_choices_shows_where_it_flips(project):
    vary = {"paired": [None, False], "where": [{}, {"seed": {"to": 2}}]}
    check = project.check(SLEEP, **GAP, expect={"below": 0}, vary=vary)
    assert check.verdict == "pass"
    by_label = {variant.label: variant for variant in check.variants}
    assert by_label["paired: none; where: as written"].verdict == "pass"
    unpaired = by_label["paired: false; where: as written"]
    assert (unpaired.verdict, unpaired.interval) == (
        "inconclusive",
        pytest.approx((-3.3654832, 0.2054832)),
    )
    assert by_label["paired: none; where: seed to 2"].units == 3


@pytest.mark.parametrize("now", [[], [claim(TOY_GAP, id="awkward", scales=["paper"])]])
def test_a_locked_claim_cannot_vanish_unmarked(project, now):
    harness.lock(project.toy(claim(TOY_GAP), claim(TOY_GAP, id="awkward")).file)
    assert project.run(only="claim").papers[0].claims[1].lock is None
    gone = project.toy(claim(TOY_GAP), *now).run().papers[0].claims[1]
    assert (gone.id, gone.verdict, gone.lock.state) == ("awkward", "skipped", "changed")
    assert "no longer runs" in (project.out / "paper" / "report.html").read_text()
    assert main(["verify", "out"]) == 0


def test_units_added_at_any_level_are_a_change(project):
    each = claim({"measure": "score", "unit": "seed", "each": "model", "expect": {"above": 0}})
    harness.lock(project.table(SLEEP, each).file)
    assert project.table(arms(A=SLEEP_A, B=SLEEP_B * 2), each).claim().lock.state == "changed"


def test_a_lock_tells_repeating_over_levels_from_averaging_them(project):
    rows = [row | {"task": task} for row in SLEEP for task in "xy"]
    tasks = {"task": ["x", "y"]}

    def written(own):
        sides = [{"where": {"model": "A"}}, {"where": {"model": "B", **own}}]
        check = GAP | {"difference": sides, "where": tasks, "each": "task", "expect": {"below": 0}}
        return project.table(rows, claim(check))

    harness.lock(written({}).file)
    assert (project.claim().lock.state, written(tasks).claim().lock.state) == ("locked", "changed")
