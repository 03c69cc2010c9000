"""What a report says, worded and rounded once for every format."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from harness.reports.check_plots import check_plots
from harness.reports.figures import panel_names
from harness.reports.numbers import Rounding, counted, finite, region_text, significant
from harness.reports.provenance import Facts, ProvenanceView, facts, provenance_view
from harness.reports.sketch import Sketch
from harness.reports.text import WEB_ADDRESS, printable, slug
from harness.reports.wording import (
    FIDELITIES,
    FINDINGS,
    PRECONDITIONS,
    Badge,
    badge,
    reading,
    tally,
)
from harness.results import CheckResult, ClaimResult, Deviation, Figure, PaperRecord, Part, Results

Role = Literal["Precondition", "Check", "Estimate"]
ARXIV_ID = re.compile(r"(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(v\d+)?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class CheckView:
    role: Role
    id: str
    badge: Badge | None
    description: str
    numbers: Facts
    facts: Facts
    plots: dict[str, dict[str, Sketch]]  # by kind, then by path
    notes: list[str]
    parts: list[dict[str, str]]


@dataclass(frozen=True)
class FigureView:
    record: Figure
    panels: dict[str, str | None]  # by path
    note: str


@dataclass(frozen=True)
class ClaimView:
    record: ClaimResult
    anchor: str
    badge: Badge
    reading: str
    fidelity: str
    facts: Facts
    checks: list[CheckView]
    figures: list[FigureView]
    deviations: dict[str, Deviation]  # by their label in the report's one list


@dataclass(frozen=True)
class ReportView:
    paper: PaperRecord
    references: list[tuple[str, str | None]]  # text, and its address if it may be linked
    run: str
    summary: list[str]
    findings: list[ClaimView]
    untested: list[ClaimView]
    deviations: dict[str, Deviation]
    provenance: ProvenanceView

    @property
    def claims(self) -> list[ClaimView]:
        return self.findings + self.untested


def report_view(results: Results) -> ReportView:
    deviations = dict.fromkeys(item for claim in results.claims for item in claim.deviations)
    labels = {item: f"D{number}" for number, item in enumerate(deviations, 1)}
    claims = [_claim(claim, number, labels) for number, claim in enumerate(results.claims, 1)]
    return ReportView(
        paper=results.paper,
        references=_references(results.paper),
        run=f"{results.scale} scale, {results.provenance.created[:10]}",
        summary=_summary(results.claims),
        findings=[claim for claim in claims if claim.record.verdict in FINDINGS],
        untested=[claim for claim in claims if claim.record.verdict not in FINDINGS],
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
    return sentences


def _claim(claim: ClaimResult, number: int, labels: dict[Deviation, str]) -> ClaimView:
    # Numbers keep names apart even where two ids differ only in case or punctuation.
    anchor = f"claim-{number}-{slug(claim.id)}"
    roles: dict[Role, list[CheckResult]] = {
        "Precondition": claim.preconditions,
        "Check": claim.checks,
        "Estimate": claim.estimates,
    }
    return ClaimView(
        record=claim,
        anchor=anchor,
        badge=badge(claim.verdict),
        reading=reading(claim),
        fidelity=FIDELITIES[claim.fidelity],
        facts=facts(
            {
                "Falsifier": claim.falsifier,
                "Reason": claim.reason,
                "Note": claim.note,
                "Source": claim.source,
            }
        ),
        checks=[
            _check(check, role, claim, f"figures/{anchor}-{role.lower()}-{index}")
            for role, checks in roles.items()
            for index, check in enumerate(checks, 1)
        ],
        figures=[
            _figure(figure, f"figures/{anchor}-figure-{index}")
            for index, figure in enumerate(claim.figures, 1)
        ],
        deviations={labels[item]: item for item in claim.deviations},
    )


def _check(check: CheckResult, role: Role, claim: ClaimResult, stem: str) -> CheckView:
    drawn = check_plots(check)
    kinds = {"interval": drawn.interval, "points": drawn.points, "forest": drawn.forest}
    return CheckView(
        role=role,
        id=check.id,
        badge=_check_badge(check, role, claim),
        description=check.description,
        numbers=_numbers(check),
        facts=facts(
            {
                "Reason": check.reason,
                "Why this margin": check.why,
                "Parts": _parts_summary(check),
                "Evidence": _evidence(check),
                "Method": check.method,
                "p-value": "".join(
                    f"{significant(p, 2)} (decides nothing)" for p in finite([check.p_value])
                ),
            }
        ),
        plots={
            kind: {f"{stem}-{kind}-{n}.svg": sketch for n, sketch in enumerate(sketches, 1)}
            for kind, sketches in kinds.items()
            if sketches
        },
        notes=drawn.notes,
        parts=[_part(part, check) for part in check.parts],
    )


def _check_badge(check: CheckResult, role: Role, claim: ClaimResult) -> Badge | None:
    if check.verdict is None:
        return None
    if check.verdict in FINDINGS and claim.verdict not in FINDINGS:
        return Badge("no-finding", "not counted")
    return badge(
        check.verdict, PRECONDITIONS.get(check.verdict) if role == "Precondition" else None
    )


def _numbers(check: CheckResult) -> Facts:
    rounding = Rounding.of(check.estimate, check.interval, check.expected)
    measured = bool(finite([check.estimate, *check.interval]))
    uncertain = measured and check.interval != (check.estimate, check.estimate)
    widened = check.widened if uncertain and check.widened != check.interval else None
    return facts(
        {
            "Estimate": rounding.number(check.estimate) if measured else None,
            "95% interval": rounding.interval(check.interval) if uncertain else None,
            "Widened": rounding.interval(widened) if widened else None,
            "Expected": region_text(check.expected) if check.expected else None,
        }
    )


def _evidence(check: CheckResult) -> str | None:
    if not (check.units or check.rows or check.missing):
        return None
    missing = counted(check.missing, "missing value") if check.missing else "none missing"
    return f"{counted(check.units, 'unit')}, {counted(check.rows, 'row')}, {missing}"


def _parts_summary(check: CheckResult) -> str | None:
    if not check.parts or check.needed is None:
        return None
    return (
        f"{check.needed:,} of {len(check.parts):,} must hold. Each on its own 95% interval:"
        f" {tally(part.verdict for part in check.parts)}. The numbers above are those of the part"
        " that decides."
    )


def _part(part: Part, check: CheckResult) -> dict[str, str]:
    rounding = Rounding.of(part.estimate, part.interval, check.expected)
    cells = {
        "Part": part.label,
        "Estimate": rounding.number(part.estimate),
        "95% interval": rounding.interval(part.interval),
        "Units": f"{part.units:,}",
    }
    if check.expected:
        cells["Verdict"] = badge(part.verdict).text if part.verdict else ""
    return cells


def _figure(figure: Figure, stem: str) -> FigureView:
    panels = {f"{stem}-{n}.svg": name for n, name in enumerate(panel_names(figure), 1)}
    bands = [band for series in figure.series for band in series.bands or []]
    notes = []
    if not panels:
        notes.append("There are no rows to draw.")
    if bands:
        notes.append(f"{'Lines' if figure.kind == 'bars' else 'Bands'} are 95% intervals.")
    if any(len(finite(band)) < 2 for band in bands):
        notes.append("None is drawn where an end is unbounded.")
    if len(panels) > 1:
        shared = figure.kind == "heatmap"
        notes.append("Panels share one colour scale." if shared else "Each panel has its own axes.")
    return FigureView(figure, panels, " ".join(notes))
