"""The `harness` command."""

import argparse
import sys
import traceback
from collections.abc import Sequence

import harness
from harness.errors import InputError


def _run(arguments: argparse.Namespace) -> int:
    options = {k: v for k, v in vars(arguments).items() if k != "command" and v is not None}
    outcome = harness.run(**options, progress=True)
    for paper in outcome.papers:
        print(f"\n{paper.paper.title} ({paper.scale})")
        for claim in paper.claims:
            fidelity = f" [{claim.fidelity}]" if claim.fidelity else ""
            print(f"  {claim.verdict:<12}  {claim.id}{fidelity}")
            if claim.verdict not in ("pass", "skipped"):
                print(f"{'':16}{claim.reason}")
        computed, reused = (
            sum(getattr(e, n) for e in paper.experiments) for n in ("computed", "reused")
        )
        if computed or reused:
            print(f"  Jobs: {computed} computed, {reused} reused.")
        print(f"  Report: {outcome.out / paper.name / 'report.html'}")
    if outcome.changes is not None:
        print("\nChanged since the baseline:" if outcome.changes else "\nSame as the baseline.")
        for change in outcome.changes:
            print(f"  {change}")
    return outcome.exit_code


def _validate(arguments: argparse.Namespace) -> int:
    for path in harness.validate(arguments.paths):
        print(f"{path}: valid")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="harness", description=harness.__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    run = commands.add_parser("run", help="judge claims and write reports")
    run.set_defaults(command=_run)
    run.add_argument("paths", nargs="+", metavar="FILE_OR_FOLDER")
    run.add_argument("--scale", help="quick, standard (default) or paper")
    run.add_argument("--only", action="append", metavar="CLAIM", help="may be repeated")
    run.add_argument("--out", metavar="DIR", help="for the results (default: out)")
    run.add_argument("--cache", metavar="DIR", help="the job store")
    run.add_argument("--data-dir", metavar="DIR", help="data sets, laid out by hub id")
    run.add_argument("--baseline", metavar="PATH", help="saved results to compare with")
    run.add_argument("--junit", metavar="FILE", help="also write JUnit XML")
    validate = commands.add_parser("validate", help="check claim files without running them")
    validate.set_defaults(command=_validate)
    validate.add_argument("paths", nargs="+", metavar="FILE_OR_FOLDER")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        return int(arguments.command(arguments))
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(
            f"error: {error.filename}: {error.strerror}. Finished jobs are kept.", file=sys.stderr
        )
        return 3
    except KeyboardInterrupt:
        print("\nInterrupted. Finished jobs are kept: run again to resume.", file=sys.stderr)
        return 130
    except Exception:
        # Python's own exit status of 1 would read as a verdict.
        traceback.print_exc()
        return 3
