"""Commands for writing a claim file. None of them runs an experiment."""

import json
from collections.abc import Mapping
from importlib import resources
from pathlib import Path

from harness import api, registry
from harness.atomic import write_files
from harness.claims.finding import read_claim_files
from harness.commands.printing import print_findings, say
from harness.errors import InputError, read_text, unknown


def validate(paths: list[str]) -> int:
    for path in api.validate(paths):
        say(f"{path}: valid")
    return 0


def lock(paths: list[str]) -> int:
    for path, news in api.lock(paths).items():
        say("\n  ".join([f"{path}:", *(news or ["nothing new"])]))
    return 0


def audit(paths: list[str]) -> int:
    from harness.audit.findings import audit_findings

    inconsistent = False
    for document, file in read_claim_files(paths):
        findings = audit_findings(file.audit)
        say(f"{document.path}:{'' if findings else ' nothing to audit'}")
        print_findings(findings)
        inconsistent |= any(finding.status == "inconsistent" for finding in findings)
    return int(inconsistent)


def _create(files: Mapping[Path, str]) -> None:
    for path in files:
        if path.exists():
            raise InputError(
                "This exists already, and is left as it is. Choose another place.", path
            )
    write_files({path: text.encode() for path, text in files.items()})
    for path in files:
        say(f"Wrote {path}")


def init(folder: Path) -> int:
    from harness.starting.catalogue import json_schema

    template = resources.files("harness.starting") / "template"
    files = {
        folder / name: (template / name).read_text("utf-8") for name in ("claims.yaml", "probe.py")
    }
    _create({**files, folder / "claims.schema.json": json.dumps(json_schema(), indent=1)})
    say(f"Next: harness run {folder / 'claims.yaml'} --allow-code")
    return 0


def draft(review: Path, out: Path | None = None) -> int:
    from harness.starting.drafts import draft_claim_file

    drafted = draft_claim_file(read_text(review), review)
    out = out or Path(f"{review.stem}.yaml")
    remarks = {out.with_suffix(".remarks.txt"): drafted.remarks} if drafted.remarks else {}
    _create({out: drafted.claim_file, **remarks})
    return 0


def list_experiments(names: list[str]) -> int:
    from harness.starting.catalogue import describe

    known = registry.names()
    for name in names:
        if name not in known:
            raise InputError(unknown("experiment", name, known))
    say("\n".join(map(describe, names or known)))
    return 0


def schema() -> int:
    from harness.starting.catalogue import json_schema

    print(json.dumps(json_schema(), indent=1))
    return 0
