"""Verdicts as JUnit XML: a suite per paper and a test per claim."""

import re
from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from harness.results import Results

_TAGS = {"fail": "failure", "inconclusive": "failure", "error": "error", "skipped": "skipped"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def junit_xml(papers: Sequence[Results]) -> bytes:
    root = ElementTree.Element("testsuites")
    for paper in papers:
        tags = Counter(_TAGS.get(claim.verdict) for claim in paper.claims)
        suite = ElementTree.SubElement(
            root,
            "testsuite",
            name=paper.name,
            tests=str(len(paper.claims)),
            failures=str(tags["failure"]),
            errors=str(tags["error"]),
            skipped=str(tags["skipped"]),
        )
        for claim in paper.claims:
            case = ElementTree.SubElement(suite, "testcase", classname=paper.name, name=claim.id)
            if tag := _TAGS.get(claim.verdict):
                detail = ElementTree.SubElement(case, tag, type=claim.verdict, message=claim.reason)
                detail.text = "\n".join(
                    [claim.statement, *(f"{c.id}: {c.verdict}. {c.reason}" for c in claim.checks)]
                )
    ElementTree.indent(root)
    return _NOT_IN_XML.sub("\ufffd", ElementTree.tostring(root, "unicode")).encode()
