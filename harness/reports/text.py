"""Keeps text from claim files and tables as text, in every format."""

import re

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


def markdown_text(text: str) -> str:
    return LIST_NUMBER.sub(r"\1\\\2", MARKDOWN_SYNTAX.sub(r"\\\g<0>", one_line(text)))


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:60].strip("-")
