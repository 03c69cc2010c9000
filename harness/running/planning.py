"""What a run would compute, and about how long that would take."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from harness.claims.study import Study
from harness.jobs import Job
from harness.measure.own.jobs import OwnJob
from harness.running.entries import Entry
from harness.running.keys import lineage
from harness.running.observer import JobObserver
from harness.running.runner import Runner
from harness.running.tasks import Failure
from harness.verdicts.looks import needs_of

# Shipped experiments reach about this share of the processor's matrix-product speed.
_SHARE_OF_PEAK = 0.6


@dataclass(frozen=True)
class PlannedJob:
    paper: str
    experiment: str  # the first that needs it
    label: str
    state: str  # "cached", "to compute", or why it cannot run
    seconds: float | None  # None where nothing like it has run yet


@cache
def _seconds_per_gflop() -> float:
    matrix, timings = np.ones((1000, 1000), dtype=np.float32), []
    for _ in range(4):
        started = time.perf_counter()
        matrix @ matrix
        timings.append(time.perf_counter() - started)
    return min(timings) / 2 / _SHARE_OF_PEAK


def plan_study(study: Study, runner: Runner) -> Iterator[PlannedJob]:
    """All that the claims could need. Early stopping may need less."""
    observer = JobObserver(study, {}, runner)
    wanted: dict[str, list[Job]] = {name: [] for name in study.origins}
    for need in (need for claim in study.claims for need in needs_of(claim, None)):
        wanted[need[0].experiment] += observer.jobs_for(need)
    pending = runner.pending(job for jobs in wanted.values() for job in jobs)
    listed: set[Job] = set()
    for name, jobs in wanted.items():
        everything = [job for job in lineage(jobs)[::-1] if isinstance(job, Job)]
        outcomes = {job: runner.outcome(job) for job in everything}
        pace = _paces(outcomes)
        for job, outcome in outcomes.items():
            if job in listed or (outcome is None and job not in pending):
                continue
            listed.add(job)
            label = ", ".join(f"{column} {level}" for column, level in job.labels.items())
            units = (
                f"units {job.units.start + 1} to {job.units.stop}"
                if job.units and len(job.units) > 1
                else ""
            )
            label = ", ".join(filter(None, [type(job).__name__, label, units]))
            if job not in pending:
                state = outcome.message if isinstance(outcome, Failure) else "cached"
                yield PlannedJob(study.name, name, label, state, 0.0)
            else:
                rate = pace.get(type(job)) or (
                    None if isinstance(job, OwnJob) else _seconds_per_gflop()
                )
                yield PlannedJob(study.name, name, label, "to compute", rate and rate * job.cost())


def _paces(outcomes: dict[Job, Entry | Failure | None]) -> dict[type, float]:
    """Seconds per unit of cost, for each kind of job of which some are finished."""
    finished: dict[type, list[Entry]] = {}
    for job, outcome in outcomes.items():
        if isinstance(outcome, Entry) and outcome.gflop:
            finished.setdefault(type(job), []).append(outcome)
    return {
        kind: sum(entry.seconds for entry in entries) / sum(entry.gflop for entry in entries)
        for kind, entries in finished.items()
    }
