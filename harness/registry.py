"""Finding the experiment that a claim file `uses`."""

import importlib
import pkgutil

from harness import experiments
from harness.experiment import Experiment


def names() -> list[str]:
    modules = pkgutil.iter_modules(experiments.__path__)
    return sorted(m.name.replace("_", "-") for m in modules if not m.name.startswith("_"))


def find(name: str) -> type[Experiment] | None:
    if name not in names():
        return None
    return importlib.import_module(f"harness.experiments.{name.replace('-', '_')}").EXPERIMENT
