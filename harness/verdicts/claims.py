"""A claim's verdict from its checks, preconditions and fidelity."""

from collections.abc import Iterable, Mapping, Sequence

from harness.claims.origins import Origin, fidelity_of
from harness.claims.study import ScaledClaim
from harness.errors import listing
from harness.readable import SCOPES
from harness.results import CheckResult, ClaimResult, Deviation, Verdict
from harness.verdicts.checks import Judged, View, judge_check


def unjudged(claim: ScaledClaim, verdict: Verdict, reason: str) -> ClaimResult:
    told = {"id", "statement", "falsifier", "source", "note", "by", "central"}
    return ClaimResult(verdict=verdict, reason=reason, **claim.spec.model_dump(include=told))


def deviations_of(origins: Iterable[Origin]) -> list[Deviation]:
    found = {
        (kind.replace("_", "-"), getattr(departure, kind)): None
        for origin in origins
        for departure in origin.departures
        for kind in departure.kinds
    }
    return [Deviation.model_validate({"kind": kind, "text": text}) for kind, text in found]


def judge_claim(claim: ScaledClaim, view: View, origins: Mapping[str, Origin]) -> ClaimResult:
    used = dict.fromkeys(query.experiment for query in claim.deciding)
    fidelity = fidelity_of(origins[name] for name in used)
    # What is only shown beside the checks has its deviations listed, but sets no fidelity.
    deviations = deviations_of(origins[query.experiment] for query in claim.queries)
    # Preconditions are judged once, on all their units, whatever the look.
    preconditions = [judge_check(asked, View(view.tables)).result for asked in claim.preconditions]
    checks = [judge_check(asked, view, len(claim.checks)) for asked in claim.checks]
    verdict, reason = _decide(preconditions, checks, SCOPES.get(fidelity, ""))
    return unjudged(claim, verdict, reason).model_copy(
        update={
            "fidelity": fidelity,
            "deviations": deviations,
            "experiments": list(used),
            "preconditions": preconditions,
            "checks": [judged.result for judged in checks],
        }
    )


def is_settled(result: ClaimResult) -> bool:
    """Later looks cannot help a claim whose preconditions are not met."""
    broken = any(precondition.verdict != "pass" for precondition in result.preconditions)
    return broken or result.verdict != "inconclusive"


def _decide(
    preconditions: Sequence[CheckResult], checks: Sequence[Judged], on: str
) -> tuple[Verdict, str]:
    for precondition in preconditions:
        if precondition.verdict != "pass":
            opening = (
                f"The precondition '{precondition.id}' did not pass, so the checks decide nothing."
            )
            return "inconclusive", f"{opening} {precondition.reason}"
    if refuting := [judged.result.id for judged in checks if judged.refutes]:
        return "fail", f"The claim does not hold{on}: {listing(refuting)} failed."
    unsettled = [judged.result for judged in checks if judged.result.verdict != "pass"]
    if not unsettled:
        passed = f"all {len(checks)} checks" if len(checks) > 1 else "its check"
        return "pass", f"The claim holds{on}: {passed} passed."
    if failed := [result.id for result in unsettled if result.verdict == "fail"]:
        return "inconclusive", (
            f"{listing(failed)} failed alone, but not on an interval widened for the claim's"
            f" {len(checks)} checks. {next(each.advice for each in checks if each.advice)}"
        )
    others = f" Also open: {listing(r.id for r in unsettled[1:])}." if unsettled[1:] else ""
    return "inconclusive", f"The check '{unsettled[0].id}' is open. {unsettled[0].reason}{others}"
