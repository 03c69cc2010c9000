"""The errors that bad input raises, and the messages that several readers share."""

import difflib
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

KeyPath = tuple[str | int, ...]  # a place in a claim file, such as ("claims", 0, "id")
MAX_TEXT_BYTES = 5_000_000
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


def read_text(path: Path) -> str:
    """A file that a person wrote."""
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise InputError(f"This file may hold at most {MAX_TEXT_BYTES:,} bytes.", path)
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("This is not UTF-8 text. Save it as UTF-8.", path) from None
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror}.", path) from None


def listing(names: Iterable[object]) -> str:
    shown = [str(name) for name in islice(names, _MOST_LISTED + 1)]
    return ", ".join([*shown[:-1], "..."] if len(shown) > _MOST_LISTED else shown)


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """Say that a name is unknown, with the nearest valid one."""
    choices = {choice.casefold(): choice for choice in islice(valid, _MOST_COMPARED)}
    nearest = difflib.get_close_matches(name.casefold(), choices, n=1, cutoff=0.5)
    guess = f" Did you mean '{choices[nearest[0]]}'?" if nearest else ""
    return f"Unknown {kind} '{name}'.{guess} Choices: {listing(choices.values()) or 'none'}."
