"""The files that a user's code names or imports, which go into its jobs' keys."""

import os
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

from harness.running.code import read_source


def files_among(words: Iterable[Any], folder: Path) -> Iterable[Path]:
    """Files beside the claim file that a word names: as a path, `--key=path` or a module."""
    for word in words:
        if isinstance(word, list | dict):
            yield from files_among(word.values() if isinstance(word, dict) else word, folder)
        elif isinstance(word, str):
            module = word.replace(".", "/")
            for name in (word, word.partition("=")[2], f"{module}.py", f"{module}/__main__.py"):
                if not Path(name).is_absolute() and os.path.isfile(folder / name):  # noqa: PTH113
                    yield folder / name


def with_imports(named: Iterable[Path], folder: Path) -> list[Path]:
    """These files, and the modules near them that the Python ones import."""
    found: set[Path] = set()
    waiting = [(path, Path(os.path.normpath(path)).parent) for path in named]
    while waiting:
        path, root = waiting.pop()
        if (path := Path(os.path.normpath(path))) in found:
            continue
        found.add(path)
        if path.suffix != ".py":
            continue
        inside = path.relative_to(next(filter(path.is_relative_to, (folder, root, path.parent))))
        try:
            imported = read_source(
                path, ".".join(inside.with_suffix("").parts).removesuffix(".__init__")
            )[1]
        except (SyntaxError, ValueError, ImportError):
            continue  # running it will say what is wrong
        for module, base in product(imported, {root, folder}):
            parts = module.split(".")
            for stem in (base.joinpath(*parts[: end + 1]) for end in range(len(parts))):
                candidates = stem / "__init__.py", stem.with_name(f"{stem.name}.py")
                waiting += [(each, root) for each in candidates if each.is_file()]
    return sorted(found)
