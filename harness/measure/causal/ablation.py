"""How far clean and noisy outputs lie apart, with one head ablated in both passes and without."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from harness.access.batches import length_groups
from harness.access.sampling import stream
from harness.jobs import Context, ExperimentError, Output
from harness.measure.causal import passages
from harness.measure.causal.decoder import Cut, Decoder, decoder_of, spans_of
from harness.measure.causal.jobs import HeadAblation, Method, NamedHead, Noise, SteepHead
from harness.measure.causal.noise import Passage
from harness.measure.causal.pairs import RowPairs
from harness.measure.causal.predictions import predict
from harness.measure.causal.tables import GAPS, mean_slopes

Ablation = tuple[NamedHead, Method]
Distances = NDArray[np.float64]  # in the order of GAPS


def ablate(jobs: Sequence[HeadAblation], context: Context) -> Iterator[Output]:
    model, texts = passages.load(jobs[0].passages, context)
    decoder = decoder_of(model)
    heads = [_resolve(job, decoder, context) for job in jobs]
    plan: dict[Ablation, list[Noise]] = {}
    for job, head in zip(jobs, heads, strict=True):
        if job.noise not in (noises := plan.setdefault((head, job.method), [])):
            noises.append(job.noise)
    found: dict[tuple[Ablation | None, Noise], list[Distances]] = {}
    for done, passage in enumerate(texts.values()):
        for step, (ablation, by_noise) in enumerate(distances(decoder, passage, plan), start=1):
            for noise, measured in by_noise.items():
                found.setdefault((ablation, noise), []).append(measured)
            context.progress((done + step / (len(plan) + 1)) / len(texts))
    for job, head in zip(jobs, heads, strict=True):
        intact = np.array(found[None, job.noise]).T
        gaps = 100 * (intact - np.array(found[(head, job.method), job.noise]).T)
        of_head = {"head": head.name, "layer": head.layer, "index": head.index}
        yield Output(
            rows={
                "text": list(texts),
                **{name: [value] * len(texts) for name, value in of_head.items()},
                **dict(zip(GAPS, intact, strict=True)),
                **dict(zip(GAPS.values(), gaps, strict=True)),
            }
        )


def distances(
    decoder: Decoder, passage: Passage, plan: Mapping[Ablation, Sequence[Noise]]
) -> Iterator[tuple[Ablation | None, dict[Noise, Distances]]]:
    """Those of the intact model, under None, and then of each ablation under its own noises."""
    every = list(dict.fromkeys(noise for noises in plan.values() for noise in noises))
    versions = [passage.ids, *(passage.perturb(noise).ids for noise in every)]
    unchanged = {
        noise for noise, ids in zip(every, versions[1:], strict=True) if ids == passage.ids
    }

    def by_noise(noises: Sequence[Noise], found: Sequence[Distances]) -> dict[Noise, Distances]:
        # Rounding leaves a trace of KL, and a ratio of two traces would look like a result.
        pairs = zip(noises, found, strict=True)
        return {noise: each * (noise not in unchanged) for noise, each in pairs}

    clean, *others = decoder.trace([ids[:-1] for ids in versions])
    (intact,) = _compare(decoder, passage, [(clean.final, [trace.final for trace in others])])
    yield None, by_noise(every, intact)
    noisy, ablations = dict(zip(every, others, strict=True)), list(plan)
    rows = [len(clean.ids) * (1 + len(noises)) for noises in plan.values()]
    for group in length_groups(rows):
        batch = {ablations[place]: plan[ablations[place]] for place in group}
        cuts = [
            Cut(trace, *ablation)
            for ablation, noises in batch.items()
            for trace in (clean, *(noisy[noise] for noise in noises))
        ]
        finals = iter(decoder.ablated(cuts))
        sets = [(next(finals), [next(finals) for _ in noises]) for noises in batch.values()]
        for ablation, found in zip(batch, _compare(decoder, passage, sets), strict=True):
            yield ablation, by_noise(batch[ablation], found)


def _compare(
    decoder: Decoder, passage: Passage, sets: Sequence[tuple[Tensor, Sequence[Tensor]]]
) -> list[list[Distances]]:
    """Each set has a clean text's final states, and those under some noises."""
    # All clean rows come first, as `predict` needs.
    finals = [clean for clean, _ in sets] + [final for _, noisy in sets for final in noisy]
    spans = spans_of(list(map(len, finals)))
    cleans = [own for own, (_, noisy) in zip(spans[: len(sets)], sets, strict=True) for _ in noisy]
    sides = list(zip(cleans, spans[len(sets) :], strict=True))
    # Position against position, as far as the shorter text goes.
    pairs = [
        list(zip(range(a.start, a.stop), range(b.start, b.stop), strict=False)) for a, b in sides
    ]
    rows = RowPairs(list(chain(*pairs)), cleans[-1].stop, spans[-1].stop, decoder.device)
    found = predict(decoder.output.slabs(torch.cat(finals)), rows)
    measured = (
        np.array([passage.token_divergence(found.best[a], found.best[b]), found.kl[its].mean()])
        for (a, b), its in zip(sides, spans_of(list(map(len, pairs))), strict=True)
    )
    return [[next(measured) for _ in noisy] for _, noisy in sets]


def _resolve(job: HeadAblation, decoder: Decoder, context: Context) -> NamedHead:
    pick, count = job.head, decoder.layers * decoder.heads
    has = f"{job.passages.model.name} has {decoder.layers} layers of {decoder.heads} heads"
    if isinstance(pick, NamedHead):
        if pick.layer >= decoder.layers or pick.index >= decoder.heads:
            raise ExperimentError(f"{has}, counted from 0, so no {pick.name}. Name another head.")
        return pick
    if pick.rank >= count:
        raise ExperimentError(f"{has}. Ask for no more than {count} heads.")
    if isinstance(pick, SteepHead):
        order = np.argsort(-abs(mean_slopes(pick.slopes, context)), axis=None, kind="stable")
    else:
        order = stream(job.passages.block.corpus.seed, "random heads").permutation(count)
    return NamedHead(*divmod(int(order[pick.rank]), decoder.heads))
