"""How far each hidden state moves when one token is swapped."""

from collections.abc import Iterator, Sequence
from itertools import chain

import torch
from torch import Tensor
from torch.nn import functional

from harness.access.sampling import stream
from harness.jobs import Context, Output
from harness.measure.encoders.loading import read
from harness.measure.encoders.packed import Encoder
from harness.measure.encoders.rows import LAYER_TYPES, Rows, layer_values
from harness.measure.encoders.tokens import Tokenised, length_tallies
from harness.measure.swaps.jobs import POSITIONS, SwapDistances
from harness.measure.swaps.vocabulary import minimal_shifts, vocabulary_of

MEASURES = ("distance", "norm", "relative", "cosine")

Change = tuple[int, int, int]  # the text's place in its block, a position, and the token put there


def swap_distances(jobs: Sequence[SwapDistances], context: Context) -> Iterator[Output]:
    encoder, texts = read(jobs[0], "encoder", context)
    clean = encoder.hidden_states([text.ids for text in texts])
    layers = layer_values(len(encoder.blocks) + 1, len(encoder.blocks))
    # Both metrics often choose the same swap, which is then run once.
    measured: dict[Change, Tensor] = {}
    for job in jobs:
        changes = list(_changes(encoder, texts, job))
        new = [change for change in changes if change not in measured]
        swapped = [(*texts[i].ids[:at], token, *texts[i].ids[at + 1 :]) for i, at, token in new]
        for change, states in zip(new, encoder.hidden_states(swapped), strict=True):
            measured[change] = _compare(clean[change[0]], states, change[1])
        rows = Rows(text=str, positions=str, **LAYER_TYPES, **dict.fromkeys(MEASURES, float))
        for change in changes:
            for positions, values in zip(POSITIONS, measured[change].numpy(), strict=True):
                named = dict(zip(MEASURES, values, strict=True))
                rows.add(text=texts[change[0]].id, positions=positions, **layers, **named)
        short = [text.id for text in texts if len(text.content) < job.rank]
        tallies = {**length_tallies(texts), f"texts too short for rank {job.rank}": short}
        yield Output(rows.columns(), tallies=tallies)


def _changes(encoder: Encoder, texts: Sequence[Tokenised], job: SwapDistances) -> Iterator[Change]:
    """Every kind of swap takes the position whose minimal swap has the job's rank."""
    vocabulary = vocabulary_of(encoder, job.search_position)
    nearest = vocabulary.neighbours(chain.from_iterable(t.content for t in texts), job.metric)
    for place, text in enumerate(texts):
        if len(text.content) < job.rank:
            continue
        (shifts,) = minimal_shifts(encoder, text.content, nearest, [2])
        position = 1 + int(shifts.argsort(kind="stable")[job.rank - 1])
        token = text.ids[position]
        if job.swap == "random":
            draws = stream(job.block.corpus.seed, text.id, "swap", position)
            replacement = int(draws.choice(vocabulary.candidates[vocabulary.candidates != token]))
        else:
            farthest = job.swap == "maximal"
            replacement = vocabulary.neighbours([token], job.metric, farthest=farthest)[token]
        yield place, position, replacement


def _compare(clean: Tensor, swapped: Tensor, position: int) -> Tensor:
    """(POSITIONS, MEASURES, layers), given two stacks of (layers, tokens, width)."""
    moved = (swapped - clean).square().sum(2)
    size = clean.square().sum(2)
    # This equals 1 - cosine, and keeps its digits when the angle is tiny.
    turned = functional.normalize(swapped, dim=2) - functional.normalize(clean, dim=2)
    turned = (turned.square().sum(2) / 2).clamp_max(2)
    here = torch.arange(clean.shape[1], device=clean.device) == position
    parts = []
    for kept in (torch.ones_like(here), here, ~here):
        distance, norm = moved[:, kept].sum(1).sqrt(), size[:, kept].sum(1).sqrt()
        parts.append(torch.stack([distance, norm, distance / norm, turned[:, kept].mean(1)]))
    return torch.stack(parts).cpu()
