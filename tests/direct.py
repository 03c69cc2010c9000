"""Runs jobs with no store and no claim file, to test what experiments measure."""

import pkgutil
from pathlib import Path

import pandas as pd

from harness.access.sources import Locator


class DirectContext:
    def __init__(self, data_dir=None):
        self.locator = Locator(Path(), data_dir)
        self.outputs = {}

    def source(self, wanted):
        return self.locator.locate(wanted)

    def output(self, job):
        if job not in self.outputs:
            (self.outputs[job],) = self.run([job])
        return self.outputs[job]

    def progress(self, done):
        assert 0 <= done <= 1

    def run(self, jobs):
        return list(pkgutil.resolve_name(jobs[0].function)(jobs, self))


def table_of(experiment, *, fused=True, data_dir=None):
    """All rows of an experiment, which must have exactly the columns that it declares."""
    context = DirectContext(data_dir)
    groups = {}
    for place, job in enumerate(experiment.jobs()):
        groups.setdefault((type(job), job.group()) if fused else place, []).append(job)
    frames = [
        pd.DataFrame(dict(output.rows)).assign(**job.labels)
        for jobs in groups.values()
        for job, output in zip(jobs, context.run(jobs), strict=True)
    ]
    table = pd.concat(frames, ignore_index=True)
    assert set(table.columns) == set(experiment.columns())
    return table
