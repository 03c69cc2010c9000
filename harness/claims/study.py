"""A claim file at one scale: its experiments with their parameters, and what its claims ask."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from harness.claims.checks import Check, Estimate, Scale
from harness.claims.document import Document
from harness.claims.origins import Origin, origin_at
from harness.claims.own_code import what_runs
from harness.claims.parsing import parse
from harness.claims.queries import Query, Tree, check_tree, plot_query, queries
from harness.claims.references import validate_references
from harness.claims.schema import Claim, ClaimFile, Plot
from harness.claims.variants import variants_of
from harness.errors import ClaimError, InputError, KeyPath

NOT_CHOSEN = "Not among the claims chosen for this run."
Spec = TypeVar("Spec", Check, Estimate, Plot)


@contextmanager
def located(document: Document) -> Iterator[None]:
    """Give the mistakes raised inside their file and line."""
    try:
        yield
    except ClaimError as error:
        raise document.error(str(error), error.at) from None


@dataclass(frozen=True)
class Asked(Generic[Spec]):
    """A check, estimate or plot, with the rows that it asks for."""

    spec: Spec
    tree: Tree
    at: KeyPath
    variants: Mapping[str, "Asked[Check]"] = field(default_factory=dict)

    @property
    def queries(self) -> list[Query]:
        return list(queries(self.tree))


@dataclass(frozen=True)
class ScaledClaim:
    spec: Claim
    at: KeyPath
    skipped: str | None = None
    preconditions: Sequence[Asked[Check]] = ()
    checks: Sequence[Asked[Check]] = ()
    estimates: Sequence[Asked[Estimate]] = ()
    plots: Sequence[Asked[Plot]] = ()

    @property
    def apparatus(self) -> list[Query]:
        return _queries(self.preconditions)

    @property
    def evidence(self) -> list[Query]:
        """What the checks ask for, and all that is shown beside them."""
        variants = [variant for asked in self.checks for variant in asked.variants.values()]
        return _queries([*self.checks, *variants, *self.estimates, *self.plots])

    @property
    def deciding(self) -> list[Query]:
        return _queries([*self.preconditions, *self.checks])

    @property
    def queries(self) -> list[Query]:
        return self.apparatus + self.evidence


def _queries(everything: Sequence[Asked[Any]]) -> list[Query]:
    return [query for asked in everything for query in asked.queries]


@dataclass(frozen=True)
class Study:
    document: Document
    file: ClaimFile
    scale: Scale
    origins: Mapping[str, Origin]
    claims: Sequence[ScaledClaim]

    @property
    def name(self) -> str:
        return self.document.path.stem

    @property
    def folder(self) -> Path:
        return self.document.path.parent

    def queries_of(self, experiment: str) -> list[Query]:
        return [q for claim in self.claims for q in claim.queries if q.experiment == experiment]


def code_to_run(study: Study) -> list[str]:
    """The users' functions and commands that running this study would execute."""
    return [
        f"{study.document.path}: {what_runs(origin.entry)!r}"
        + (f" with {json.dumps(origin.values)}" if origin.entry.command and origin.values else "")
        for name, origin in study.origins.items()
        if origin.entry.runs_own_code and study.queries_of(name)
    ]


def read_claim_file(path: Path) -> tuple[Document, ClaimFile]:
    document = Document.read(path)
    if not isinstance(document.data, dict):
        raise InputError("A claim file starts with `format: 1`, `paper` and `claims`.", path, 1)
    with located(document):
        file = parse(ClaimFile, document.data)
        validate_references(file)
    return document, file


def at_scale(document: Document, file: ClaimFile, scale: Scale, only: Sequence[str] = ()) -> Study:
    with located(document):
        folder = document.path.parent
        origins = {name: origin_at(file, name, scale, folder) for name in file.experiments}
        claims = [
            _scaled(claim, ("claims", place), scale, only, list(origins))
            for place, claim in enumerate(file.claims)
        ]
    return Study(document, file, scale, origins, claims)


def _scaled(
    claim: Claim, at: KeyPath, scale: Scale, only: Sequence[str], experiments: Sequence[str]
) -> ScaledClaim:
    def asked(key: str, specs: Sequence[Spec]) -> list[Asked[Spec]]:
        found = []
        for number, spec in enumerate(specs):
            place: KeyPath = (*at, key, number)
            if scale not in spec.scales:
                continue
            if isinstance(spec, Plot):
                found.append(Asked(spec, plot_query(spec, place, experiments), place))
            else:
                varied = (*place, "vary")
                variants = {
                    label: Asked(variant, check_tree(variant, varied, experiments), varied)
                    for label, variant in variants_of(spec, varied).items()
                }
                found.append(Asked(spec, check_tree(spec, place, experiments), place, variants))
        return found

    if only and claim.id not in only:
        return ScaledClaim(claim, at, NOT_CHOSEN)
    if not claim.checks:
        return ScaledClaim(claim, at, claim.untested or "It has no check yet.")
    if scale not in claim.scales or not any(scale in check.scales for check in claim.checks):
        return ScaledClaim(claim, at, f"Not part of the {scale} scale.")
    return ScaledClaim(
        claim,
        at,
        preconditions=asked("preconditions", claim.preconditions),
        checks=asked("checks", claim.checks),
        estimates=asked("estimates", claim.estimates),
        plots=asked("plots", claim.plots),
    )
