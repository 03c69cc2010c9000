"""Multiple choice by likelihood: the model's answer is the choice that it finds most likely."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from harness.access.models import LoadedModel, load_model
from harness.jobs import Context, ExperimentError, Output, Source
from harness.measure.evaluation.answers import right_choices
from harness.measure.evaluation.examples import block_of, in_order, read_columns
from harness.measure.evaluation.jobs import Benchmark, Choose, Reading
from harness.measure.evaluation.scoring import Span, losses, room_of, start_token, tokenise


class Question(NamedTuple):
    content: list[str]  # of the columns that the prompt names
    choices: list[str]
    right: int


def choose(jobs: Sequence[Choose], context: Context) -> Iterator[Output]:
    for job in jobs:
        source = context.source(job.benchmark.data)
        asked = job.prompt[1::2], job.choices, job.answer, job.answer_as
        block = block_of(job, _read(job.benchmark, source, *asked))
        model = load_model(context.source(job.model), "causal")
        room = room_of(model, job.window)
        spans = {name: _spans(model, job.prompt, question) for name, question in block.items()}
        fitted = [Span(s.ids[-room - 1 :], s.scored) for own in spans.values() for s in own]
        if any(span.scored > room for span in fitted):
            raise ExperimentError(
                f"A choice is longer than the {room:,} tokens that {model.name} reads at once."
                " Raise `window`, or name a model with more positions."
            )
        scored = iter(losses(model, fitted))
        rows = [
            {"example": name, **_row(question, list(islice(scored, len(question.choices))))}
            for name, question in block.items()
        ]
        cut = [name for name, own in spans.items() if any(len(s.ids) > room + 1 for s in own)]
        yield Output(
            {column: [row[column] for row in rows] for column in rows[0]},
            tallies={"prompts cut to length": cut},
        )


def _row(question: Question, nll: Sequence[float]) -> dict[str, float]:
    if not np.isfinite(nll).all():
        raise ExperimentError("The model gives likelihoods that are not finite.")
    prediction = int(np.argmin(nll))
    by_length = np.argmin(np.divide(nll, [len(choice) for choice in question.choices]))
    return {
        "label": question.right,
        "prediction": prediction,
        "correct": int(prediction == question.right),
        "correct_by_length": int(by_length == question.right),
        "chance": 1 / len(question.choices),
        "nll": nll[question.right],
    }


def _spans(model: LoadedModel, template: Sequence[str], question: Question) -> list[Span]:
    parts = list(template)
    parts[1::2] = question.content
    prompt = "".join(parts)
    joined = prompt if prompt[-1:].isspace() or not prompt else f"{prompt} "
    # White space belongs to the token after it, so it is scored with the choice.
    context, *wholes = tokenise(model, [prompt.rstrip(), *(joined + c for c in question.choices)])
    shared = min(Prefix.similarity(context, whole[:-1]) for whole in wholes)
    expects_start = model.tokenizer("a")["input_ids"][0] == model.tokenizer.bos_token_id
    start = [start_token(model)] if expects_start or not shared else []
    return [Span([*start, *whole], len(whole) - shared) for whole in wholes]


@lru_cache(maxsize=1)
def _read(
    benchmark: Benchmark,
    source: Source,
    fields: tuple[str, ...],
    choices: tuple[str, ...],
    answer: str,
    answer_as: Reading | None,
) -> list[tuple[str, Question]]:
    table, _ = read_columns(benchmark, source, [*fields, *choices, answer])
    listed = zip(*(table[c] for c in choices), strict=True) if choices[1:] else table[choices[0]]
    options = [_options(each, source) for each in listed]
    questions = [
        Question([_text(table[field][row]) for field in fields], options[row], right)
        for row, right in enumerate(right_choices(table[answer], options, answer_as))
    ]
    return in_order(questions, benchmark.seed)


def _options(listed: Any, source: Source) -> list[str]:
    options = [_text(each) for each in listed] if isinstance(listed, list | tuple) else []
    if len(options) < 2 or not all(options):
        raise ExperimentError(
            f"An example of {source.name} has the choices {str(listed)[:80]}. `choices` names a"
            " column of lists or several columns, with two or more texts and none empty."
        )
    return options


def _text(value: Any) -> str:
    return "" if value is None else str(value).strip()
