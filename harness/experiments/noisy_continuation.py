from collections.abc import Iterator, Mapping

from pydantic import Field, PositiveInt

from harness.experiment import Column
from harness.experiments._noise import LEVEL, NOISE, TEXT, LevelSweep, divergence_column
from harness.jobs import Job
from harness.measure.causal.jobs import Continuation


class NoisyContinuation(LevelSweep):
    """How far a causal model's greedy continuation moves when its prompt is perturbed.

    The prompt is the first `length` tokens of a text. All of it is perturbed and none is cut, so
    both continuations start from the same point of the text.
    """

    new_tokens: PositiveInt = Field(20, description="Tokens to generate. Nothing stops it sooner.")

    def columns(self) -> Mapping[str, Column]:
        return {
            "text": TEXT,
            "noise": NOISE,
            "level": LEVEL,
            "input_divergence": divergence_column("the prompts"),
            "output_divergence": divergence_column("the continuations"),
        }

    def jobs(self) -> Iterator[Job]:
        for passages, noise, labels in self.conditions():
            yield Continuation(
                passages=passages,
                noise=noise,
                new_tokens=self.new_tokens,
                labels=labels,
                units=passages.block.places,
            )


EXPERIMENT = NoisyContinuation
