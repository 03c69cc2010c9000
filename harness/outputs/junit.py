"""Verdicts as JUnit XML: a suite per paper and a test per claim."""

import re
from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from harness.results import ClaimResult, Difference, Results

_TAGS = {"pass": None, "error": "error", "skipped": "skipped"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def outcome_of(claim: ClaimResult, drift: Sequence[Difference] | None) -> tuple[str, str]:
    """A claim as a test: its outcome and message. Against a baseline, only drift fails it."""
    checks = [
        f"{check.id}: {check.verdict}, {check.estimate} in {list(check.interval)}. {check.reason}"
        for check in (*claim.preconditions, *claim.checks)
    ]
    message = "\n".join([f"{claim.verdict}: {claim.reason}", *checks])
    if drift and claim.verdict != "error":
        return "drift", _drift_text(drift)
    expected = drift is not None and claim.verdict in ("fail", "inconclusive")
    return "pass" if expected else claim.verdict, message


def unclaimed_error(paper: Results) -> str:
    """Why experiments failed, where only estimates, variants or plots needed them."""
    errors = [claim for claim in paper.claims if claim.verdict == "error"]
    claimed = {name for claim in errors for name in claim.experiments}
    failed = [each for each in paper.experiments if each.error and each.name not in claimed]
    return "\n".join(f"The experiment '{each.name}' could not run. {each.error}" for each in failed)


def _drift_text(drift: Sequence[Difference]) -> str:
    return "\n".join(f"{each.subject or each.paper}: {each.text}" for each in drift)


def junit_xml(papers: Sequence[Results], differences: Sequence[Difference] | None = None) -> bytes:
    drift: dict[tuple[str, str], list[Difference]] = {}
    for each in (each for each in differences or () if each.drift):
        drift.setdefault((each.paper, each.subject.partition("/")[0]), []).append(each)
    cases: dict[str, list[ElementTree.Element]] = {paper.name: [] for paper in papers}
    for paper in papers:
        for claim in paper.claims:
            own = None if differences is None else drift.pop((paper.name, claim.id), [])
            cases[paper.name].append(_case(paper.name, claim.id, *outcome_of(claim, own)))
        if error := unclaimed_error(paper):
            cases[paper.name].append(_case(paper.name, "experiments", "error", error))
    for (name, claim_id), gone in drift.items():
        cases.setdefault(name, []).append(_case(name, claim_id or name, "drift", _drift_text(gone)))
    root = ElementTree.Element("testsuites")
    for name, suite in cases.items():
        tags = Counter(child.tag for case in suite for child in case)
        counts = {
            "tests": len(suite),
            "failures": tags["failure"],
            "errors": tags["error"],
            "skipped": tags["skipped"],
        }
        attributes = {"name": name, **{key: str(count) for key, count in counts.items()}}
        ElementTree.SubElement(root, "testsuite", attributes).extend(suite)
    ElementTree.indent(root)
    return _NOT_IN_XML.sub("\ufffd", ElementTree.tostring(root, "unicode")).encode()


def _case(paper: str, name: str, kind: str, message: str) -> ElementTree.Element:
    case = ElementTree.Element("testcase", classname=paper, name=name)
    if tag := _TAGS.get(kind, "failure"):
        first = message.partition("\n")[0]
        ElementTree.SubElement(case, tag, type=kind, message=first).text = message
    return case
