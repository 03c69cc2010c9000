"""How far clean and noisy outputs lie apart, with one head ablated in both passes and without."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from harness.access.sampling import stream
from harness.jobs import Context, ExperimentError, Output
from harness.measure.causal import passages
from harness.measure.causal.decoder import Decoder, decoder_of
from harness.measure.causal.jobs import HeadAblation, Method, NamedHead, Noise, SteepHead
from harness.measure.causal.noise import Passage
from harness.measure.causal.predictions import predict, same_places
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
    traces = decoder.trace([ids[:-1] for ids in versions])
    yield None, _compare(decoder, passage, every, [trace.final for trace in traces])
    noisy = dict(zip(every, traces[1:], strict=True))
    for ablation, noises in plan.items():
        finals = decoder.ablated([traces[0], *(noisy[noise] for noise in noises)], *ablation)
        yield ablation, _compare(decoder, passage, noises, finals)


def _compare(
    decoder: Decoder, passage: Passage, noises: Sequence[Noise], finals: Sequence[Tensor]
) -> dict[Noise, Distances]:
    """`finals` are the clean text's final states, then those under each noise."""
    sizes = [len(final) for final in finals]
    spans = list(pairwise([0, *accumulate(sizes)]))[1:]
    pairs = [
        [(i, start + j) for i, j in same_places(sizes[0], stop - start)] for start, stop in spans
    ]
    found = predict(decoder.output.slabs(torch.cat(list(finals))), list(chain(*pairs)))
    kls = np.split(found.kl, np.cumsum([len(each) for each in pairs[:-1]], dtype=int))
    clean = found.best[: sizes[0]]
    return {
        noise: np.array([passage.token_divergence(clean, found.best[start:stop]), kl.mean()])
        for noise, (start, stop), kl in zip(noises, spans, kls, strict=True)
    }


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
