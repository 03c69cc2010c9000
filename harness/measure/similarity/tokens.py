"""Token ids that know where the sentence itself lies, and the matching of two sets of tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from harness.access.models import LoadedModel
from harness.jobs import ExperimentError

UNMATCHED = -1


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    body: slice  # the sentence, without special tokens and prompt

    @property
    def length(self) -> int:
        return self.body.stop - self.body.start


def tokenize(
    model: LoadedModel, texts: Sequence[str], *, prompt: Sequence[int] = (), target: bool = False
) -> list[Tokens]:
    """The prompt is spliced in as ids, so it cannot change how a sentence is split."""
    given = {"text_target" if target else "text": list(texts)}
    framed = model.tokenizer(**given)["input_ids"]
    bodies = model.tokenizer(**given, add_special_tokens=False)["input_ids"]
    tokens = []
    for text, whole, body in zip(texts, framed, bodies, strict=True):
        if not body:
            raise ExperimentError(f"{model.name} finds no token in {text!r}. Remove that row.")
        head = next(at for at in range(len(whole)) if whole[at : at + len(body)] == body)
        ids = [*whole[:head], *prompt, *whole[head:]]
        if len(ids) > (model.max_tokens or len(ids)):
            raise ExperimentError(
                f"A sentence has {len(ids)} tokens and {model.name} takes {model.max_tokens}."
                " Lower `max_words`."
            )
        start = head + len(prompt)
        tokens.append(Tokens(ids, slice(start, start + len(body))))
    return tokens


def mutual_best(affinity: Tensor) -> Tensor:
    """For each row, the column that it prefers if that column prefers it too, else UNMATCHED."""
    columns = affinity.argmax(1)
    mutual = affinity.argmax(0)[columns] == torch.arange(len(affinity), device=affinity.device)
    return torch.where(mutual, columns, UNMATCHED)


def at_layer(model: LoadedModel, states: Sequence[Tensor], layer: int) -> Tensor:
    if layer >= len(states):
        raise ExperimentError(
            f"{model.name} has no layer {layer}. Name layers from 0 to {len(states) - 1}."
        )
    return states[layer]
