"""Calls a user's function in a process of its own, and saves its rows as JSON Lines."""

import importlib.util
import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def _plain(value: Any) -> Any:
    """NumPy and torch values become Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def _rows(returned: Any) -> list[Any]:
    if hasattr(returned, "to_dict") and hasattr(returned, "columns"):
        return list(returned.to_dict("records"))
    if isinstance(returned, Mapping):
        values = {name: _plain(value) for name, value in returned.items()}
        lists = {name: v for name, v in values.items() if isinstance(v, list | tuple | range)}
        if len(set(map(len, lists.values()))) > 1:
            sys.exit("The function returned columns of different lengths.")
        rows = zip(*lists.values(), strict=True) if lists else [()]
        return [{**values, **dict(zip(lists, row, strict=True))} for row in rows]
    if isinstance(returned, str) or not hasattr(returned, "__iter__"):
        sys.exit(
            f"The function returned a {type(returned).__name__}, not a dict or a list of them."
        )
    return list(returned)


def main(target: str, arguments: str, out: str) -> None:
    file, _, function = target.rpartition(":")
    path = Path(file).resolve()
    sys.path[:0] = [str(path.parent), str(Path.cwd())]
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    rows = _rows(getattr(module, function)(**json.loads(arguments)))
    with Path(out).open("w", encoding="utf-8") as lines:
        for row in rows:
            print(json.dumps(row, default=lambda value: value.tolist()), file=lines)


if __name__ == "__main__":
    main(*sys.argv[1:])
