"""One clean pass of each text, compared with a pass under every condition of noise."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise

import numpy as np
import torch
from numpy.typing import NDArray

from harness.access.batches import length_groups
from harness.jobs import Context, Output
from harness.measure.causal import passages
from harness.measure.causal.decoder import Decoder, Trace, decoder_of
from harness.measure.causal.jobs import Noise, NoisyPass
from harness.measure.causal.noise import Passage, Perturbed
from harness.measure.causal.predictions import Floats, Pair, predict, same_places

# Enough rows for the matrix products, and few enough for a slab of logits to stay in the cache.
TOKEN_BUDGET = 512


@dataclass(frozen=True)
class Observation:
    """All that is kept of one text under one condition."""

    behaviour: dict[str, float]
    similarity: Floats  # (hidden states, 2): by position, then aligned
    entropy: NDArray[np.float32]  # (layers, heads)


def sweep(jobs: Sequence[NoisyPass], context: Context) -> Iterator[Output]:
    model, texts = passages.load(jobs[0].passages, context)
    decoder = decoder_of(model)
    found: list[list[Observation]] = [[] for _ in jobs]
    done = 0
    for passage in texts.values():
        for place, observation in observe(decoder, passage, [job.noise for job in jobs]):
            found[place].append(observation)
            done += 1
            context.progress(done / (len(texts) * len(jobs)))
    for column in found:
        rows = {name: [each.behaviour[name] for each in column] for name in column[0].behaviour}
        yield Output(
            rows={"text": list(texts), **rows},
            artefacts={
                "similarity": np.stack([each.similarity for each in column]),
                "entropy": np.stack([each.entropy for each in column]),
            },
        )


def observe(
    decoder: Decoder, passage: Passage, noises: Sequence[Noise]
) -> Iterator[tuple[int, Observation]]:
    """An observation for each noise, with that noise's place, in any order."""
    clean = _CleanPass(decoder, passage)
    changed = []
    for place, noise in enumerate(noises):
        perturbed = passage.perturb(noise)
        if perturbed.ids == passage.ids:
            unchanged = replace(clean.trace, shared=len(clean.trace.ids))
            yield place, clean.observation(perturbed, unchanged, [], np.empty(0), {})
        else:
            changed.append((place, perturbed))
    for group in length_groups([len(perturbed.ids) for _, perturbed in changed], TOKEN_BUDGET):
        places, versions = zip(*(changed[member] for member in group), strict=True)
        yield from zip(places, clean.compare(versions), strict=True)


class _CleanPass:
    def __init__(self, decoder: Decoder, passage: Passage) -> None:
        self.decoder, self.passage = decoder, passage
        # The last token is only ever a target.
        (self.trace,) = decoder.trace([passage.ids[:-1]])
        self.slabs = list(decoder.output.slabs(self.trace.final))
        self.prediction = predict(self.slabs)
        totals = self.prediction.log_totals
        self.losses = decoder.output.losses(self.trace.final, totals, passage.ids[1:])
        self.directions = _directions(self.trace)

    def compare(self, versions: Sequence[Perturbed]) -> Iterator[Observation]:
        traces = self.decoder.trace([version.ids[:-1] for version in versions], self.trace)
        finals = [trace.final[trace.shared :] for trace in traces]
        spans = list(pairwise([0, *accumulate(map(len, finals))]))
        # For each version, its pairs of positions past the shared prefix, as pairs of stacked rows.
        wanted = [
            {
                (i, j): (i, start + j - trace.shared)
                for i, j in chain(*_pairings(version))
                if j >= trace.shared
            }
            for version, trace, (start, _) in zip(versions, traces, spans, strict=True)
        ]
        rows = [pair for pairs in wanted for pair in pairs.values()]
        found = predict(self.decoder.output.slabs(torch.cat(finals)), rows, self.slabs)
        kl = dict(zip(rows, found.kl, strict=True))
        for version, trace, span, pairs in zip(versions, traces, spans, wanted, strict=True):
            own = slice(*span)
            own_kl = {pair: kl[stacked] for pair, stacked in pairs.items()}
            yield self.observation(version, trace, found.best[own], found.log_totals[own], own_kl)

    def observation(
        self,
        perturbed: Perturbed,
        trace: Trace,
        own_best: Sequence[int],
        own_log_totals: Floats,
        own_kl: Mapping[Pair, float],
    ) -> Observation:
        """What is `own` starts after the shared prefix, where the clean pass's values hold."""
        clean, passage = self.prediction, self.passage
        best = [*clean.best[: trace.shared], *own_best]
        log_totals = np.concatenate([clean.log_totals[: trace.shared], own_log_totals])
        kl = dict.fromkeys(same_places(trace.shared, trace.shared), 0.0) | dict(own_kl)
        losses = self.decoder.output.losses(trace.final, log_totals, perturbed.ids[1:])
        targets = [(i, j) for j, i in perturbed.untouched.items() if i > 0 and j > 0]
        rises = [losses[j - 1] - self.losses[i - 1] for i, j in targets]
        by_place, aligned = _pairings(perturbed)
        aligned_outputs = [clean.best[i] for i, _ in aligned], [best[j] for _, j in aligned]
        behaviour = {
            "changed": perturbed.changed,
            "nll": losses.mean(),
            "nll_rise": losses.mean() - self.losses.mean(),
            "untouched_nll_rise": _mean(rises),
            "kl": _mean([kl[pair] for pair in by_place]),
            "aligned_kl": _mean([kl[pair] for pair in aligned]),
            "input_divergence": perturbed.input_divergence,
            "aligned_input_divergence": passage.token_divergence(*perturbed.common_span),
            "output_divergence": passage.token_divergence(clean.best, best),
            "aligned_output_divergence": (
                passage.token_divergence(*aligned_outputs) if aligned else np.nan
            ),
        }
        directions = _directions(trace)
        similarity = [self._similarity(directions, chosen) for chosen in (by_place, aligned)]
        entropy = torch.stack([layer.entropy.mean(0) for layer in trace.layers])
        return Observation(behaviour, np.stack(similarity, axis=1), entropy.cpu().numpy())

    def _similarity(self, directions: Sequence[torch.Tensor], pairs: Sequence[Pair]) -> Floats:
        if not pairs:
            return np.full(len(directions), np.nan)
        first, second = torch.tensor(pairs, device=directions[0].device).T
        means = [
            (clean.index_select(0, first) * noisy.index_select(0, second)).sum(-1).mean()
            for clean, noisy in zip(self.directions, directions, strict=True)
        ]
        return torch.stack(means).clamp(-1, 1).cpu().double().numpy()


def _pairings(perturbed: Perturbed) -> tuple[list[Pair], list[Pair]]:
    """The positions whose predictions are compared: place by place, and aligned."""
    clean, noisy = len(perturbed.clean_ids) - 1, len(perturbed.ids) - 1
    aligned = [(i, j) for j, i in perturbed.sources.items() if i < clean and j < noisy]
    return same_places(clean, noisy), aligned


def _directions(trace: Trace) -> list[torch.Tensor]:
    return [torch.nn.functional.normalize(state, dim=-1) for state in trace.states]


def _mean(values: Sequence[float]) -> float:
    return float(np.mean(values)) if values else np.nan
