"""The `harness` command's arguments and exit codes. Each command is imported only when called."""

import argparse
import gc
import pkgutil
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

import harness
from harness.errors import InputError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="harness", description=harness.__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, function: str, about: str, *, claims: bool = False
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name, help=about, description=about, argument_default=argparse.SUPPRESS
        )
        added.set_defaults(function=f"harness.commands.{function}")
        if claims:
            added.add_argument(
                "paths", nargs="+", metavar="FILE_OR_FOLDER", help="or shipped:[NAME]"
            )
        return added

    run = command("run", "running:run", "judge claims and write reports", claims=True)
    plan = command(
        "plan", "running:plan", "list the jobs, what is cached and the time", claims=True
    )
    for each in (run, plan):
        each.add_argument("--scale", metavar="S", help="quick, standard (default) or paper")
        each.add_argument("--only", action="append", metavar="CLAIM", help="may be repeated")
        each.add_argument("--cache", metavar="DIR", help="the job store")
        each.add_argument("--data-dir", metavar="DIR", help="data sets, laid out by hub id")
    plan.add_argument("--jobs", action="store_true", help="a line for each job")
    run.add_argument("--out", metavar="DIR", help="for the results (default: out)")
    run.add_argument("--baseline", metavar="PATH", help="saved results; exit 1 only on drift")
    run.add_argument("--junit", metavar="FILE", type=Path, help="write JUnit XML")
    run.add_argument("--summary", metavar="FILE", type=Path, help="append a Markdown summary")
    run.add_argument("--fresh", action="store_true", help="recompute, whatever is in the store")
    run.add_argument("--workers", metavar="N", type=int, help="local processes")
    run.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler")
    run.add_argument("--allow-code", action="store_true", help="run the claim files' own code")

    command("validate", "authoring:validate", "check claim files without running them", claims=True)
    command("lock", "authoring:lock", "record what each claim means", claims=True)
    command("audit", "authoring:audit", "check the numbers that a paper printed", claims=True)
    init = command("init", "authoring:init", "write a small working project")
    init.add_argument("folder", nargs="?", default=Path(), type=Path, metavar="DIR")
    draft = command("draft", "authoring:draft", "turn a review into a claim file")
    draft.add_argument("review", type=Path, metavar="FILE", help="JSON, Markdown or plain text")
    draft.add_argument("--out", type=Path, metavar="FILE", help="default: FILE's name with .yaml")
    listing = command(
        "list", "authoring:list_experiments", "show experiments' parameters and columns"
    )
    listing.add_argument("names", nargs="*", default=[], metavar="EXPERIMENT")
    command("schema", "authoring:schema", "print the JSON Schema of claim files")

    report = command("report", "saved:report", "render referee reports from saved results")
    report.add_argument("path", type=Path, metavar="DIR")
    report.add_argument("--out", type=Path, metavar="DIR", help="default: referee")
    report.add_argument("--remarks", type=Path, metavar="FILE", help="for the editor alone")
    report.add_argument("--no-pdf", dest="pdf", action="store_false")
    compare = command("compare", "saved:compare", "show how two saved runs differ")
    compare.add_argument("before", metavar="A")
    compare.add_argument("after", metavar="B")
    verify = command("verify", "saved:verify", "recompute the verdicts of saved results")
    verify.add_argument("path", metavar="DIR")

    cache = command("cache", "running:cache", "show the job store's size, or prune it")
    cache.add_argument("--cache", metavar="DIR", help="the job store")
    cache.add_argument(
        "--older-than", type=float, metavar="DAYS", help="remove jobs unused so long"
    )
    cache.add_argument(
        "--max-size", type=float, metavar="GB", help="remove the least recently used"
    )
    calibrate = command("calibrate", "running:calibrate", "measure how often verdicts are wrong")
    calibrate.add_argument("--samples", type=int, default=1000, metavar="N", help="for each row")
    calibrate.add_argument("--only", action="append", metavar="NAME", help="may be repeated")
    calibrate.add_argument("--workers", type=int, metavar="N", help="local processes")
    calibrate.add_argument("--json", type=Path, metavar="FILE", help="also write the table as JSON")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        # A cancelled CI job or batch job then stops the users' processes, as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # At Python's default, collecting takes a fifth of a short command and frees nothing.
        gc.set_threshold(50_000)
    options = vars(_parser().parse_args(argv))
    try:
        return int(pkgutil.resolve_name(options.pop("function"))(**options))
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        return 141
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
