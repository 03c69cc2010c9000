"""Commands that read saved results, and need no model."""

from pathlib import Path

from harness import api
from harness.atomic import write_files
from harness.commands.printing import print_differences, say
from harness.errors import InputError, read_text
from harness.results import Results, holds_papers, result_files

_MOST_SHOWN = 20


def report(
    path: Path, out: Path = Path("referee"), remarks: Path | None = None, pdf: bool = True
) -> int:
    """Referee reports go to a folder of their own, since results are often published."""
    from harness.outputs.folder import is_ours, write_index
    from harness.outputs.referee_folder import write_referee_folder
    from harness.reports.referee import referee_report
    from harness.reports.render import render

    papers = {file.parent: Results.load(file) for file in result_files(path)}
    if remarks and len(papers) > 1:
        raise InputError("--remarks are about one paper. Name that paper's folder.", path)
    text = read_text(remarks) if remarks else None
    for folder, results in papers.items():
        files = referee_report(results, remarks=text, pdf=pdf, earlier=folder)
        for written in write_referee_folder(out / folder.resolve().name, files):
            say(str(written))
        if is_ours(folder):
            write_files({folder / n: c for n, c in render(results, earlier=folder).items()})
    if holds_papers(path):
        write_index(path)
    return 0


def compare(before: str, after: str) -> int:
    differences = api.compare(before, after)
    print_differences(differences)
    return int(any(difference.drift for difference in differences))


def verify(path: str) -> int:
    folders = api.verify(path)
    for folder, problems in folders.items():
        say(f"{folder}: {'does not match' if problems else 'every verdict follows from its rows'}.")
        for problem in problems[:_MOST_SHOWN]:
            say(f"  {problem}")
        if problems[_MOST_SHOWN:]:
            say(f"  And {len(problems) - _MOST_SHOWN} more.")
    return int(any(folders.values()))
