"""A claim file at one scale: its experiments with their parameters, and what its claims ask."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from harness import registry
from harness.claims.checks import Check, Estimate, Scale
from harness.claims.document import Document
from harness.claims.parsing import parse
from harness.claims.queries import Query, Tree, check_tree, plot_query, queries
from harness.claims.schema import Change, Claim, ClaimFile, Departure, ExperimentEntry, Plot
from harness.claims.table_options import TableOptions
from harness.errors import ClaimError, InputError, KeyPath, unknown
from harness.experiment import Experiment
from harness.jobs import Job

Spec = TypeVar("Spec", Check, Estimate, Plot)


@contextmanager
def located(document: Document) -> Iterator[None]:
    """Give the mistakes raised inside their file and line."""
    try:
        yield
    except ClaimError as error:
        raise document.error(str(error), error.at) from None


@dataclass(frozen=True)
class Origin:
    """Where one experiment's rows come from at this scale."""

    name: str
    entry: ExperimentEntry
    parameters: Experiment | TableOptions
    departures: tuple[Departure, ...]

    @cached_property
    def jobs(self) -> list[Job]:
        return list(self.parameters.jobs()) if isinstance(self.parameters, Experiment) else []


@dataclass(frozen=True)
class Asked(Generic[Spec]):
    """A check, estimate or plot, with the rows that it asks for."""

    spec: Spec
    tree: Tree
    at: KeyPath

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
    def deciding(self) -> list[Query]:
        return [query for asked in (*self.preconditions, *self.checks) for query in asked.queries]

    @property
    def queries(self) -> list[Query]:
        shown = [query for asked in self.estimates for query in asked.queries]
        return self.deciding + shown + [query for asked in self.plots for query in asked.queries]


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

    def looks(self, claim: ScaledClaim) -> list[int]:
        """Units at each look, ending with all that are planned. Empty without early stopping."""
        if not claim.spec.looks:
            return []
        planned = max(
            (
                job.units.stop
                for asked in claim.checks
                for query in asked.queries
                for job in self.origins[query.experiment].jobs
                if job.units and query.wants(job.labels)
            ),
            default=0,
        )
        early = [look for look in claim.spec.looks if look < planned]
        return [*early, planned] if early else []

    def queries_of(self, experiment: str) -> list[Query]:
        return [q for claim in self.claims for q in claim.queries if q.experiment == experiment]


def read_claim_file(path: Path) -> tuple[Document, ClaimFile]:
    document = Document.read(path)
    if not isinstance(document.data, dict):
        raise InputError("A claim file starts with `format: 1`, `paper` and `claims`.", path, 1)
    with located(document):
        return document, parse(ClaimFile, document.data)


def at_scale(document: Document, file: ClaimFile, scale: Scale, only: Sequence[str] = ()) -> Study:
    with located(document):
        origins = {name: _origin(file, name, scale) for name in file.experiments}
        claims = [
            _scaled(claim, ("claims", place), scale, only, list(origins))
            for place, claim in enumerate(file.claims)
        ]
    return Study(document, file, scale, origins, claims)


def _origin(file: ClaimFile, name: str, scale: Scale) -> Origin:
    entry, at = file.experiments[name], ("experiments", name)
    values = dict(entry.parameters)
    places: dict[str | int, KeyPath] = {}
    departures = []
    for departure, place in _departures(file, scale):
        values_given = departure.parameters if isinstance(departure, Change) else {}
        by_default = not (values_given and entry.table)
        if name in departure.experiments if departure.experiments else by_default:
            departures.append(departure)
            values |= values_given
            places |= dict.fromkeys(values_given, place)
    schema = registry.find(entry.uses) if entry.uses else TableOptions
    if schema is None:
        raise ClaimError(unknown("experiment", str(entry.uses), registry.names()), (*at, "uses"))
    try:
        parameters = parse(schema, values)
    except ClaimError as error:
        place = places.get(error.at[0], at) if error.at else at
        raise ClaimError(f"In experiment '{name}': {error}", (*place, "with", *error.at)) from None
    assert isinstance(parameters, Experiment | TableOptions)
    return Origin(name, entry, parameters, tuple(departures))


def _departures(file: ClaimFile, scale: Scale) -> Iterator[tuple[Departure, KeyPath]]:
    found: list[tuple[Departure, KeyPath]] = [
        (change, ("scales", scale, i)) for i, change in enumerate(file.scales.get(scale, ()))
    ]
    found += [(departure, ("deviations", i)) for i, departure in enumerate(file.deviations)]
    for departure, at in found:
        for name in departure.experiments or ():
            if name not in file.experiments:
                message = unknown("experiment", name, file.experiments)
                raise ClaimError(message, (*at, "experiments"))
        if not departure.kinds and at[:2] != ("scales", "paper"):
            raise ClaimError(
                "Say how this departs from the paper, with `reduced`, `stand_in` or `assumed`.", at
            )
        yield departure, at


def _scaled(
    claim: Claim, at: KeyPath, scale: Scale, only: Sequence[str], experiments: Sequence[str]
) -> ScaledClaim:
    def asked(key: str, specs: Sequence[Spec]) -> list[Asked[Spec]]:
        found = []
        for number, spec in enumerate(specs):
            place = (*at, key, number)
            if scale not in spec.scales:
                continue
            if isinstance(spec, Plot):
                found.append(Asked(spec, plot_query(spec, place, experiments), place))
            else:
                found.append(Asked(spec, check_tree(spec, place, experiments), place))
        return found

    if only and claim.id not in only:
        return ScaledClaim(claim, at, "Not among the claims chosen for this run.")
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
