"""Re-test published machine-learning claims."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harness.api import Run, compare, lock, plan, run, validate, verify
    from harness.errors import InputError
    from harness.results import Results

__all__ = ["InputError", "Results", "Run", "compare", "lock", "plan", "run", "validate", "verify"]
_HOMES = {"InputError": "errors", "Results": "results"}


def __getattr__(name: str) -> Any:
    # Imported on first use, which keeps `harness --help` instant.
    if name not in __all__:
        raise AttributeError(f"module 'harness' has no attribute '{name}'")
    return getattr(importlib.import_module(f"harness.{_HOMES.get(name, 'api')}"), name)
