"""A first claim file from a review. It has claims and falsifiers, and no check yet."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, Field

from harness.claims.parsing import parse
from harness.claims.printed import NUMBER, find_tests
from harness.errors import ClaimError, InputError

_NO_CHECK = "No check has been written yet."
_MOST_PRINTED = 1000
_SPREAD = re.compile(rf"(?<![\w.])(?<!\d,)({NUMBER})\s*%?\s*(?:±|\+/-|\\pm)\s*({NUMBER})")
_ARXIV = re.compile(r"arxiv(?:\.org/(?:abs|pdf)/|[: ]\s*)(\d{4}\.\d{4,5})", re.IGNORECASE)
_HEADER = """\
# A draft. Each claim is skipped until `checks` take the place of its `untested`.
# Name the quantities under `audit`: two entries with one name are compared.
"""


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Comment(_Part):
    comment: str
    section: str | None = None


class _Report(_Part):
    summary: str | None = None
    major_comments: list[_Comment] | None = None
    minor_comments: list[_Comment] | None = None
    confidential_remarks: str | None = None


class _Extraction(_Part):
    headline: str | None = None
    core_discovery: str | None = None
    falsifier: str | None = None
    forward_implications: list[str] | None = None


class _Critique(_Part):
    headline: str | None = None
    concrete_test: str | None = None


class _Review(_Part):
    title: str | None = None
    arxiv_id: str | None = None
    one_line_summary: str | None = None
    extraction: _Extraction | None = Field(None, alias="pith_extraction")
    critique: _Critique | None = Field(None, alias="skeptic_critique")
    report: _Report | None = Field(None, alias="referee_report")


@dataclass(frozen=True)
class Draft:
    claim_file: str
    remarks: str | None = None  # for the editor: a claim file is published, so they stay out of it


def draft_claim_file(text: str, path: Path) -> Draft:
    if not text.strip():
        raise InputError("This file is empty.", path)
    if not re.match(r'\s*\{\s*["}]', text):
        return Draft(_written(_from_prose(text)))
    try:
        review = parse(_Review, json.loads(text, parse_float=str))
    except json.JSONDecodeError as error:
        raise InputError(f"Bad JSON: {error.msg}.", path, error.lineno) from None
    except (ClaimError, RecursionError) as error:
        raise InputError(f"This is not a review: {error}", path) from None
    if not (review.extraction or review.critique or review.report):
        parts = "pith_extraction, skeptic_critique or referee_report"
        raise InputError(f"This JSON has no {parts}. Save the review as plain text.", path)
    remarks = review.report.confidential_remarks if review.report else None
    return Draft(_written(_from_review(review)), remarks)


def _claim(
    name: str, statement: str | None, falsifier: str | None = None, **more: Any
) -> dict[str, Any]:
    statement = statement or "What the paper claims."
    return {
        "id": name,
        "statement": statement,
        **more,
        "falsifier": falsifier,
        "untested": _NO_CHECK,
    }


def _from_review(review: _Review) -> dict[str, Any]:
    found, critique = review.extraction or _Extraction(), review.critique or _Critique()
    report = review.report or _Report()
    main = found.headline or review.one_line_summary
    claims = [_claim("main-claim", main, found.falsifier, central=True)]
    comments: list[dict[str, Any]] = []
    if critique.concrete_test:
        claims.append(
            _claim(
                "core-finding", found.core_discovery or main, critique.concrete_test, central=True
            )
        )
    if critique.headline:
        answered = {"core-finding": "fail"} if critique.concrete_test else None
        comments.append({"id": "critique", "text": critique.headline, "answered_by": answered})
    claims += [
        _claim(f"implication-{n}", text)
        for n, text in enumerate(found.forward_implications or (), 1)
    ]
    for severity, listed in {
        "major": report.major_comments,
        "minor": report.minor_comments,
    }.items():
        comments += [
            {
                "id": f"{severity}-{n}",
                "severity": severity,
                "section": each.section,
                "text": each.comment,
            }
            for n, each in enumerate(listed or (), 1)
        ]
    title = review.title or (f"arXiv {review.arxiv_id}" if review.arxiv_id else "The paper's title")
    return {
        "paper": {"title": title, "arxiv": review.arxiv_id},
        "claims": claims,
        "audit": _printed("\n".join(comment["text"] for comment in comments), by_line=False),
        "review": {"summary": report.summary, "comments": comments},
    }


def _from_prose(text: str) -> dict[str, Any]:
    first = next(line for line in text.splitlines() if line.strip())
    arxiv = _ARXIV.search(text)
    return {
        "paper": {
            "title": first.strip("#* \t")[:200] or "The paper's title",
            "arxiv": arxiv and arxiv[1],
        },
        "claims": [_claim("main-claim", None, "The result that would refute it.", central=True)],
        "audit": _printed(text, by_line=True),
    }


def _printed(text: str, *, by_line: bool) -> list[dict[str, Any]]:
    def entries() -> Iterator[dict[str, Any]]:
        line = 1
        for paragraph in text.split("\n\n"):
            plain = re.sub(r"[_$`{}]|\*(?!\s*10)", "", paragraph)
            source = f"paragraph at line {line}" if by_line else None
            yield from ({"source": source, "test": test.text} for test in find_tests(plain))
            for value, sd in _SPREAD.findall(plain):
                yield {"source": source, "quantity": "", "value": value, "sd": sd}
            line += paragraph.count("\n") + 2

    found = []
    for number, entry in zip(range(1, _MOST_PRINTED + 1), entries(), strict=False):
        named = {"quantity": f"quantity {number}"} if "value" in entry else {}
        found.append({"id": f"printed-{number}", **entry, **named})
    return found


def _without_gaps(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_gaps(item) for key, item in value.items() if item not in (None, [])}
    return [_without_gaps(item) for item in value] if isinstance(value, list) else value


def _written(content: dict[str, Any]) -> str:
    whole = {"format": 1, "paper": content.pop("paper"), "experiments": {}, **content}
    return _HEADER + yaml.safe_dump(
        _without_gaps(whole), sort_keys=False, allow_unicode=True, width=96
    )
