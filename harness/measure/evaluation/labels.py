"""Which label of a data set each class of a model stands for. Numbering is never trusted."""

import re
from collections.abc import Mapping, Sequence

from harness.jobs import ExperimentError

SHORTEST_ABBREVIATION = 3


def match_labels(
    model: str, classes: Sequence[str], labels: Sequence[str], given: Mapping[str, str | None]
) -> list[str | None]:
    """The label of each class, or None for a class that is never to be predicted."""
    if given:
        matched = [given.get(name) for name in classes]
        if set(given) == set(classes) and set(matched) - {None} == set(labels):
            return matched
        problem = "Its `labels` must name every class, and use every label and no other"
    else:
        matched = [_namesake(name, labels) for name in classes]
        unnamed = list(classes) == [str(number) for number in range(len(classes))]
        if not unnamed and len(classes) == len(labels) and set(matched) == set(labels):
            return matched
        problem = "Their names do not pair them one to one"
    raise ExperimentError(
        f"{model} has the classes {_listed(classes)}, and the data set has the labels"
        f" {_listed(labels)}. {problem}. List the model as"
        f" {{name: {model}, labels: {{{classes[0]}: LABEL, ...}}}}, with null for a class that"
        " the data set lacks."
    )


def _namesake(name: str, labels: Sequence[str]) -> str | None:
    same = [label for label in labels if _plain(label) == _plain(name)]
    found = same or [label for label in labels if _abbreviates(_plain(label), _plain(name))]
    return found[0] if len(found) == 1 else None


def _plain(name: str) -> str:
    """A leading hyphen is a minus sign, and stays."""
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", " ", name.strip()).casefold()


def _abbreviates(first: str, second: str) -> bool:
    """Such as neg and negative. A further word could turn the meaning, as in spam free."""
    short, long = sorted((first, second), key=len)
    return len(short) >= SHORTEST_ABBREVIATION and long.startswith(short) and long.isalpha()


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
