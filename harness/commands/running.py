"""Commands that compute, or look after what was computed."""

import sys
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import Any

from harness import api
from harness.atomic import write_files
from harness.commands.printing import print_differences, print_paper, say
from harness.errors import InputError
from harness.running.progress import duration


def _ask(code: list[str]) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    say("\n  ".join(["This would execute, with your permissions:", *code]))
    print("Run it? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def run(
    junit: Path | None = None, summary: Path | None = None, allow_code: bool = False, **options: Any
) -> int:
    from harness.outputs.junit import junit_xml
    from harness.reports.summary import job_summary

    outcome = api.run(**options, allow_code=allow_code or _ask, progress=True)
    if junit:
        write_files({junit: junit_xml(outcome.papers, outcome.differences)})
    if summary:
        summary.parent.mkdir(parents=True, exist_ok=True)
        with summary.open("a", encoding="utf-8") as file:
            file.write(job_summary(outcome.papers, outcome.differences))
    # Last, since a closed pipe ends the command.
    for paper in outcome.papers:
        print_paper(paper, outcome.out)
    if outcome.differences is not None:
        print_differences(outcome.differences)
    return outcome.exit_code


def plan(jobs: bool = False, **options: Any) -> int:
    planned = api.plan(**options)
    for (paper, experiment), group in groupby(planned, lambda job: (job.paper, job.experiment)):
        own = list(group)
        states = Counter(job.state for job in own)
        cached, pending = states.pop("cached", 0), states.pop("to compute", 0)
        time = f", {_expected([job.seconds for job in own])}" if pending else ""
        say(f"{paper}/{experiment}: {cached} cached, {pending} to compute{time}")
        for cause, count in states.items():
            say(f"  {count} cannot run. {cause}")
        for job in own if jobs else ():
            say(f"  {job.state if job.state not in states else 'cannot run':<10}  {job.label}")
    pending = sum(job.state == "to compute" for job in planned)
    total = _expected([job.seconds for job in planned])
    say(f"In all: {pending} of {len(planned)} jobs to compute{f', {total}' if pending else ''}.")
    return 0


def _expected(seconds: list[float | None]) -> str:
    known = sum(filter(None, seconds))
    if None not in seconds:
        return f"about {duration(known)}"
    return f"over {duration(known)}" if known else "time unknown until one has run"


def cache(
    cache: str | None = None, older_than: float | None = None, max_size: float | None = None
) -> int:
    from harness.running.store import Store

    if any(limit is not None and not limit >= 0 for limit in (older_than, max_size)):
        raise InputError("--older-than and --max-size take a number that is 0 or more.")
    store = Store(api.cache_folder(cache))
    before = after = store.usage()
    if older_than is not None or max_size is not None:
        store.prune(days=older_than, size=None if max_size is None else max_size * 1e9)
        after = store.usage()
        freed = (before.size - after.size) / 1e6
        say(f"Removed {before.entries - after.entries:,} entries, {freed:,.1f} MB.")
    say(f"{store.folder}: {after.entries:,} entries, {after.size / 1e6:,.1f} MB.")
    return 0


def calibrate(json: Path | None = None, **options: Any) -> int:
    from harness.calibration.table import calibrate as simulate

    table = simulate(**options, progress=True)
    print(table.markdown())
    if json:
        write_files({json: table.as_json().encode()})
    return int(not table.holds)
