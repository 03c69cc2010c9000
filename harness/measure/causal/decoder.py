"""Forward passes that can start part of the way along a text, or part of the way up a model.

The tokens of several sequences are stacked as rows of one matrix, so nothing is ever padded.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from harness.access.models import LoadedModel
from harness.measure.causal.jobs import Method, NamedHead
from harness.measure.causal.layouts import layout_of
from harness.measure.causal.predictions import OutputLayer

# glibc hands free memory back to the system beyond twice the largest block that was ever freed, up
# to 32 MiB (see mallopt). Freeing such a block once saves each layer from faulting its pages in.
HEAP_BYTES = 31 << 20


class LayerTrace(NamedTuple):
    """What one layer saw and did. Positions come first in every tensor."""

    state: Tensor  # its input
    keys: Tensor
    values: Tensor
    heads: Tensor  # their outputs side by side, before the output projection
    entropy: Tensor  # of each head's attention, in nats


@dataclass(frozen=True)
class Trace:
    ids: Sequence[int]
    layers: Sequence[LayerTrace]
    final: Tensor  # after the last norm


class Cut(NamedTuple):
    """A pass to be made again with one head ablated."""

    trace: Trace
    head: NamedHead
    method: Method


class Decoder:
    def __init__(self, model: LoadedModel) -> None:
        torch.empty(HEAP_BYTES, dtype=torch.uint8)
        self.layout = layout_of(model)
        self.device = model.device
        self.layers: int = model.network.config.num_hidden_layers
        self.heads: int = model.network.config.num_attention_heads
        self.output = OutputLayer(model.network.get_output_embeddings().weight)

    @torch.inference_mode()
    def trace(self, sequences: Sequence[Sequence[int]]) -> list[Trace]:
        """A full pass of each sequence, with all that another needs to resume from it."""
        layers: list[LayerTrace] = []
        final = self.resume(sequences, [0] * len(sequences), None, layers.append)
        return [
            Trace(ids, [LayerTrace(*(part[own] for part in each)) for each in layers], final[own])
            for ids, own in zip(sequences, spans_of(list(map(len, sequences))), strict=True)
        ]

    @torch.inference_mode()
    def resume(
        self,
        suffixes: Sequence[Sequence[int]],
        starts: Sequence[int],
        clean: Trace | None,
        watch: Callable[[LayerTrace], None],
    ) -> Tensor:
        """The final states of suffixes, each of which follows `clean` up to its start.

        `watch` is shown each layer in turn, with the suffixes' rows stacked as in the result.
        """
        sizes = [len(suffix) for suffix in suffixes]
        positions = self._positions(starts, sizes)
        ids = torch.tensor([token for suffix in suffixes for token in suffix], device=self.device)
        state = self.layout.embed(ids, positions)
        for layer in range(self.layers):
            queries, keys, values = self.layout.project(layer, state, positions)
            earlier = clean.layers[layer] if clean else None
            attended = [
                _attend(queries[own], keys[own], values[own], earlier, start)
                for start, own in zip(starts, spans_of(sizes), strict=True)
            ]
            outputs, entropies = zip(*attended, strict=True)
            heads = torch.cat(outputs).flatten(1)
            watch(LayerTrace(state, keys, values, heads, torch.cat(entropies)))
            state = self._finish_layer(layer, state, self.layout.merge(layer, heads))
        return self.layout.final_norm(state)

    @torch.inference_mode()
    def ablated(self, cuts: Sequence[Cut]) -> list[Tensor]:
        """The final states of each pass. It joins the batch at its head's own layer."""
        order = sorted(range(len(cuts)), key=lambda place: cuts[place].head.layer)
        sizes = [len(cuts[place].trace.ids) for place in order]
        spans = dict(zip(order, spans_of(sizes), strict=True))
        positions = self._positions([0] * len(sizes), sizes)
        state = cuts[0].trace.final[:0]
        for layer in range(cuts[order[0]].head.layer, self.layers):
            outputs = []
            if running := [spans[place] for place in order if cuts[place].head.layer < layer]:
                parts = self.layout.project(layer, state, positions[: len(state)])
                outputs = [_attend_unwatched(*(part[own] for part in parts)) for own in running]
            joining = [(cuts[n], spans[n]) for n in order if cuts[n].head.layer == layer]
            traced = [cut.trace.layers[layer] for cut, _ in joining]
            state = torch.cat([state, *(each.state for each in traced)]) if traced else state
            heads = torch.cat([*outputs, *(each.heads for each in traced)])
            update = self.layout.merge(layer, self._zeroed(heads, joining, "head"))
            state = self._finish_layer(layer, state, self._zeroed(update, joining, "channels"))
        final = self.layout.final_norm(state)
        return [final[spans[place]] for place in range(len(cuts))]

    def _zeroed(self, rows: Tensor, cuts: Sequence[tuple[Cut, slice]], method: Method) -> Tensor:
        for cut, own in cuts:
            if cut.method == method:
                rows[own].tensor_split(self.heads, dim=1)[cut.head.index].zero_()
        return rows

    def _finish_layer(self, layer: int, state: Tensor, attention_update: Tensor) -> Tensor:
        middle = attention_update.add_(state)
        return self.layout.feed_forward(layer, middle).add_(middle)

    def _positions(self, starts: Sequence[int], sizes: Sequence[int]) -> Tensor:
        spans = [torch.arange(a, a + size) for a, size in zip(starts, sizes, strict=True)]
        return torch.cat(spans).to(self.device)


_decoders: WeakKeyDictionary[LoadedModel, Decoder] = WeakKeyDictionary()


def decoder_of(model: LoadedModel) -> Decoder:
    """Kept as long as its model, since it holds repacked weights."""
    if model not in _decoders:
        _decoders[model] = Decoder(model)
    return _decoders[model]


def spans_of(sizes: Sequence[int]) -> list[slice]:
    """The rows of each of several stacked sequences."""
    return [slice(*ends) for ends in pairwise([0, *accumulate(sizes)])]


def _attend(
    queries: Tensor, keys: Tensor, values: Tensor, earlier: LayerTrace | None, start: int
) -> tuple[Tensor, Tensor]:
    """The heads' outputs and entropies, for positions that follow `start` earlier ones."""
    if earlier and start:
        keys = torch.cat([earlier.keys[:start], keys])
        values = torch.cat([earlier.values[:start], values])
    # Finite, so that a masked key adds 0 to the entropy where infinity would add NaN.
    future = queries.new_full((len(queries), len(keys)), -1e30).triu_(start + 1)
    scores = torch.baddbmm(future, queries.transpose(0, 1), keys.permute(1, 2, 0))
    weights = scores.softmax(-1)
    entropy = torch.log_softmax(scores, -1, out=scores).mul_(weights).sum(-1).neg_()
    return (weights @ values.transpose(0, 1)).transpose(0, 1), entropy.T


def _attend_unwatched(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """The heads' outputs alone, for which torch has a faster kernel."""
    queries, keys, values = (part.transpose(0, 1)[None] for part in (queries, keys, values))
    heads = scaled_dot_product_attention(queries, keys, values, is_causal=True, scale=1)
    return heads[0].transpose(0, 1).flatten(1)
