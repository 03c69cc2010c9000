"""Judging all claims of a study, look by look, asking only for the rows that open claims need."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from harness.claims.queries import Query
from harness.claims.study import Asked, ScaledClaim, Study, located
from harness.results import CheckResult, ClaimResult, Stopping
from harness.tables.table import Table
from harness.verdicts.checks import View, as_part, judge_check
from harness.verdicts.claims import is_settled, judge_claim, unjudged
from harness.verdicts.figures import figure
from harness.verdicts.rule import ALPHA, look_alphas
from harness.verdicts.samples import BoundsError

Need = tuple[Query, int | None]  # the rows of a query among so many units, or among all


class Observer(Protocol):
    def observe(self, needs: Sequence[Need]) -> Mapping[str, Table]:
        """Tables that hold at least the rows needed, as far as they can be had."""

    def trouble(self, need: Need) -> str | None:
        """Why these rows could not be had."""

    def looks(self, claim: ScaledClaim) -> Sequence[int]:
        """Units at each look, ending with all that are planned. Empty without early stopping."""


def schedule(looks: Sequence[int], planned: int) -> list[int]:
    """The declared looks that come early enough, then the last. Empty if none does."""
    early = [look for look in looks if look < planned]
    return [*early, planned] if early else []


def needs_of(claim: ScaledClaim, look: int | None) -> list[Need]:
    return [(query, None) for query in claim.apparatus] + [
        (query, look) for query in claim.evidence
    ]


def judge_study(study: Study, observer: Observer) -> list[ClaimResult]:
    results = {c.spec.id: unjudged(c, "skipped", c.skipped) for c in study.claims if c.skipped}
    number = 0
    with located(study.document):
        while waiting := [claim for claim in study.claims if claim.spec.id not in results]:
            looks = [_look(observer.looks(claim), number) for claim in waiting]
            now = list(zip(waiting, looks, strict=True))
            tables = observer.observe(
                [n for claim, (_, look) in now for n in needs_of(claim, look)]
            )
            for claim, (alpha, look) in now:
                if result := _conclude(study, claim, View(tables, alpha, look), observer):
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

    looks_at = dict(needs_of(claim, view.look))

    def trouble(queries: Sequence[Query]) -> str | None:
        needs = ((query, looks_at[query]) for query in queries)
        return next(filter(None, map(observer.trouble, needs)), None)

    def beside(asked: Asked[Any]) -> CheckResult:
        if problem := trouble(asked.queries):
            return CheckResult(id=asked.spec.id, verdict="error", reason=problem)
        return judge_check(asked, view).result

    if problem := trouble(claim.deciding):
        return unjudged(claim, "error", problem)
    try:
        result = judge_claim(claim, view, study.origins)
    except BoundsError as error:
        if all(study.origins[query.experiment].entry.table for query in claim.deciding):
            raise
        return unjudged(claim, "error", f"Its rows are malformed. {error}")
    if view.look is not None and not is_settled(result):
        return None
    checks = [
        check.model_copy(
            update={"variants": [as_part(label, beside(v)) for label, v in asked.variants.items()]}
        )
        for asked, check in zip(claim.checks, result.checks, strict=True)
    ]
    undrawn = [asked for asked in claim.plots if trouble(asked.queries)]
    missing = [f"The plot '{asked.spec.title}' lacks its rows." for asked in undrawn]
    looks = list(observer.looks(claim))
    return result.model_copy(
        update={
            "checks": checks,
            "estimates": [beside(asked) for asked in claim.estimates],
            "figures": [figure(asked, view) for asked in claim.plots if asked not in undrawn],
            "note": " ".join(filter(None, [result.note, *missing])) or None,
            "stopping": Stopping(looks=looks, stopped_at=view.look or looks[-1]) if looks else None,
        }
    )
