"""Claims as pytest tests. A claim file runs once, for those of its claims that are selected."""

from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path

import pytest

from harness import api
from harness.claims.finding import claim_paths
from harness.claims.study import read_claim_file
from harness.errors import InputError
from harness.outputs.junit import outcome_of, unclaimed_error


class ClaimCollection:
    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            try:
                paths = claim_paths(collector.config.getoption("claims"))
            except InputError as error:
                raise pytest.UsageError(str(error)) from None
            report.result += [
                _ClaimFile.from_parent(collector, path=path.resolve(), nodeid=path.name)
                for path in paths
            ]
        return report


class _ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            names = [claim.id for claim in read_claim_file(self.path)[1].claims]
        except InputError:
            # Running it raises the error again, as one failed test and not a broken collection.
            names = ["claim-file"]
        self.names = names
        return (_Claim.from_parent(self, name=name) for name in names)

    @cached_property
    def outcome(self) -> api.Run | InputError:
        selected = [item.name for item in self.session.items if item.parent is self]
        option = self.config.getoption
        try:
            return api.run(
                self.path,
                scale=option("claims_scale"),
                only=selected if len(selected) < len(self.names) else (),
                out=option("claims_out"),
                baseline=option("claims_baseline"),
                allow_code=option("claims_allow_code"),
            )
        except InputError as error:
            return error


class _Claim(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, _ClaimFile)
        if isinstance(run := self.parent.outcome, InputError):
            pytest.fail(str(run).replace("--allow-code", "--claims-allow-code"), pytrace=False)
        (paper,) = run.papers
        claim = next(claim for claim in paper.claims if claim.id == self.name)
        drift = None
        if run.differences is not None:
            # What has disappeared has no test of its own, so it fails them all.
            others = set(self.parent.names) - {self.name}
            drift = [
                d for d in run.differences if d.drift and d.subject.partition("/")[0] not in others
            ]
        kind, message = outcome_of(claim, drift)
        if kind == "skipped":
            pytest.skip(message)
        if kind != "pass":
            pytest.fail(message, pytrace=False)
        if error := unclaimed_error(paper):
            pytest.fail(error, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
