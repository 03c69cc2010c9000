import re
from collections.abc import Iterator, Mapping

from pydantic import Field, field_validator

from harness.claims.filters import Names
from harness.experiment import Column
from harness.experiments._benchmarks import (
    CORRECT,
    EXAMPLE,
    MODEL,
    Contender,
    Contenders,
    ExamplesExperiment,
    Window,
)
from harness.measure.evaluation.jobs import Choose, Reading

_FIELD = re.compile(r"\{(\w[\w. -]*)\}")


class MultipleChoice(ExamplesExperiment):
    """Which choice each of several language models finds most likely after a prompt."""

    models: Contenders[Contender] = Field(
        description="Causal models: hub ids or folders, or `name` with `revision` or `called`."
    )
    prompt: str = Field(
        "Question: {question}\nAnswer:",
        description="What comes before each choice, with columns in braces. A space is added"
        " unless it ends in white space.",
    )
    choices: Names = Field(
        ("choices",),
        min_length=1,
        description="A column of lists, such as `choices.text`, or one column for each choice.",
    )
    answer: str = Field("answer", description="The column that says which choice is right.")
    answer_as: Reading | None = Field(
        None,
        description="Whether answers are an `index` from 0, a `position` from 1 or A, or the"
        " choice's `text`. Needed only where the split allows more than one reading.",
    )
    window: Window = 1024

    @field_validator("prompt")
    @classmethod
    def _names_a_column(cls, prompt: str) -> str:
        if not _FIELD.search(prompt) or "{{" in prompt:
            raise ValueError("Name columns of the data set in single braces, such as {question}")
        return prompt

    def columns(self) -> Mapping[str, Column]:
        return {
            "model": MODEL,
            "example": EXAMPLE,
            "label": Column("attribute", "The right choice, counted from 0.", int),
            "prediction": Column("attribute", "The most likely choice, counted from 0.", int),
            "correct": CORRECT,
            "correct_by_length": Column(
                "measure", "1 if the right choice is likeliest per character.", int, bounds=(0, 1)
            ),
            "chance": Column("attribute", "One over the number of choices.", bounds=(0, 1)),
            "nll": Column("measure", "Of the right choice, in nats.", bounds=(0, None)),
        }

    def jobs(self) -> Iterator[Choose]:
        for model in self.models:
            for block in self.blocks():
                yield Choose(
                    **model.job_fields(),
                    **block,
                    prompt=tuple(_FIELD.split(self.prompt)),
                    choices=self.choices,
                    answer=self.answer,
                    answer_as=self.answer_as,
                    window=self.window,
                )


EXPERIMENT = MultipleChoice
