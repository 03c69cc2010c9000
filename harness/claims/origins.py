"""Where each experiment's rows come from at one scale, and how that departs from the paper."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from harness import registry
from harness.claims.checks import Scale
from harness.claims.filters import readings
from harness.claims.own_code import OwnCode, own_jobs
from harness.claims.parsing import parse
from harness.claims.queries import Query
from harness.claims.schema import Change, ClaimFile, Departure, ExperimentEntry
from harness.claims.table_options import TableOptions
from harness.errors import ClaimError, KeyPath, unknown
from harness.experiment import Column, Experiment, Parameters
from harness.jobs import Job, Level
from harness.results import Fidelity


@dataclass(frozen=True)
class Origin:
    """Parameters are read on first use, so saved results open without their experiments."""

    name: str
    entry: ExperimentEntry
    folder: Path
    values: Mapping[str, Any]
    places: Mapping[str | int, KeyPath]  # of the values that a scale changed
    departures: tuple[Departure, ...]

    @property
    def at(self) -> KeyPath:
        return "experiments", self.name

    @cached_property
    def parameters(self) -> Parameters:
        schema: type[Parameters] | None = TableOptions if self.entry.table else OwnCode
        if self.entry.uses and (schema := registry.find(self.entry.uses)) is None:
            message = unknown("experiment", self.entry.uses, registry.names())
            raise ClaimError(message, (*self.at, "uses"))
        assert schema is not None
        try:
            return parse(schema, self.values)
        except ClaimError as error:
            place = self.places.get(error.at[0], self.at) if error.at else self.at
            message = f"In experiment '{self.name}': {error}"
            raise ClaimError(message, (*place, "with", *error.at)) from None

    @cached_property
    def jobs(self) -> list[Job]:
        if isinstance(self.parameters, OwnCode):
            return own_jobs(self.entry, self.parameters, self.folder, self.at)
        return list(self.parameters.jobs()) if isinstance(self.parameters, Experiment) else []

    @cached_property
    def label_levels(self) -> dict[str, dict[Level, list[int]]]:
        """The columns that every job labels: each level, with the places of its jobs."""
        index: dict[str, dict[Level, list[int]]] = {}
        for place, job in enumerate(self.jobs):
            for name, level in job.labels.items():
                index.setdefault(name, {}).setdefault(level, []).append(place)
        return {
            n: found
            for n, found in index.items()
            if sum(map(len, found.values())) == len(self.jobs)
        }

    def jobs_for(self, query: Query) -> list[Job]:
        """Those whose labels let them yield rows for it."""
        places = set(range(len(self.jobs)))
        for name in query.where.keys() & self.label_levels.keys():
            levels, kept = self.label_levels[name], query.where[name]
            places &= {place for level in levels if kept.keeps(level) for place in levels[level]}
        return [self.jobs[place] for place in sorted(places)]

    @cached_property
    def columns(self) -> Mapping[str, Column]:
        """All of a registered experiment's; of a user's code, only those that label its jobs."""
        if isinstance(self.parameters, Experiment):
            return self.parameters.columns()
        return {
            name: Column("unit" if name == "seed" else "condition", "", type(next(iter(levels))))
            for name, levels in self.label_levels.items()
        }


def units_needed(job: Job) -> int:
    """How many units a look must take in to see this job."""
    return job.units.stop if job.units else 0


def fidelity_of(origins: Iterable[Origin]) -> Fidelity:
    kinds = {kind for origin in origins for each in origin.departures for kind in each.kinds}
    return "stand-in" if "stand_in" in kinds else "reduced" if "reduced" in kinds else "same"


def origin_at(file: ClaimFile, name: str, scale: Scale, folder: Path) -> Origin:
    entry = file.experiments[name]
    values = dict(entry.parameters)
    places: dict[str | int, KeyPath] = {}
    departures = []
    for departure, place in _departures(file, scale):
        changed = departure.parameters if isinstance(departure, Change) else {}
        by_default = not (changed and entry.table)
        if name in departure.experiments if departure.experiments else by_default:
            departures.append(departure)
            values |= changed
            places |= dict.fromkeys(changed, place)
    if scale != "paper" and file.scales.get("paper"):
        departures += _short_of(origin_at(file, name, "paper", folder), values, places)
    return Origin(name, entry, folder, values, places, tuple(departures))


def _short_of(
    paper: Origin, values: Mapping[str, Any], declared: Collection[str | int]
) -> Iterator[Departure]:
    """What only the `paper` scale sets is a departure at the others, though none declares it."""
    for key, value in paper.values.items():
        if key not in declared and not _same(values.get(key), value):
            text = f"`{key}` is {values.get(key, 'unset')}, where the paper has {value}."
            is_size = isinstance(value, str) and value.isdecimal()
            yield Departure(reduced=text) if is_size else Departure(stand_in=text)


def _same(one: Any, other: Any) -> bool:
    are_texts = isinstance(one, str) and isinstance(other, str)
    return bool(readings(one) & readings(other)) if are_texts else one == other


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
