"""How the experiments on a translation model tell it which languages to translate between."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from harness.experiments._languages import language
from harness.experiments._parallel_text import OnParallelText
from harness.measure.translation.jobs import Direction


def _known_blanks(prompt: str) -> str:
    for blank in re.findall(r"\{[^{}]*\}", prompt):
        if blank not in ("{source}", "{target}"):
            raise ValueError(f"A prompt can hold {{source}} and {{target}}, but not {blank}")
    return prompt


def _two_languages(pair: tuple[str, str]) -> tuple[str, str]:
    if pair[0] == pair[1]:
        raise ValueError("A direction is [source, target], of two different languages")
    return pair


Prompt = Annotated[str, AfterValidator(_known_blanks)]
Pair = Annotated[tuple[str, str], AfterValidator(_two_languages)]


class Translating(OnParallelText):
    prompt: Prompt = Field(
        "translate {source} to {target}:",
        description="Goes before the source. Marian takes `>>{target}<<` if it has several"
        " targets, and otherwise none (`''`), as do M2M100 and NLLB.",
    )
    names: dict[str, str] = Field(
        default_factory=dict,
        description="What the model calls each column's language, in the prompt or as a language"
        " code. Default: its English name.",
    )

    def direction(self, source: str, target: str, *, prompt: str | None = None) -> Direction:
        source_name, target_name = (
            self.names.get(column) or language(column, self.facts).name
            for column in (source, target)
        )
        template = self.prompt if prompt is None else prompt
        return Direction(
            source=source,
            target=target,
            source_name=source_name,
            target_name=target_name,
            prompt=template.replace("{source}", source_name).replace("{target}", target_name),
        )
