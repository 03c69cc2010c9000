"""One clean pass of each text, compared with a pass under every condition of noise."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from rapidfuzz.distance import Prefix

from harness.access.batches import length_groups
from harness.jobs import Context, Output
from harness.measure.causal import passages
from harness.measure.causal.decoder import Decoder, LayerTrace, decoder_of, spans_of
from harness.measure.causal.jobs import Noise, NoisyPass
from harness.measure.causal.noise import Passage, Perturbed
from harness.measure.causal.pairs import Pair, RowPairs
from harness.measure.causal.predictions import CleanSlab, Floats, predict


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
            yield place, clean.observation(perturbed, clean.reading, {})
        else:
            changed.append((place, perturbed))
    for group in length_groups([len(perturbed.ids) for _, perturbed in changed]):
        places, versions = zip(*(changed[member] for member in group), strict=True)
        yield from zip(places, clean.compare(versions), strict=True)


class _Reading(NamedTuple):
    """What a model made of each position of one sequence."""

    best: list[int]
    log_totals: Floats
    final: torch.Tensor
    entropy: torch.Tensor  # (positions, layers, heads)

    def joined(self, start: int, other: "_Reading", own: slice) -> "_Reading":
        """This one up to `start`, and then some rows of another."""
        return _Reading(
            self.best[:start] + other.best[own],
            np.concatenate([self.log_totals[:start], other.log_totals[own]]),
            torch.cat([self.final[:start], other.final[own]]),
            torch.cat([self.entropy[:start], other.entropy[own]]),
        )


class _CleanPass:
    def __init__(self, decoder: Decoder, passage: Passage) -> None:
        self.decoder, self.passage = decoder, passage
        # The last token is only ever a target.
        (self.trace,) = decoder.trace([passage.ids[:-1]])
        self.rows = len(self.trace.ids)
        slabs = list(decoder.output.slabs(self.trace.final))
        self.slabs = [CleanSlab.of(slab, self.rows) for slab in slabs]
        found = predict(slabs, RowPairs([], self.rows, self.rows, decoder.device), self.slabs)
        entropy = torch.stack([layer.entropy for layer in self.trace.layers], dim=1)
        self.reading = _Reading(found.best, found.log_totals, self.trace.final, entropy)
        self.losses = self._losses(self.reading, passage.ids)

    def compare(self, versions: Sequence[Perturbed]) -> Iterator[Observation]:
        """What a version has in common with the clean text is not run again, but one row is."""
        starts = [Prefix.similarity(version.ids[:-2], self.trace.ids) for version in versions]
        suffixes = [version.ids[start:-1] for version, start in zip(versions, starts, strict=True)]
        spans = spans_of(list(map(len, suffixes)))
        wanted = [
            [(i, j) for i, j in dict.fromkeys(chain(*_pairings(version))) if j >= start]
            for version, start in zip(versions, starts, strict=True)
        ]
        stacked = [
            (i, own.start + j - start)
            for pairs, own, start in zip(wanted, spans, starts, strict=True)
            for i, j in pairs
        ]
        rows = RowPairs(stacked, self.rows, spans[-1].stop, self.decoder.device)
        reading, compared = self._run(suffixes, starts, rows)
        for member, its in enumerate(spans_of(list(map(len, wanted)))):
            whole = self.reading.joined(starts[member], reading, spans[member])
            own = dict(zip(wanted[member], compared[its], strict=True))
            yield self.observation(versions[member], whole, own)

    def _run(
        self, suffixes: Sequence[Sequence[int]], starts: Sequence[int], rows: RowPairs
    ) -> tuple[_Reading, Floats]:
        """A reading of the stacked suffixes, and each pair's KL and cosines of hidden states."""
        cosines, entropies, clean_layers = [], [], iter(self.trace.layers)

        def watch(layer: LayerTrace) -> None:
            cosines.append(rows.cosines(next(clean_layers).state, layer.state))
            entropies.append(layer.entropy)

        final = self.decoder.resume(suffixes, starts, self.trace, watch)
        cosines.append(rows.cosines(self.trace.final, final))
        found = predict(self.decoder.output.slabs(final), rows, self.slabs)
        reading = _Reading(found.best, found.log_totals, final, torch.stack(entropies, dim=1))
        return reading, np.column_stack([found.kl, torch.stack(cosines, dim=1).cpu().numpy()])

    def observation(
        self, perturbed: Perturbed, reading: _Reading, compared: Mapping[Pair, Floats]
    ) -> Observation:
        """`compared` holds the KL, then the cosines, of each pair past the shared prefix."""
        clean, passage = self.reading, self.passage
        losses = self._losses(reading, perturbed.ids)
        targets = [(i, j) for j, i in perturbed.untouched.items() if i > 0 and j > 0]
        rises = [losses[j - 1] - self.losses[i - 1] for i, j in targets]
        pairings = _pairings(perturbed)
        (kl, by_place), (aligned_kl, aligned) = (self._means(each, compared) for each in pairings)
        outputs = [clean.best[i] for i, _ in pairings[1]], [reading.best[j] for _, j in pairings[1]]
        behaviour = {
            "changed": perturbed.changed,
            "nll": losses.mean(),
            "nll_rise": losses.mean() - self.losses.mean(),
            "untouched_nll_rise": float(np.mean(rises)) if rises else np.nan,
            "kl": kl,
            "aligned_kl": aligned_kl,
            "input_divergence": perturbed.input_divergence,
            "aligned_input_divergence": passage.token_divergence(*perturbed.common_span),
            "output_divergence": passage.token_divergence(clean.best, reading.best),
            "aligned_output_divergence": (
                passage.token_divergence(*outputs) if pairings[1] else np.nan
            ),
        }
        similarity = np.column_stack([by_place, aligned])
        return Observation(behaviour, similarity, reading.entropy.mean(0).cpu().numpy())

    def _means(
        self, pairs: Sequence[Pair], compared: Mapping[Pair, Floats]
    ) -> tuple[float, Floats]:
        """The mean KL, and the mean cosine of each hidden state."""
        in_prefix = np.array([0.0] + [1.0] * (self.decoder.layers + 1))
        rows = [compared[i, j] if i != j else compared.get((i, j), in_prefix) for i, j in pairs]
        means = np.mean(rows, axis=0) if rows else np.full_like(in_prefix, np.nan)
        return means[0], means[1:]

    def _losses(self, reading: _Reading, ids: Sequence[int]) -> Floats:
        return reading.log_totals - self.decoder.output.logits(reading.final, ids[1:])


def _pairings(perturbed: Perturbed) -> tuple[list[Pair], list[Pair]]:
    """The positions whose predictions are compared: place by place, and aligned."""
    clean, noisy = len(perturbed.clean_ids) - 1, len(perturbed.ids) - 1
    aligned = [(i, j) for j, i in perturbed.sources.items() if i < clean and j < noisy]
    return [(place, place) for place in range(min(clean, noisy))], aligned
