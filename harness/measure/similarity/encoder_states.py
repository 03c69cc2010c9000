"""An encoder's states of one language: mean-pooled, or of the tokens aligned to the key column."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from harness.access.batches import Batch, map_batches
from harness.access.models import LoadedModel, load_model
from harness.jobs import Context, Output, Source
from harness.measure.similarity.jobs import Alignment, LanguageStates
from harness.measure.similarity.layout import Layout
from harness.measure.similarity.sentences import Sample, read_sentences
from harness.measure.similarity.svcca import principal_axes
from harness.measure.similarity.tokens import UNMATCHED, Tokens, at_layer, mutual_best, tokenize

Result = TypeVar("Result")
# One sentence's states (tokens, width) at a layer.
StatesAt = Callable[[int], Tensor]


def run(jobs: Sequence[LanguageStates], context: Context) -> Iterator[Output]:
    """Aligned `states` has a row for each token of the key column that is `matched`."""
    source = context.source(jobs[0].model)
    model = load_model(source, "encoder")
    sample = read_sentences(jobs[0].sentences, context)
    tokens = tokenize(model, sample.texts[jobs[0].language])
    pivots = {
        alignment: _pivot_states(source, sample, jobs[0].sentences.key_column, alignment.layer)
        for alignment in {job.alignment for job in jobs if job.alignment}
    }

    def reduce(place: int, states_at: StatesAt) -> tuple[list[Tensor], dict[Alignment, Tensor]]:
        partners, matched = {}, {}
        for alignment, pivot in pivots.items():
            best = mutual_best(pivot[place] @ normalize(states_at(alignment.layer)).T)
            matched[alignment] = best != UNMATCHED
            partners[alignment] = best[best != UNMATCHED]
        states = [
            states_at(job.layer)[partners[job.alignment]]
            if job.alignment
            else states_at(job.layer).mean(0, keepdim=True)
            for job in jobs
        ]
        return states, matched

    by_job, matches = zip(*_encode(model, tokens, reduce), strict=True)
    unknown = sum(sentence.ids.count(model.tokenizer.unk_token_id) for sentence in tokens)
    unknown_share = np.array([unknown / sum(sentence.length for sentence in tokens)])
    for job, pieces in zip(jobs, zip(*by_job, strict=True), strict=True):
        artefacts: dict[str, Any] = {"unknown_share": unknown_share}
        if job.alignment:
            masks = [matched[job.alignment] for matched in matches]
            artefacts["matched"] = torch.cat(masks).numpy()
            artefacts["lengths"] = np.array([len(mask) for mask in masks])
            states = _reduced(pieces, Layout.of(sample.articles), job.alignment.directions)
        else:
            states = torch.cat(pieces)
        yield Output(artefacts={**artefacts, "states": states.numpy()})


def _reduced(pieces: tuple[Tensor, ...], layout: Layout, directions: int) -> Tensor:
    """One SVD step for all of a language's pairs, so that every language fits in memory at once."""
    states = torch.cat(pieces)
    sentences = np.repeat(np.arange(len(pieces)), [len(piece) for piece in pieces])
    axes = principal_axes(states[layout.take(sentences).rows_in(0)], limit=directions)
    return (axes.whiten(states) * axes.spread).float()


# As a job of its own, it would put aligned and pooled states in different stages and passes.
@lru_cache(maxsize=1)
def _pivot_states(source: Source, sample: Sample, column: str, layer: int) -> list[Tensor]:
    model = load_model(source, "encoder")
    tokens = tokenize(model, sample.texts[column])
    return _encode(model, tokens, lambda _, states_at: normalize(states_at(layer)))


def _encode(
    model: LoadedModel, tokens: Sequence[Tokens], reduce: Callable[[int, StatesAt], Result]
) -> list[Result]:
    def encode(batch: Batch) -> Iterator[Result]:
        output = model.network(
            input_ids=batch.ids, attention_mask=batch.mask, output_hidden_states=True
        )
        layers = [layer.cpu() for layer in output.hidden_states]
        for row, place in enumerate(batch.places):
            own = [layer[row, tokens[place].body] for layer in layers]
            yield reduce(place, partial(at_layer, model, own))

    with torch.no_grad():
        return map_batches(model, [sentence.ids for sentence in tokens], encode)
