"""Forward passes that can start part of the way along a text, or part of the way up a model.

The tokens of several sequences are stacked as rows of one matrix, so nothing is ever padded.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import torch
from rapidfuzz.distance import Prefix
from torch import Tensor

from harness.access.models import LoadedModel
from harness.measure.causal.jobs import Method, NamedHead
from harness.measure.causal.layouts import layout_of
from harness.measure.causal.predictions import OutputLayer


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
    shared: int  # leading positions that were taken from the clean pass
    layers: Sequence[LayerTrace]
    final: Tensor  # after the last norm

    @property
    def states(self) -> list[Tensor]:
        """As transformers numbers its hidden states."""
        return [*(layer.state for layer in self.layers), self.final]


class Decoder:
    def __init__(self, model: LoadedModel) -> None:
        self.layout = layout_of(model)
        self.device = model.device
        self.layers: int = model.network.config.num_hidden_layers
        self.heads: int = model.network.config.num_attention_heads
        self.output = OutputLayer(model.network.get_output_embeddings().weight)

    @torch.inference_mode()
    def trace(self, sequences: Sequence[Sequence[int]], clean: Trace | None = None) -> list[Trace]:
        """A full pass of each sequence. What it has in common with `clean` is not run again."""
        starts = [Prefix.similarity(ids[:-1], clean.ids) if clean else 0 for ids in sequences]
        suffixes = [ids[start:] for ids, start in zip(sequences, starts, strict=True)]
        sizes = [len(suffix) for suffix in suffixes]
        positions = self._positions(starts, sizes)
        ids = torch.tensor([token for suffix in suffixes for token in suffix], device=self.device)
        state = self.layout.embed(ids, positions)
        traced: list[list[LayerTrace]] = [[] for _ in sequences]
        for layer in range(self.layers):
            parts = (state, *self.layout.project(layer, state, positions))
            rows = zip(starts, traced, *(part.split(sizes) for part in parts), strict=True)
            outputs = []
            for start, layers, *own in rows:
                layers.append(_traced_layer(own, clean.layers[layer] if clean else None, start))
                outputs.append(layers[-1].heads[start:])
            state = self._finish_layer(layer, state, self.layout.merge(layer, torch.cat(outputs)))
        finals = self.layout.final_norm(state).split(sizes)
        return [
            Trace(sequence, start, layers, _joined(clean.final, start, final) if clean else final)
            for sequence, start, layers, final in zip(
                sequences, starts, traced, finals, strict=True
            )
        ]

    @torch.inference_mode()
    def ablated(self, traces: Sequence[Trace], head: NamedHead, method: Method) -> Sequence[Tensor]:
        """The final states of each pass under an ablation, resumed from the head's own layer."""
        sizes = [len(trace.ids) for trace in traces]
        positions = self._positions([0] * len(sizes), sizes)
        state = torch.cat([trace.layers[head.layer].state for trace in traces])
        heads = torch.cat([trace.layers[head.layer].heads for trace in traces])
        if method == "head":
            heads.chunk(self.heads, dim=1)[head.index].zero_()
        update = self.layout.merge(head.layer, heads)
        if method == "channels":
            update.tensor_split(self.heads, dim=1)[head.index].zero_()
        state = self._finish_layer(head.layer, state, update)
        for layer in range(head.layer + 1, self.layers):
            parts = (part.split(sizes) for part in self.layout.project(layer, state, positions))
            outputs = [
                _mix(_scores(queries, keys).softmax(-1), values)
                for queries, keys, values in zip(*parts, strict=True)
            ]
            state = self._finish_layer(layer, state, self.layout.merge(layer, torch.cat(outputs)))
        return self.layout.final_norm(state).split(sizes)

    def _finish_layer(self, layer: int, state: Tensor, attention_update: Tensor) -> Tensor:
        middle = attention_update.add_(state)
        return self.layout.feed_forward(layer, middle).add_(middle)

    def _positions(self, starts: Sequence[int], sizes: Sequence[int]) -> Tensor:
        spans = [torch.arange(a, a + size) for a, size in zip(starts, sizes, strict=True)]
        return torch.cat(spans).to(self.device)


_decoders: WeakKeyDictionary[LoadedModel, Decoder] = WeakKeyDictionary()


def decoder_of(model: LoadedModel) -> Decoder:
    """Kept as long as its model, since it holds the repacked output layer."""
    if model not in _decoders:
        _decoders[model] = Decoder(model)
    return _decoders[model]


def _traced_layer(own: Sequence[Tensor], clean: LayerTrace | None, start: int) -> LayerTrace:
    state, queries, keys, values = own
    if clean:
        keys, values = _joined(clean.keys, start, keys), _joined(clean.values, start, values)
    scores = _scores(queries, keys)
    weights = scores.softmax(-1)
    heads = _mix(weights, values)
    entropy = -scores.log_softmax(-1).mul_(weights).sum(-1).T
    if clean:
        state = _joined(clean.state, start, state)
        heads, entropy = _joined(clean.heads, start, heads), _joined(clean.entropy, start, entropy)
    return LayerTrace(state, keys, values, heads, entropy)


def _joined(clean: Tensor, start: int, own: Tensor) -> Tensor:
    return torch.cat([clean[:start], own]) if start else own


def _scores(queries: Tensor, keys: Tensor) -> Tensor:
    """(heads, queries, keys), where the queries are those of the last positions."""
    # Finite, so that a masked key adds 0 to the entropy where infinity would add NaN.
    future = queries.new_full((len(queries), len(keys)), -1e30).triu_(len(keys) - len(queries) + 1)
    return torch.baddbmm(future, queries.transpose(0, 1), keys.permute(1, 2, 0))


def _mix(weights: Tensor, values: Tensor) -> Tensor:
    return (weights @ values.transpose(0, 1)).transpose(0, 1).flatten(1)
