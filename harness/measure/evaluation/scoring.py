"""The negative log-likelihood that a causal language model gives to the ends of sequences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch.nn import functional

from harness.access.batches import Batch, map_batches
from harness.access.models import LoadedModel
from harness.jobs import ExperimentError


class Span(NamedTuple):
    ids: Sequence[int]
    scored: int  # how many of the last ids are predicted; the rest are only context


def tokenise(model: LoadedModel, texts: Sequence[str]) -> list[list[int]]:
    """A text that spells out a special token gets the pieces of that spelling."""
    return model.tokenizer(
        list(texts), add_special_tokens=False, split_special_tokens=True, verbose=False
    )["input_ids"]


def start_token(model: LoadedModel) -> int:
    """What a first token is predicted from."""
    for token in (model.tokenizer.bos_token_id, model.tokenizer.eos_token_id):
        if token is not None:
            return token
    raise ExperimentError(
        f"The tokenizer of {model.name} marks neither the start nor the end of a text, so a first"
        " token cannot be scored. Save it with a `bos_token`."
    )


def room_of(model: LoadedModel, window: int) -> int:
    return min(window, model.max_tokens or window)


@torch.no_grad()
def losses(model: LoadedModel, spans: Sequence[Span]) -> list[float]:
    """In nats, summed over each span's scored tokens."""

    def of_batch(batch: Batch) -> Iterator[float]:
        own = [spans[place] for place in batch.places]
        firsts = [length - span.scored for length, span in zip(batch.lengths, own, strict=True)]
        skipped = min(firsts)
        kept = batch.ids.shape[1] - skipped
        output = model.network(
            input_ids=batch.ids, attention_mask=batch.mask, use_cache=False, logits_to_keep=kept
        )
        for logits, first, span in zip(output.logits[:, -kept:], firsts, own, strict=True):
            targets = torch.tensor(span.ids[-span.scored :], device=model.device)
            predicted = logits[first - skipped :][: span.scored]
            yield float(
                functional.cross_entropy(predicted, targets, reduction="none").double().sum()
            )

    return map_batches(model, [span.ids[:-1] for span in spans], of_batch)
