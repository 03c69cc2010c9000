"""Judging all claims of a study, look by look, asking only for the rows that open claims need."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from harness.claims.queries import Query
from harness.claims.study import ScaledClaim, Study, located
from harness.results import CheckResult, ClaimResult, Stopping
from harness.tables.table import Table
from harness.verdicts.checks import View, judge_check
from harness.verdicts.claims import is_settled, judge_claim, unjudged
from harness.verdicts.figures import figure
from harness.verdicts.rule import ALPHA, look_alphas

Need = tuple[Query, int | None]  # the rows of a query among so many units, or among all


class Observer(Protocol):
    def observe(self, needs: Sequence[Need]) -> Mapping[str, Table]:
        """Tables that hold at least the rows needed, as far as they can be had."""

    def trouble(self, need: Need) -> str | None:
        """Why these rows could not be had."""


def judge_study(study: Study, observer: Observer) -> list[ClaimResult]:
    results = {c.spec.id: unjudged(c, "skipped", c.skipped) for c in study.claims if c.skipped}
    number = 0
    with located(study.document):
        while waiting := [claim for claim in study.claims if claim.spec.id not in results]:
            looks = {claim.spec.id: _look(study.looks(claim), number) for claim in waiting}
            needs = [(query, looks[c.spec.id][1]) for c in waiting for query in c.queries]
            tables = observer.observe(needs)
            for claim in waiting:
                view = View(tables, *looks[claim.spec.id])
                if result := _conclude(study, claim, view, observer):
                    results[claim.spec.id] = result
            number += 1
    return [results[claim.spec.id] for claim in study.claims]


def _look(looks: Sequence[int], number: int) -> tuple[float, int | None]:
    if not looks:
        return ALPHA, None
    return look_alphas(looks)[number], looks[number] if number < len(looks) - 1 else None


def _conclude(
    study: Study, claim: ScaledClaim, view: View, observer: Observer
) -> ClaimResult | None:
    """The claim's result, or None if it goes on to its next look."""

    def trouble(queries: Sequence[Query]) -> str | None:
        return next(filter(None, (observer.trouble((q, view.look)) for q in queries)), None)

    if problem := trouble(claim.deciding):
        return unjudged(claim, "error", problem)
    result = judge_claim(claim, view, study.origins)
    if view.look is not None and not is_settled(result):
        return None
    estimates = [
        CheckResult(id=asked.spec.id, verdict="error", reason=problem)
        if (problem := trouble(asked.queries))
        else judge_check(asked, view).result
        for asked in claim.estimates
    ]
    figures = [figure(asked, view) for asked in claim.plots if not trouble(asked.queries)]
    looks = study.looks(claim)
    stopping = Stopping(looks=looks, stopped_at=view.look or looks[-1]) if looks else None
    return result.model_copy(
        update={"estimates": estimates, "figures": figures, "stopping": stopping}
    )
