"""Recomputing every verdict in a results folder from its claim file and observations."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from harness.access.revisions import file_hash
from harness.claims.finding import scale_named
from harness.claims.study import ScaledClaim, at_scale, read_claim_file
from harness.errors import InputError
from harness.locks.standing import REMOVED
from harness.outputs.observations import read_observations
from harness.outputs.provenance import judging_versions
from harness.reports.render import render
from harness.results import Results
from harness.running.studies import told
from harness.tables.table import Table
from harness.verdicts.looks import Need, judge_study, schedule

_TOLERANCE = 1e-6  # relative; processors round differently


class _Saved:
    def __init__(self, results: Results, tables: Mapping[str, Table]) -> None:
        self.tables = tables
        self.claims = {claim.id: claim for claim in results.claims}
        self.failed = {record.name for record in results.experiments if record.error}
        self.troubles: dict[Any, str] = {}

    def expect_errors(self, claim: ScaledClaim) -> None:
        """A saved error is taken as given only where an experiment is on record as failed."""
        if not (saved := self.claims.get(claim.spec.id)):
            return
        reasons = {e.id: e.reason for e in saved.estimates if e.verdict == "error"}
        lost = [(q, saved.reason) for q in claim.deciding if saved.verdict == "error"]
        lost += [
            (q, reasons[a.spec.id])
            for a in claim.estimates
            if a.spec.id in reasons
            for q in a.queries
        ]
        drawn = {figure.title for figure in saved.figures}
        lost += [(q, "lost") for a in claim.plots if a.spec.title not in drawn for q in a.queries]
        errors = {v.label for check in saved.checks for v in check.variants if v.verdict == "error"}
        variants = [v for a in claim.checks for label, v in a.variants.items() if label in errors]
        lost += [(q, "lost") for variant in variants for q in variant.queries]
        self.troubles |= {
            query: reason for query, reason in lost if query.experiment in self.failed
        }

    def observe(self, needs: Sequence[Need]) -> Mapping[str, Table]:
        return self.tables

    def trouble(self, need: Need) -> str | None:
        absent = need[0].experiment not in self.tables
        return self.troubles.get(need[0], "Its observations are missing." if absent else None)

    def looks(self, claim: ScaledClaim) -> Sequence[int]:
        saved = self.claims.get(claim.spec.id)
        planned = max(saved.stopping.looks, default=0) if saved and saved.stopping else 0
        return schedule(claim.spec.looks, planned)


def verify_folder(folder: Path) -> list[str]:
    """What does not match. Nothing is executed, and no experiment needs to be installed."""
    results = Results.load(folder)
    hashes = {results.provenance.claim_file: results.provenance.claim_file_sha256}
    hashes |= {
        e.observations: str(e.observations_sha256) for e in results.experiments if e.observations
    }
    problems = []
    for name, digest in hashes.items():
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()) or not path.is_file():
            problems.append(f"{name} is missing.")
        elif file_hash(path) != digest:
            problems.append(f"{name} is not the file that the results were made from.")
    if problems:
        return problems
    try:
        problems = list(_recompute(folder, results))
    except InputError as error:
        return [f"The verdicts cannot be recomputed: {error}"]
    return problems or list(_altered_reports(folder, results))


def _altered_reports(folder: Path, results: Results) -> Iterator[str]:
    """Another release may word them differently, and another matplotlib draws differently."""
    ours, theirs = judging_versions(), results.provenance.versions
    if ours["claim-harness"] == theirs.get("claim-harness"):
        draws_alike = ours["matplotlib"] == theirs.get("matplotlib")
        for name, content in render(results).items():
            compared = (draws_alike or name == "report.md") and (folder / name).is_file()
            if compared and (folder / name).read_bytes() != content:
                yield f"{name} is not what results.json renders to."


def _recompute(folder: Path, results: Results) -> Iterator[str]:
    document, file = read_claim_file(folder / results.provenance.claim_file)
    study = at_scale(document, file, scale_named(results.scale), results.provenance.only)
    tables = {
        e.name: read_observations(folder / e.observations)
        for e in results.experiments
        if e.observations
    }
    saved = _Saved(results, tables)
    for claim in study.claims:
        saved.expect_errors(claim)
    removed = [c for c in results.claims if (c.verdict, c.reason) == ("skipped", REMOVED)]
    claims = [*judge_study(study, saved), *removed]
    again = results.model_copy(update={"claims": claims, **told(study)})
    # A lock's standing depends on the lock file, which is not part of the folder.
    without = {"claims": {"__all__": {"lock"}}}
    yield from _mismatches(
        results.model_dump(exclude=without), again.model_dump(exclude=without), ""
    )


def _mismatches(saved: Any, again: Any, path: str) -> Iterator[str]:
    if isinstance(saved, dict) and isinstance(again, dict):
        for key in saved:
            yield from _mismatches(saved[key], again.get(key), f"{path}/{key}")
    elif isinstance(saved, list | tuple) and isinstance(again, list | tuple):
        if len(saved) != len(again):
            yield f"{path[1:]} has {len(saved)} entries, but recomputing gives {len(again)}."
            return
        for place, (one, other) in enumerate(zip(saved, again, strict=True)):
            name = one.get("id", place) if isinstance(one, dict) else place
            yield from _mismatches(one, other, f"{path}/{name}")
    elif saved != again and not (
        isinstance(saved, float)
        and isinstance(again, float)
        and math.isclose(saved, again, rel_tol=_TOLERANCE, abs_tol=1e-12)
    ):
        yield f"{path[1:]} is {saved!r}, but recomputing gives {again!r}."
