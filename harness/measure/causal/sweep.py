"""One clean pass of each text, compared with a pass under every condition of noise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from harness.access.batches import length_groups
from harness.jobs import Context, Output
from harness.measure.causal import passages
from harness.measure.causal.decoder import Decoder, Trace
from harness.measure.causal.jobs import Noise, NoisyPass
from harness.measure.causal.noise import Passage, Perturbed
from harness.measure.causal.predictions import Pair, Prediction


@dataclass(frozen=True)
class Observation:
    """All that is kept of one text under one condition."""

    behaviour: dict[str, float]
    similarity: NDArray[np.float64]  # (hidden states, 2): by position, then aligned
    entropy: NDArray[np.float32]  # (layers, heads)


def sweep(jobs: Sequence[NoisyPass], context: Context) -> Iterator[Output]:
    model, texts = passages.load(jobs[0].passages, context)
    decoder = Decoder(model)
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
            yield place, clean.compare(perturbed, clean.trace, clean.prediction)
        else:
            changed.append((place, perturbed))
    for group in length_groups([len(perturbed.ids) for _, perturbed in changed]):
        batch = [changed[member] for member in group]
        traces = decoder.trace([perturbed.ids[:-1] for _, perturbed in batch], clean.trace)
        for (place, perturbed), trace in zip(batch, traces, strict=True):
            own = Prediction.of(decoder, trace.final[trace.shared :])
            yield place, clean.compare(perturbed, trace, own.after(clean.prediction, trace.shared))


class _CleanPass:
    def __init__(self, decoder: Decoder, passage: Passage) -> None:
        self.passage = passage
        # The last token is only ever a target.
        (self.trace,) = decoder.trace([passage.ids[:-1]])
        self.prediction = Prediction.of(decoder, self.trace.final)
        self.losses = self.prediction.losses(passage.ids[1:])
        self.directions = _directions(self.trace)

    def compare(self, perturbed: Perturbed, trace: Trace, noisy: Prediction) -> Observation:
        clean, passage = self.prediction, self.passage
        losses = noisy.losses(perturbed.ids[1:])
        rises = [
            losses[j - 1] - self.losses[i - 1] for j, i in perturbed.untouched.items() if i * j
        ]
        by_place = clean.same_places(noisy)
        aligned = [
            (i, j)
            for j, i in perturbed.sources.items()
            if i < len(clean.best) and j < len(noisy.best)
        ]
        pairs = list(dict.fromkeys([*by_place, *aligned]))
        kl = dict(zip(pairs, clean.kl(noisy, pairs), strict=True))
        aligned_outputs = [clean.best[i] for i, _ in aligned], [noisy.best[j] for _, j in aligned]
        behaviour = {
            "changed": perturbed.changed,
            "nll": losses.mean(),
            "nll_rise": losses.mean() - self.losses.mean(),
            "untouched_nll_rise": _mean(rises),
            "kl": _mean([kl[pair] for pair in by_place]),
            "aligned_kl": _mean([kl[pair] for pair in aligned]),
            "input_divergence": perturbed.input_divergence,
            "aligned_input_divergence": passage.token_divergence(*perturbed.common_span),
            "output_divergence": passage.token_divergence(clean.best, noisy.best),
            "aligned_output_divergence": (
                passage.token_divergence(*aligned_outputs) if aligned else np.nan
            ),
        }
        directions = _directions(trace)
        similarity = [self._similarity(directions, chosen) for chosen in (by_place, aligned)]
        entropy = torch.stack([layer.entropy.mean(0) for layer in trace.layers])
        return Observation(behaviour, np.stack(similarity, axis=1), entropy.cpu().numpy())

    def _similarity(
        self, directions: Sequence[torch.Tensor], pairs: Sequence[Pair]
    ) -> NDArray[np.float64]:
        if not pairs:
            return np.full(len(directions), np.nan)
        first, second = torch.tensor(pairs, device=directions[0].device).T
        means = [
            (clean.index_select(0, first) * noisy.index_select(0, second)).sum(-1).mean()
            for clean, noisy in zip(self.directions, directions, strict=True)
        ]
        return torch.stack(means).clamp(-1, 1).cpu().double().numpy()


def _directions(trace: Trace) -> list[torch.Tensor]:
    return [torch.nn.functional.normalize(state, dim=-1) for state in trace.states]


def _mean(values: Sequence[float]) -> float:
    return float(np.mean(values)) if values else np.nan
