"""Made-up results for the tests of the reports."""

from datetime import date, timedelta

from harness.results import (
    AuditFinding,
    CheckResult,
    ClaimResult,
    CommentRecord,
    Deviation,
    ExperimentRecord,
    Figure,
    LockStatus,
    PaperRecord,
    Part,
    PastRun,
    Points,
    Provenance,
    Region,
    Results,
    ReviewRecord,
    Series,
    SourceRecord,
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


def finding(**changes):
    fields = {"kind": "p-value", "status": "inconsistent", "entries": ["t"], "text": "p is wrong."}
    return AuditFinding(**fields | changes)


def review(**changes):
    """With one comment."""
    fields = {"id": "doubt", "text": "I doubt it.", "severity": "major"}
    return ReviewRecord(comments=[CommentRecord(**fields | changes)])


def past_run(day, estimate=2.0, scale="standard", labels=("collapse/gap",)):
    interval = (estimate - 0.5, estimate + 0.5)
    checks = [
        Part(label=label, verdict="pass", estimate=estimate, interval=interval, units=20)
        for label in labels
    ]
    return PastRun(
        created=f"{date(2026, 1, 1) + timedelta(day)}T03:04:05Z", scale=scale, checks=checks
    )


def filled_with(text):
    """Results in which every field of free text holds `text`."""
    words = dict.fromkeys(["id", "reason", "description", "why", "method"], text)
    groups = [
        Points(label=text, values=[1, 2], total=9, on_estimate_axis=True),
        Points(label=text, values=[1, 2], x=[1, 2], x_label=text, total=2, on_estimate_axis=False),
    ]
    parts = [Part(label=text, verdict="pass", estimate=2, interval=(1.5, 2.5), units=3)]
    experiment = ExperimentRecord(
        **dict.fromkeys(["name", "uses", "error", "log"], text),
        parameters={text: text},
        tallies={text: 1},
        sources=[SourceRecord(kind="table", name=text, revision=text)],
    )
    prose = dict.fromkeys(["id", "reason", "statement", "falsifier", "source", "note"], text)
    comment = dict.fromkeys(["id", "text", "section", "correction", "untested"], text)
    return results(
        claim(
            **prose,
            verdict="fail",
            checks=[
                check(**words, verdict="fail", points=groups, parts=parts, needed=1, variants=parts)
            ],
            deviations=[Deviation(kind="assumed", text=text)],
            figures=[figure(title=text, series=[])],
            lock=LockStatus(state="changed", meaning="a", differences=[text], amendments=[text]),
        ),
        claim(**prose, verdict="skipped", checks=[]),
        paper=PaperRecord(title=text, authors=[text], arxiv=text, url=text),
        audit=[finding(text=text, entries=[text])],
        review=review(**comment).model_copy(update={"summary": text}),
        experiments=[experiment],
        scale=text,
        provenance=results().provenance.model_copy(update={"command": text, "hardware": text}),
    )
