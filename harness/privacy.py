"""Taking what would identify a person or a machine out of text that may be published."""

import getpass
import os
import re
import socket
from contextlib import suppress

# Shorter values, such as "true" or "en_US", are common words and no secrets.
_SHORTEST_SECRET = 8
_WORD = r"""[^\s/\\'"(),;]+"""
_FOLDER = rf"{_WORD}(?: {_WORD}){{0,2}}"  # such as "Jane Doe"
# Backslashes count only after a drive or a host, since TeX has them too.
_LOCAL_PATH = re.compile(
    r"(?:file://|(?<![\w.:/\\~)\]-])(?:[A-Za-z]:|\\(?=\\\w)|(?:~\w*|\.\.)?(?=/)))"
    rf"((?:[/\\]{_FOLDER})+[/\\]{_WORD})"
)
_HOMES = ("home", "users")


def without_paths(text: str) -> str:
    """A path's folders name their owner. Its last part tells it from others, and may stay."""

    def shortened(path: re.Match[str]) -> str:
        parts = re.split(r"[/\\]", path[1])[1:]
        is_home = len(parts) < 3 or parts[-2].lower() in _HOMES
        return "…" if is_home else f"…/{parts[-1]}"

    return _LOCAL_PATH.sub(shortened, text)


def scrub(text: str) -> str:
    """For logs: no paths, user or host, and names in place of environment variables' values."""
    text = without_paths(text)
    for name, value in sorted(os.environ.items(), key=lambda item: -len(item[1])):
        for form in {value, without_paths(value)}:
            text = text.replace(form, f"${name}") if len(form) >= _SHORTEST_SECRET else text
    names = [socket.gethostname()]
    with suppress(KeyError, OSError):  # a container's user may have no name
        names.append(getpass.getuser())
    return re.sub(rf"\b({'|'.join(map(re.escape, filter(None, names)))})\b", "…", text)
