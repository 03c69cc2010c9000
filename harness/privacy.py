"""Taking what would identify a person or a machine out of text that may be published."""

import getpass
import os
import re
import socket
from contextlib import suppress

# Shorter values, such as "true" or "en_US", are common words and no secrets.
_SHORTEST_SECRET = 8
_ABSOLUTE_PATH = re.compile(r"(?<![\w.:/~-])(?:[A-Za-z]:)?(?:[/\\][^\s/\\'\"():,]+)+[/\\]")


def scrub(text: str) -> str:
    """Paths keep only their last part, and values of environment variables become their names."""
    text = _ABSOLUTE_PATH.sub(".../", text)
    for name, value in sorted(os.environ.items(), key=lambda item: -len(item[1])):
        for form in {value, _ABSOLUTE_PATH.sub(".../", value)}:
            text = text.replace(form, f"${name}") if len(form) >= _SHORTEST_SECRET else text
    names = [socket.gethostname()]
    with suppress(KeyError, OSError):  # a container's user may have no name
        names.append(getpass.getuser())
    return re.sub(rf"\b({'|'.join(map(re.escape, filter(None, names)))})\b", "...", text)
