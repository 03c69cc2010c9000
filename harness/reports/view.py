"""What a report says, worded and rounded once for every format."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from harness.readable import counted, finite
from harness.reports.audit_view import AuditRow, audit_rows, audit_sentence
from harness.reports.check_view import CheckView, Role, check_view
from harness.reports.figures import panel_names
from harness.reports.provenance import Facts, ProvenanceView, facts, jobs_text, provenance_view
from harness.reports.text import WEB_ADDRESS, Reason, printable, slug
from harness.reports.wording import (
    FIDELITIES,
    FINDINGS,
    NO_FINDING,
    Badge,
    alteration,
    badge,
    reading,
    tally,
)
from harness.results import (
    CheckResult,
    ClaimResult,
    Deviation,
    Figure,
    LockStatus,
    PaperRecord,
    Results,
    Stopping,
)

POINTS_PER_REPORT = 40_000  # about 300 kB
FEWEST_POINTS = 20
ARXIV_ID = re.compile(r"(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(v\d+)?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class FigureView:
    record: Figure
    panels: dict[str, str | None]  # by path
    note: str


@dataclass(frozen=True)
class ClaimRow:
    record: ClaimResult
    anchor: str
    badge: Badge
    reading: str
    reason: str
    fidelity: str
    altered: str | None


@dataclass(frozen=True)
class ClaimView(ClaimRow):
    facts: Facts
    checks: list[CheckView]
    figures: list[FigureView]
    deviations: dict[str, Deviation]  # by their label in the report's one list


@dataclass(frozen=True)
class Overview:
    """A paper's verdicts without their evidence."""

    paper: PaperRecord
    run: str
    summary: list[str]
    jobs: str | None
    rows: list[ClaimRow]


@dataclass(frozen=True)
class ReportView(Overview):
    references: list[tuple[str, str | None]]  # text, and its address if it may be linked
    findings: list[ClaimView]
    untested: list[ClaimView]
    audit: list[AuditRow]
    deviations: dict[str, Deviation]
    provenance: ProvenanceView

    @property
    def claims(self) -> list[ClaimView]:
        return self.findings + self.untested


def overview(results: Results) -> Overview:
    summary = _summary(results.claims) if results.claims or not results.audit else []
    return Overview(
        paper=results.paper,
        run=f"{results.scale} scale, {results.provenance.created[:10]}",
        summary=[*summary, audit_sentence(results.audit)] if results.audit else summary,
        jobs=jobs_text(results.experiments),
        rows=[_row(claim, number) for number, claim in enumerate(results.claims, 1)],
    )


def report_view(results: Results) -> ReportView:
    deviations = dict.fromkeys(item for claim in results.claims for item in claim.deviations)
    labels = {item: f"D{number}" for number, item in enumerate(deviations, 1)}
    groups = sum(
        len(check.points)
        for claim in results.claims
        for checks in _checks_by_role(claim).values()
        for check in checks
    )
    most_points = max(FEWEST_POINTS, POINTS_PER_REPORT // max(groups, 1))
    brief = overview(results)
    claims = [_claim(row, labels, most_points) for row in brief.rows]
    return ReportView(
        **vars(brief),
        references=_references(results.paper),
        findings=[claim for claim in claims if claim.record.verdict in FINDINGS],
        untested=[claim for claim in claims if claim.record.verdict not in FINDINGS],
        audit=audit_rows(results.audit),
        deviations={label: item for item, label in labels.items()},
        provenance=provenance_view(results),
    )


def _references(paper: PaperRecord) -> list[tuple[str, str | None]]:
    references: list[tuple[str, str | None]] = []
    if paper.arxiv:
        address = f"https://arxiv.org/abs/{paper.arxiv}"
        references.append((f"arXiv {paper.arxiv}", ARXIV_ID.fullmatch(paper.arxiv) and address))
    if paper.url:
        address = quote(printable(paper.url), safe=":/?#@!&+,;=%")
        references.append((paper.url, WEB_ADDRESS.fullmatch(paper.url) and address))
    return references


def _summary(claims: list[ClaimResult]) -> list[str]:
    tested = [claim for claim in claims if claim.verdict in FINDINGS]
    untested = [claim for claim in claims if claim.verdict not in FINDINGS]
    central = [claim for claim in claims if claim.central]
    groups = {
        f"{counted(len(tested), 'claim')} tested": tested,
        "Central claims": central,
        "No finding": untested,
    }
    sentences = [] if tested else ["No claim was tested."]
    sentences += [
        f"{name}: {tally(claim.verdict for claim in group)}."
        for name, group in groups.items()
        if group
    ]
    if stand_ins := sum(claim.fidelity == "stand-in" for claim in tested):
        sentences.append(
            f"For {counted(stand_ins, 'claim')}, a stand-in replaces the paper's model or data,"
            " and the verdict is about that stand-in."
        )
    if altered := sum(alteration(claim) is not None for claim in tested):
        sentences.append(f"{counted(altered, 'claim')} changed after being locked.")
    return sentences


def _checks_by_role(claim: ClaimResult) -> dict[Role, list[CheckResult]]:
    return {"Precondition": claim.preconditions, "Check": claim.checks, "Estimate": claim.estimates}


def _row(claim: ClaimResult, number: int) -> ClaimRow:
    reason = claim.reason if claim.verdict in FINDINGS else f"{NO_FINDING} {claim.reason}"
    return ClaimRow(
        record=claim,
        # Numbers keep names apart even where two ids differ only in case or punctuation.
        anchor=f"claim-{number}-{slug(claim.id)}",
        badge=badge(claim.verdict),
        reading=reading(claim),
        # The reason for skipping a claim is often its author's.
        reason=reason if claim.verdict == "skipped" else Reason(reason),
        fidelity=FIDELITIES[claim.fidelity],
        altered=alteration(claim),
    )


def _claim(row: ClaimRow, labels: dict[Deviation, str], most_points: int) -> ClaimView:
    claim, anchor = row.record, row.anchor
    return ClaimView(
        **vars(row),
        facts=facts(
            {
                "Falsifier": claim.falsifier,
                "Stopping": _stopping(claim.stopping) if claim.stopping else None,
                "Note": claim.note,
                "Source": claim.source,
            }
        )
        + (_lock(claim.lock) if claim.lock else []),
        checks=[
            check_view(check, role, claim, f"figures/{anchor}-{role.lower()}-{index}", most_points)
            for role, checks in _checks_by_role(claim).items()
            for index, check in enumerate(checks, 1)
        ],
        figures=figure_views(row),
        deviations={labels[item]: item for item in claim.deviations},
    )


def _stopping(stopping: Stopping) -> str:
    looks = "; ".join(f"{units:,}" for units in stopping.looks)
    used = f"{stopping.stopped_at:,} of {stopping.looks[-1]:,} planned units"
    # Rounded down, so that a saving is never overstated.
    saved = 100 * (stopping.looks[-1] - stopping.stopped_at) // stopping.looks[-1]
    saving = f" Stopping early saved {saved}% of them." if saved else ""
    return f"Judged on {used} (looks at {looks}).{saving}"


def _lock(lock: LockStatus) -> Facts:
    states = {
        "locked": f"Locked on {lock.locked_on}, and unchanged since.",
        "changed": f"Changed since it was locked on {lock.locked_on}.",
        "never locked": "Never locked, so nothing shows that its margins preceded its result.",
    }
    return [
        ("Lock", states[lock.state]),
        *(("Change", difference) for difference in lock.differences),
        *(("Amendment", amendment) for amendment in lock.amendments),
    ]


def figure_views(row: ClaimRow) -> list[FigureView]:
    return [
        _figure(figure, f"figures/{row.anchor}-figure-{index}")
        for index, figure in enumerate(row.record.figures, 1)
    ]


def _figure(figure: Figure, stem: str) -> FigureView:
    panels = {f"{stem}-{n}.svg": name for n, name in enumerate(panel_names(figure), 1)}
    bands = [band for series in figure.series for band in series.bands or []]
    notes = []
    if not panels:
        notes.append("There are no rows to draw.")
    if bands:
        marks = "Lines" if figure.kind == "bars" else "Bands"
        notes.append(f"{marks} are 95% t intervals, and decide nothing.")
    if any(len(finite(band)) < 2 for band in bands):
        notes.append("None is drawn where there are too few units.")
    if len(panels) > 1:
        shared = figure.kind == "heatmap"
        notes.append("Panels share one colour scale." if shared else "Each panel has its own axes.")
    return FigureView(figure, panels, " ".join(notes))
