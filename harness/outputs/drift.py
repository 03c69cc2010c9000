"""How a run differs from a baseline, and which differences are drift."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from harness.errors import InputError
from harness.locks.meaning import differences as changed_values
from harness.results import ClaimResult, Difference, ExperimentRecord, Part, Results
from harness.stats.bootstrap import student
from harness.verdicts.checks import as_part

FALSE_ALARM_RATE = 0.01  # for a whole run
# Rounding may move an estimate by this share of its size, or this share of its interval's width.
RELATIVE_TOLERANCE = 1e-5
WIDTH_TOLERANCE = 1e-3
_RAN = ("pass", "fail", "inconclusive")


@dataclass(frozen=True)
class _Pair:
    """One estimate, then and now."""

    paper: str
    before: Part
    now: Part | None
    repeatable: bool  # same seeds on the same hardware


def require_scale(baseline: Results, scale: str) -> None:
    if baseline.scale != scale:
        raise InputError(
            f"The baseline of {baseline.name} is at scale {baseline.scale}, not {scale}."
        )


def compare(before: Sequence[Results], now: Sequence[Results], *, whole: bool) -> list[Difference]:
    """`whole` says that `now` should hold every paper of the baseline."""
    current = {paper.name: paper for paper in now}
    if len(before) == len(now) == 1:
        current = {before[0].name: now[0]}
    found: list[Difference] = []
    pairs: list[_Pair] = []
    for old in before:
        if not (new := current.get(old.name)):
            gone = Difference(paper=old.name, subject="", text="It has disappeared.", drift=True)
            found += [gone] if whole else []
            continue
        require_scale(old, new.scale)
        found += [
            Difference(paper=new.name, subject=subject, text=text, drift=drift)
            for subject, text, drift in (*_verdict_changes(old, new), *_other_changes(old, new))
        ]
        pairs += _estimate_pairs(old, new)
    unknown = current.keys() - {old.name for old in before}
    # With no paper in common nothing was compared, which must not read as "nothing changed".
    alone = len(unknown) == len(current)
    found += [
        Difference(paper=name, subject="", text="It is not in the baseline.", drift=alone)
        for name in sorted(unknown)
    ]
    tests = sum(not pair.repeatable for pair in pairs)
    for pair in pairs:
        if moved := _movement(pair, FALSE_ALARM_RATE / max(tests, 1)):
            found.append(
                Difference(
                    paper=pair.paper, subject=pair.before.label, text=moved[0], drift=moved[1]
                )
            )
    return sorted(found, key=lambda difference: not difference.drift)


def _chosen(old: Results, new: Results) -> list[ClaimResult]:
    return [
        claim for claim in old.claims if not new.provenance.only or claim.id in new.provenance.only
    ]


def _verdict_changes(old: Results, new: Results) -> Iterator[tuple[str, str, bool]]:
    now = {claim.id: claim for claim in new.claims}
    for before in _chosen(old, new):
        if not (claim := now.get(before.id)):
            yield before.id, "It has disappeared.", True
            continue
        if claim.verdict != before.verdict:
            stopped = before.verdict in _RAN and claim.verdict not in _RAN
            swapped = {before.verdict, claim.verdict} == {"pass", "fail"}
            yield before.id, f"It was {before.verdict} and is {claim.verdict}.", stopped or swapped
        if before.lock and claim.lock and before.lock.meaning != claim.lock.meaning:
            yield before.id, "Its checks, margins or parameters differ.", False
    known = {claim.id for claim in old.claims}
    yield from (
        (c.id, f"It is new, and is {c.verdict}.", False) for c in new.claims if c.id not in known
    )


def _facts(record: ExperimentRecord) -> dict[str, Any]:
    facts = {"measuring code": (record.code or "")[:12], "hardware": record.hardware}
    facts |= {f"the version of {name}": version for name, version in record.libraries.items()}
    facts |= {f"{s.kind} {s.name}": s.revision[:19] for s in record.sources}
    return {**facts, **{f"parameter {name}": value for name, value in record.parameters.items()}}


def _other_changes(old: Results, new: Results) -> Iterator[tuple[str, str, bool]]:
    now = {record.name: record for record in new.experiments}
    found: dict[str, list[str]] = {}
    for record in (record for record in old.experiments if record.name in now):
        for text in changed_values(_facts(record), _facts(now[record.name])):
            found.setdefault(text, []).append(record.name)
    yield from (
        (", ".join(names), f"The {text.removeprefix('the ')}.", False)
        for text, names in found.items()
    )
    for text in changed_values(old.provenance.versions, new.provenance.versions):
        yield "", f"The version of {text}.", False


def _is_repeat(before: ExperimentRecord | None, now: ExperimentRecord | None) -> bool:
    if not before or not now or before.parameters != now.parameters:
        return False
    # A table says nothing of its seeds or hardware, so only the same file is a repeat.
    return before.hardware == now.hardware if before.uses else before.sources == now.sources


def _asks_the_same(before: ClaimResult, now: ClaimResult) -> bool:
    meanings = {claim.lock.meaning for claim in (before, now) if claim.lock}
    return before.stopping == now.stopping and len(meanings) < 2


def _estimates(claim: ClaimResult) -> Mapping[str, Part]:
    found: dict[str, Part] = {}
    for check in (*claim.preconditions, *claim.checks, *claim.estimates):
        name = f"{claim.id}/{check.id}"
        parts = [p.model_copy(update={"label": f"{name} ({p.label})"}) for p in check.parts]
        found |= {part.label: part for part in parts or [as_part(name, check)]}
    return found


def _estimate_pairs(old: Results, new: Results) -> Iterator[_Pair]:
    claims = {claim.id: claim for claim in new.claims if claim.verdict in _RAN}
    then, now = ({record.name: record for record in run.experiments} for run in (old, new))
    repeats = {name for name in now if _is_repeat(then.get(name), now[name])}
    for before in _chosen(old, new):
        if before.verdict in _RAN and (claim := claims.get(before.id)):
            shown = {f"{claim.id}/{estimate.id}" for estimate in claim.estimates}
            estimates = _estimates(claim)
            for label, part in _estimates(before).items():
                # An estimate beside the checks may rest on any of the paper's experiments.
                used = now if label.partition(" (")[0] in shown else claim.experiments
                repeatable = repeats >= set(used) and _asks_the_same(before, claim)
                yield _Pair(new.name, part, estimates.get(label), repeatable)


def _standard_error(part: Part, way: int) -> float:
    """From the side of the interval that faces the other estimate."""
    end = part.interval[way > 0]
    if end is None or part.estimate is None:
        return math.inf
    quantile = student(max(part.units - 1, 1), (1 - part.confidence) / 2)
    return abs(end - part.estimate) / quantile


def _movement(pair: _Pair, alpha: float) -> tuple[str, bool] | None:
    before, now = pair.before, pair.now
    if now is None:
        return "It has disappeared.", True
    if before.estimate is None:
        return None
    if now.estimate is None or (now.interval == (None, None) != before.interval):
        return "It no longer has an interval.", True
    shift = now.estimate - before.estimate
    low, high = before.interval
    width = 0 if low is None or high is None else high - low
    if abs(shift) <= max(RELATIVE_TOLERANCE * abs(before.estimate), WIDTH_TOLERANCE * width):
        return None
    text = f"The estimate moved from {before.estimate:.6g} to {now.estimate:.6g}"
    if pair.repeatable:
        return f"{text}, with the same seeds on the same hardware.", True
    way = 1 if shift > 0 else -1
    variances = {0: _standard_error(before, way) ** 2, 1: _standard_error(now, -way) ** 2}
    if not (variance := sum(variances.values())):
        swapped = {before.verdict, now.verdict} == {"pass", "fail"}
        return f"{text}." + f" It was {before.verdict} and is {now.verdict}." * swapped, swapped
    if math.isinf(variance):
        return f"{text}, within an open interval.", False
    spread = sum(variances[n] ** 2 / max(part.units - 1, 1) for n, part in enumerate((before, now)))
    allowed = student(variance**2 / spread, alpha / 2) * math.sqrt(variance)
    return (f"{text}, more than its uncertainty explains.", True) if abs(shift) > allowed else None
