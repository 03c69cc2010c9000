"""Names that one part of a claim file gives for another."""

from harness.claims.schema import ClaimFile
from harness.errors import ClaimError, unknown


def validate_references(file: ClaimFile) -> None:
    quantities = [entry.quantity for entry in file.audit if entry.quantity]
    for place, entry in enumerate(file.audit):
        for name in entry.compares or ():
            if name not in quantities:
                raise ClaimError(
                    unknown("quantity", name, quantities), ("audit", place, "compares")
                )
    printed = [entry.id for entry in file.audit]
    answers = {claim.id for claim in file.claims} | {
        f"{claim.id}/{check.id}" for claim in file.claims for check in claim.everything
    }
    for place, comment in enumerate(file.review.comments):
        at = ("review", "comments", place)
        for name in comment.answered_by:
            if name not in answers:
                message = unknown("claim or check", name, sorted(answers))
                raise ClaimError(message, (*at, "answered_by", name))
        for name in comment.audit:
            if name not in printed:
                raise ClaimError(unknown("audit entry", name, printed), (*at, "audit", name))
