"""Which choice a data set's answer points to. The whole split must allow only one reading."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import get_args

from harness.jobs import ExperimentError
from harness.measure.evaluation.jobs import Reading


def right_choices(
    answers: Sequence[object], choices: Sequence[Sequence[str]], declared: Reading | None
) -> list[int]:
    """The index of each example's right choice."""
    texts = [str(answer).strip() for answer in answers]
    readings = {
        reading: [_index(reading, *example) for example in zip(texts, choices, strict=True)]
        for reading in ([declared] if declared else get_args(Reading))
    }
    fitting = {reading: found for reading, found in readings.items() if -1 not in found}
    if not fitting:
        nearest = min(readings, key=lambda reading: readings[reading].count(-1))
        row = readings[nearest].index(-1)
        raise ExperimentError(
            f"The answer '{texts[row][:60]}' points to none of its {len(choices[row])} choices"
            f" when read as {nearest}. Name a labelled split and its `answer` column."
        )
    first, *others = fitting.values()
    if any(other != first for other in others):
        raise ExperimentError(
            f"The answers can be read as {' or as '.join(fitting)}. Say which with `answer_as`:"
            " index counts from 0, position from 1 or A, and text is the choice itself."
        )
    return first


def _index(reading: Reading, answer: str, choices: Sequence[str]) -> int:
    """-1 where the answer cannot be read so."""
    if reading == "text":
        keys = list(choices)
    elif reading == "position" and answer.isalpha():
        keys, answer = list(ascii_uppercase[: len(choices)]), answer.upper()
    else:
        keys = [str(place + (reading == "position")) for place in range(len(choices))]
    return keys.index(answer) if answer in keys else -1
