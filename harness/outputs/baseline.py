"""What has changed since a saved run."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from harness.errors import InputError
from harness.results import RESULTS_FILE, Results


def load_baseline(path: Path) -> list[Results]:
    """From a results.json, a paper's folder, or a folder of those."""
    candidates = [path, path / RESULTS_FILE]
    files = [each for each in candidates if each.is_file()] or sorted(
        path.glob(f"*/{RESULTS_FILE}")
    )
    if not files:
        raise InputError(f"No {RESULTS_FILE} is here or one folder down.", path)
    papers = []
    for file in files:
        try:
            papers.append(Results.model_validate_json(file.read_bytes()))
        except ValidationError as error:
            raise InputError(f"These are not results: {error.errors()[0]['msg']}.", file) from None
    return papers


def changes_since(
    before: Sequence[Results], now: Sequence[Results], only: Sequence[str]
) -> list[str]:
    verdicts = {(paper.name, claim.id): claim.verdict for paper in now for claim in paper.claims}
    return [
        f"{paper.name}/{claim.id}: {claim.verdict} is now {verdict}"
        for paper in before
        for claim in paper.claims
        if (not only or claim.id in only)
        and (verdict := verdicts.get((paper.name, claim.id), "gone")) != claim.verdict
    ]
