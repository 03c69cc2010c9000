"""One run of a user's function or command."""

from dataclasses import dataclass, field

from harness.jobs import Data, Job

OUT = "{out}"


@dataclass(frozen=True, kw_only=True)
class OwnJob(Job):
    function = "harness.measure.own.process:run"
    # A trailing ? marks a library that need not be installed.
    libraries = (
        "numpy",
        "scipy",
        "pandas?",
        "scikit-learn?",
        "torch?",
        "transformers?",
        "datasets?",
        "jax?",
        "tensorflow?",
    )

    python: str | None
    command: tuple[str, ...]
    arguments: str  # JSON
    labelled: tuple[str, ...]  # the arguments that become columns
    files: tuple[tuple[str, Data], ...]  # its code and inputs, by their path from `folder`
    folder: str = field(compare=False)
    timeout: float = field(compare=False)
