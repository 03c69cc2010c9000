"""Keeps text from claim files and tables as text, in every format."""

import re

from markupsafe import Markup, escape

# XML forbids most of these, and none of them can be read.
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
MARKDOWN_SYNTAX = re.compile(
    r"""
    [\\`*\[\]<>|$~&\#@]
    | (?<![^\W_])_ | _(?![^\W_])    # inside a word, an underscore is already text
    | :(?=//) | (?<=www)\.          # bare addresses would become links
    | ^[-+=]                        # the start of a list or a rule
    """,
    re.VERBOSE | re.IGNORECASE,
)
LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)
# Nothing in such a span can end it, or be read as markup in a table's cell.
SETTING = re.compile(r"`([a-z][a-z_]{2,}(?::? [a-z0-9_-]+)*)`")
TEX_SYNTAX = re.compile(r"([$\\]+)")


class Reason(str):
    """A sentence of the harness's own, in which `backticks` mark a setting."""


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def shortened(text: str, width: int) -> str:
    """Cut from the middle, since labels often differ only at their ends."""
    text = one_line(text)
    if len(text) <= width:
        return text
    tail = (width - 1) // 2
    return f"{text[: width - 1 - tail]}…{text[-tail:]}"


def html_text(text: str) -> str:
    if isinstance(text, Reason):
        return Markup(SETTING.sub(r"<code>\1</code>", str(escape(printable(text)))))
    return printable(text)


def markdown_text(text: str) -> str:
    line = one_line(text)
    return _with_code(SETTING.split(line) if isinstance(text, Reason) else [line])


def openreview_text(text: str) -> str:
    """OpenReview looks for TeX after Markdown has used up the escapes, but never inside code."""
    return _with_code(TEX_SYNTAX.split(one_line(text)))


def _with_code(pieces: list[str]) -> str:
    """Markdown of pieces that are text and code in turn."""
    written = (
        f"`{piece}`" if place % 2 else MARKDOWN_SYNTAX.sub(r"\\\g<0>", piece)
        for place, piece in enumerate(pieces)
    )
    return LIST_NUMBER.sub(r"\1\\\2", "".join(written))


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:60].strip("-")
