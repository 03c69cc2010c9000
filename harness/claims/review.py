"""The format of a review's comments, each tied to what answers it."""

from typing import Literal

from pydantic import Field

from harness.claims.checks import Id
from harness.experiment import Parameters


class Comment(Parameters):
    id: Id
    text: str
    severity: Literal["major", "minor"] = "major"
    section: str | None = None
    # "claim" or "claim/check", to the verdict that would bear the comment out.
    answered_by: dict[str, Literal["pass", "fail", "either"]] = Field(default_factory=dict)
    # Ids of printed numbers that the comment says are inconsistent.
    audit: tuple[str, ...] = ()
    # Where the review has a fact wrong, which takes no experiment to show.
    correction: str | None = None
    untested: str | None = None


class Review(Parameters):
    summary: str | None = None
    comments: tuple[Comment, ...] = ()
