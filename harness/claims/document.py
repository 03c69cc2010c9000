"""YAML read as inert text that remembers its lines.

Scalars stay text, so that the type of the field they fill decides what they mean.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from harness.errors import InputError, KeyPath, read_text

MAX_DEPTH = 40
MAX_VALUES = 500_000  # with every alias written out
_NULLS = {"", "~", "null", "Null", "NULL"}


class Unquoted(str):
    """A scalar typed without quotes. It may be a number where no field gives a type."""


def typed(value: Any) -> Any:
    """Unquoted scalars as JSON would read them, for values that fill no typed field."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if not isinstance(value, Unquoted):
        return value
    if value.lower() in ("true", "false"):
        return value.lower() == "true"
    if re.fullmatch(r"[-+]?(0|[1-9]\d{0,17})", value):
        return int(value)
    # Leading zeros and long exponents mark ids, such as 007 and 695e0514.
    is_number = re.fullmatch(r"[-+]?((0|[1-9]\d{0,17})(\.\d*)?|\.\d+)([eE][-+]?\d\d?)?", value)
    return float(value) if is_number else str(value)


class _Mapping(dict[str, Any]):
    lines: dict[str, int]


class _Sequence(list[Any]):
    lines: list[int]


@dataclass(frozen=True)
class _Node:
    value: Any
    size: int = 1
    depth: int = 0


@dataclass(frozen=True)
class Document:
    path: Path
    text: str
    data: Any

    @classmethod
    def read(cls, path: Path) -> "Document":
        text = read_text(path)
        try:
            return cls(path, text, _Composer(path, text).document())
        except yaml.MarkedYAMLError as error:
            raise _syntax_error(path, text, error) from None
        except yaml.YAMLError as error:
            raise InputError(f"This is not YAML: {str(error).splitlines()[0]}.", path) from None

    def line(self, at: KeyPath) -> int:
        """The line of the deepest key on the path. Steps that shorthand left out are skipped."""
        node, line = self.data, 1
        for step in at:
            if isinstance(node, _Mapping) and step in node:
                node, line = node[str(step)], node.lines[str(step)]
            elif isinstance(node, _Sequence):
                place = node.index(step) if isinstance(step, str) and step in node else step
                if isinstance(place, int) and place < len(node):
                    node, line = node[place], node.lines[place]
        return line

    def error(self, message: str, at: KeyPath) -> InputError:
        return InputError(message, self.path, self.line(at))


def _syntax_error(path: Path, text: str, error: yaml.MarkedYAMLError) -> InputError:
    line = error.problem_mark.line if error.problem_mark else 0
    typed = "".join(text.split("\n")[line : line + 1])
    if "\t" in typed:
        fix = "Indent with spaces, not tabs."
    elif "\u00a0" in typed or typed.startswith("```"):
        fix = "Remove the non-breaking spaces and code fences that pasting left."
    else:
        fix = "Check the indentation and brackets, and quote text that holds ': ' or ' #'."
    return InputError(f"Bad YAML: {error.problem}. {fix}", path, line + 1)


def _line(event: Any) -> int:
    return event.start_mark.line + 1


class _Composer:
    """Builds values from parser events, so that limits apply before anything is expanded."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.events: Iterator[Any] = yaml.parse(text, yaml.CBaseLoader)
        self.anchors: dict[str, _Node] = {}

    def document(self) -> Any:
        found: list[Any] = []
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._node(next(self.events), 0).value
                if value is not None and found:
                    raise self._error("A claim file holds one paper. Split it at '---'.", event)
                found += [] if value is None else [value]
        return found[0] if found else None

    def _node(self, event: Any, above: int) -> _Node:
        if above > MAX_DEPTH:
            raise self._error(f"Nested more than {MAX_DEPTH} deep.", event)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self._error(f"No finished anchor &{event.anchor} comes before this.", event)
            node = self.anchors[event.anchor]
            if above + node.depth > MAX_DEPTH:
                raise self._error(f"Nested more than {MAX_DEPTH} deep.", event)
            return node
        if event.tag:
            raise self._error(f"A claim file takes no tags. Remove or quote {event.tag}.", event)
        if isinstance(event, yaml.ScalarEvent):
            plain = None if event.value in _NULLS else Unquoted(event.value)
            node = _Node(event.value if event.style else plain)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = self._sequence(event, above)
        else:
            node = self._mapping(event, above)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _sequence(self, start: Any, above: int) -> _Node:
        sequence, children = _Sequence(), []
        sequence.lines = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            children.append(self._node(event, above + 1))
            sequence.append(children[-1].value)
            sequence.lines.append(_line(event))
        return self._parent(sequence, children, start)

    def _mapping(self, start: Any, above: int) -> _Node:
        mapping, children = _Mapping(), []
        merged: list[Any] = []
        mapping.lines = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._error("A key must be plain text.", event)
            key = event.value
            if key in mapping:
                first = mapping.lines[key]
                raise self._error(f"The key '{key}' repeats line {first}. Keep one.", event)
            children.append(self._node(next(self.events), above + 1))
            mapping[key], mapping.lines[key] = children[-1].value, _line(event)
            if key == "<<":
                merged = mapping[key] if isinstance(mapping[key], list) else [mapping[key]]
                if not all(isinstance(other, _Mapping) for other in merged):
                    raise self._error("'<<' merges a mapping or a list of mappings.", event)
        node = self._parent(mapping, children, start)
        mapping.pop("<<", None)
        for other in merged:
            for key in [key for key in other if key not in mapping]:
                mapping[key], mapping.lines[key] = other[key], other.lines[key]
        return node

    def _parent(self, value: Any, children: list[_Node], start: Any) -> _Node:
        size = 1 + sum(child.size for child in children)
        if size > MAX_VALUES:
            raise self._error(f"More than {MAX_VALUES:,} values, counting aliases.", start)
        return _Node(value, size, 1 + max((child.depth for child in children), default=0))

    def _error(self, message: str, event: Any) -> InputError:
        return InputError(message, self.path, _line(event))
