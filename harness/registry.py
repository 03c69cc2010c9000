"""Finding the experiment that a claim file `uses`: a built-in one, or an installed package's."""

import importlib
import importlib.metadata
import pkgutil
from functools import cache

from harness import experiments
from harness.experiment import Experiment

ENTRY_POINTS = "harness.experiments"


@cache
def built_in() -> list[str]:
    modules = pkgutil.iter_modules(experiments.__path__)
    return sorted(m.name.replace("_", "-") for m in modules if not m.name.startswith("_"))


def names() -> list[str]:
    return [*built_in(), *sorted(importlib.metadata.entry_points(group=ENTRY_POINTS).names)]


def find(name: str) -> type[Experiment] | None:
    if name in built_in():
        return importlib.import_module(f"harness.experiments.{name.replace('-', '_')}").EXPERIMENT
    installed = importlib.metadata.entry_points(group=ENTRY_POINTS, name=name)
    return next((entry.load() for entry in installed), None)
