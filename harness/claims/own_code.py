"""The jobs of a `python:` or `command:` experiment. Its files are read here, and never run."""

import ast
import json
import math
import os
import re
import shlex
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from harness.claims.document import typed
from harness.claims.filters import level_text
from harness.claims.named_files import files_among, with_imports
from harness.claims.schema import ExperimentEntry
from harness.errors import ClaimError, KeyPath, unknown
from harness.experiment import Parameters
from harness.jobs import Data, Job, Level
from harness.measure.own.jobs import OUT, OwnJob

DEFAULT_TIMEOUT_SECONDS = 3600
MAX_JOBS = 100_000
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\w+)\}")


class OwnCode(Parameters):
    """The `with` of a user's code: its seeds, its conditions, and any other parameters."""

    seeds: int = Field(10, ge=1)
    first_seed: int = Field(0, ge=0)
    conditions: dict[str, list[Any]] = Field(default_factory=dict)
    parameters: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="wrap")
    @classmethod
    def _gather_parameters(cls, given: Any, validate: Any) -> Any:
        ours = {key: given[key] for key in ("seeds", "first_seed") if key in given}
        theirs = typed({key: value for key, value in given.items() if key not in ours})
        return validate({**ours, "conditions": theirs.pop("conditions", {}), "parameters": theirs})

    @model_validator(mode="after")
    def _sound(self) -> Self:
        for name in ("seed", "out", *self.parameters):
            if name in self.conditions or (name in ("seed", "out") and name in self.parameters):
                raise ValueError(f"The name '{name}' is taken. Use `seeds`, or choose another name")
        for name, levels in self.conditions.items():
            if not levels or not all(isinstance(level, str | int | float) for level in levels):
                raise ValueError(f"The condition '{name}' takes a list of texts or numbers")
            if len(set(map(level_text, levels))) < len(levels):
                raise ValueError(f"The condition '{name}' lists a level twice")
        if self.seeds * math.prod(map(len, self.conditions.values())) > MAX_JOBS:
            raise ValueError(f"Seeds times conditions may come to {MAX_JOBS:,} at most")
        return self


def what_runs(entry: ExperimentEntry) -> str | None:
    return entry.uses or entry.python or (shlex.join(entry.command) if entry.command else None)


def own_jobs(entry: ExperimentEntry, settings: OwnCode, folder: Path, at: KeyPath) -> list[Job]:
    folder = folder.resolve()
    declared = [_existing(folder, name, (*at, "inputs", name)) for name in entry.inputs]
    if entry.python:
        declared.append(_function_file(entry.python, folder, (*at, "python")))
    elif not any(OUT in word for word in entry.command or ()):
        message = f'The command must write its rows to a file. Put "{OUT}" where its path goes.'
        raise ClaimError(message, (*at, "command"))
    files: dict[tuple[Path, ...], tuple[tuple[str, Data], ...]] = {}
    jobs: list[Job] = []
    for place, levels in product(range(settings.seeds), product(*settings.conditions.values())):
        labels: dict[str, Level] = dict(zip(settings.conditions, levels, strict=True))
        labels["seed"] = settings.first_seed + place
        arguments = {**settings.parameters, **labels}
        command = tuple(_filled(word, arguments, (*at, "command")) for word in entry.command or ())
        named = (*declared, *files_among([*command, *arguments.values()], folder))
        if named not in files:
            files[named] = tuple(
                (os.path.relpath(path, folder), Data(str(path)))
                for path in with_imports(named, folder)
            )
        jobs.append(
            OwnJob(
                python=entry.python,
                command=command,
                arguments=json.dumps(arguments, sort_keys=True),
                labelled=tuple(labels),
                files=files[named],
                folder=str(folder),
                timeout=entry.timeout or DEFAULT_TIMEOUT_SECONDS,
                labels=labels,
                units=range(place, place + 1),
            )
        )
    return jobs


def _existing(folder: Path, name: str, at: KeyPath) -> Path:
    path = folder / name
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
        raise ClaimError(
            unknown("file", name, sorted(p.name for p in path.parent.glob("[!.]*"))), at
        )
    return path


def _function_file(target: str, folder: Path, at: KeyPath) -> Path:
    name, _, function = target.rpartition(":")
    if not name.endswith(".py") or not function.isidentifier():
        raise ClaimError("Name a file and a function in it, like probe.py:run.", at)
    path = _existing(folder, name, at)
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError, OSError) as error:
        raise ClaimError(f"{name} cannot be read as Python: {error}.", at) from None
    defined = [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]
    # It may also be assigned or imported, so only a name that appears nowhere is surely wrong.
    if not re.search(rf"'({function}|\*)'", ast.dump(tree)):
        raise ClaimError(unknown("function", function, defined), at)
    return path


def _filled(word: str, arguments: Mapping[str, Any], at: KeyPath) -> str:
    def value(found: re.Match[str]) -> str:
        if found[1] is None or found[0] == OUT:
            return found[0] if found[1] else found[0][0]
        if found[1] not in arguments:
            raise ClaimError(unknown("placeholder", found[1], [*arguments, "out"]), at)
        argument = arguments[found[1]]
        return argument if isinstance(argument, str) else json.dumps(argument)

    return _PLACEHOLDER.sub(value, word)
