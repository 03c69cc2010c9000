"""Made-up results for the tests of the reports."""

from harness.results import (
    CheckResult,
    ClaimResult,
    Figure,
    PaperRecord,
    Provenance,
    Region,
    Results,
    Series,
)


def check(**changes):
    fields = {
        "id": "gap",
        "verdict": "pass",
        "reason": "The interval lies above the margin.",
        "estimate": 2.0,
        "interval": (1.5, 2.5),
        "expected": Region(low=1),
        "units": 20,
        "rows": 40,
        "method": "paired t",
    }
    return CheckResult(**fields | changes)


def claim(**changes):
    fields = {
        "id": "collapse",
        "verdict": "pass",
        "reason": "Every check passes.",
        "statement": "ReLU2 collapses.",
        "falsifier": "It recovers.",
        "fidelity": "same",
        "checks": [check()],
    }
    return ClaimResult(**fields | changes)


def figure(kind="curve", **changes):
    fields = {
        "title": "Distance by layer",
        "x_label": "layer",
        "y_label": "distance",
        "series": [Series(x=[0, 1, 2], y=[1, 3, 2])],
    }
    return Figure(kind=kind, **fields | changes)


def results(*claims, **changes):
    fields = {
        "name": "paper",
        "paper": PaperRecord(title="A Paper"),
        "scale": "standard",
        "experiments": [],
        "provenance": Provenance(
            created="2026-01-02T03:04:05Z",
            command="harness run paper.yaml",
            claim_file="paper.yaml",
            claim_file_sha256="ab" * 32,
            versions={"python": "3.11.9", "claim-harness": "0.1.0"},
            hardware="2 cores",
        ),
    }
    return Results(claims=list(claims), **fields | changes)
