"""The error that bad input raises, and help with misspelt names."""

import difflib
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

KeyPath = tuple[str | int, ...]  # a place in a claim file, such as ("claims", 0, "id")
_MOST_COMPARED = 5000
_MOST_LISTED = 12


class InputError(Exception):
    """A mistake in what the user supplied. The message names the cause and the fix."""

    def __init__(self, message: str, file: Path | None = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (file, line) if part)
        super().__init__(f"{place}: {message}" if place else message)
        self.file = file
        self.line = line


class ClaimError(Exception):
    """A mistake at a key of a claim file, raised by code that knows no files or lines."""

    def __init__(self, message: str, at: KeyPath) -> None:
        super().__init__(message)
        self.at = at


def listing(names: Iterable[object]) -> str:
    shown = [str(name) for name in islice(names, _MOST_LISTED + 1)]
    return ", ".join([*shown[:-1], "..."] if len(shown) > _MOST_LISTED else shown)


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """Say that a name is unknown, with the nearest valid one."""
    choices = {choice.casefold(): choice for choice in islice(valid, _MOST_COMPARED)}
    nearest = difflib.get_close_matches(name.casefold(), choices, n=1, cutoff=0.5)
    guess = f" Did you mean '{choices[nearest[0]]}'?" if nearest else ""
    return f"Unknown {kind} '{name}'.{guess} Choices: {listing(choices.values()) or 'none'}."
