"""Running a BERT-style encoder on texts laid end to end, so that no work goes into padding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby
from operator import attrgetter
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from harness.access.batches import TOKEN_BUDGET, length_groups
from harness.access.models import LoadedModel
from harness.jobs import ExperimentError


class Block(NamedTuple):
    query: Any
    key: Any
    value: Any
    merge: Any
    attention_norm: Any
    widen: Any
    activation: Any
    narrow: Any
    output_norm: Any


@dataclass(frozen=True)
class Layout:
    blocks: str  # the path to the list of blocks
    parts: Block  # the paths inside each


BERT = Layout(
    "encoder.layer",
    Block(
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "attention.output.LayerNorm",
        "intermediate.dense",
        "intermediate.intermediate_act_fn",
        "output.dense",
        "output.LayerNorm",
    ),
)
DISTILBERT = Layout(
    "transformer.layer",
    Block(
        "attention.q_lin",
        "attention.k_lin",
        "attention.v_lin",
        "attention.out_lin",
        "sa_layer_norm",
        "ffn.lin1",
        "ffn.activation",
        "ffn.lin2",
        "output_layer_norm",
    ),
)
LAYOUTS = {"bert": BERT, "distilbert": DISTILBERT, "roberta": BERT, "xlm-roberta": BERT}


@dataclass(frozen=True)
class Pack:
    """Sequences laid end to end, with those of one length side by side."""

    places: list[int]  # of its sequences among those given
    lengths: list[int]
    ids: Tensor
    positions: Tensor

    @property
    def starts(self) -> list[int]:
        return list(accumulate(self.lengths[:-1], initial=0))


class Encoder:
    """A model's own layers, called on packed tokens. Hidden state 0 is the embedding's output."""

    def __init__(self, model: LoadedModel, *, budget: int = TOKEN_BUDGET) -> None:
        config = model.network.config
        if config.model_type not in LAYOUTS:
            raise ExperimentError(
                f"{model.name} has the {config.model_type} layout. This experiment needs one of"
                f" these: {', '.join(LAYOUTS)}."
            )
        layout, base = LAYOUTS[config.model_type], model.network.base_model
        self.model = model
        self.budget = budget
        self.embeddings = base.embeddings
        self.blocks = [
            Block(*attrgetter(*layout.parts)(block)) for block in base.get_submodule(layout.blocks)
        ]
        self.heads: int = config.num_attention_heads
        self.max_tokens: int = model.max_tokens or 0
        self.first_position: int = config.max_position_embeddings - self.max_tokens

    def tensor(self, numbers: Any) -> Tensor:
        return torch.as_tensor(numbers, dtype=torch.long, device=self.model.device)

    def packs(self, sequences: Sequence[Sequence[int]]) -> Iterator[Pack]:
        for places in length_groups([len(sequence) for sequence in sequences], self.budget):
            lengths = [len(sequences[place]) for place in places]
            ids = list(chain.from_iterable(sequences[place] for place in places))
            positions = list(chain.from_iterable(map(range, lengths)))
            yield Pack(places, lengths, self.tensor(ids), self.tensor(positions))

    def embed(self, ids: Tensor, positions: Tensor) -> Tensor:
        """Hidden state 0, which depends on a token and its position but not on its neighbours."""
        shifted = positions + self.first_position
        return self.embeddings(input_ids=ids[None], position_ids=shifted[None])[0]

    def states(self, pack: Pack, *, to_classify: bool = False) -> Iterator[Tensor]:
        """Each hidden state in turn, as (tokens, width).

        A classifier reads only the first token of a text. So with `to_classify` the last block
        works on those rows alone, and the last state is (texts, width).
        """
        state = self.embed(pack.ids, pack.positions)
        yield state
        for number, block in enumerate(self.blocks, 1):
            rows = state[pack.starts] if to_classify and number == len(self.blocks) else state
            mixed = self._attend(block.query(rows), block.key(state), block.value(state), pack)
            state = block.attention_norm(block.merge(mixed).add_(rows))
            wide = block.activation(block.widen(state))
            state = block.output_norm(block.narrow(wide).add_(state))
            yield state

    def hidden_states(self, sequences: Sequence[Sequence[int]]) -> list[Tensor]:
        """For each sequence, (layers + 1, tokens, width)."""
        found: dict[int, Tensor] = {}
        for pack in self.packs(sequences):
            stacked = torch.stack(list(self.states(pack)))
            found.update(zip(pack.places, stacked.split(pack.lengths, dim=1), strict=True))
        return [found[place] for place in range(len(sequences))]

    def head(self, first_rows: Tensor) -> Tensor:
        """The logits, given the last state of each text's first token."""
        network = self.model.network
        match network.config.model_type:
            case "bert":
                return network.classifier(network.bert.pooler(first_rows[:, None]))
            case "distilbert":
                return network.classifier(network.pre_classifier(first_rows).relu())
            case _:
                return network.classifier(first_rows[:, None])

    def logits(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """(sequences, classes)"""
        found: dict[int, Tensor] = {}
        for pack in self.packs(sequences):
            found.update(zip(pack.places, self.pack_logits(pack), strict=True))
        return torch.stack([found[place] for place in range(len(sequences))])

    def pack_logits(self, pack: Pack) -> Tensor:
        for state in self.states(pack, to_classify=True):
            last = state
        return self.head(last)

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor, pack: Pack) -> Tensor:
        """Texts of one length form one batch, which needs no mask."""
        runs = [(len(list(same)), length) for length, same in groupby(pack.lengths)]
        texts = [count for count, _ in runs]
        tokens = [count * length for count, length in runs]
        width = keys.shape[1]
        asking = queries.split(tokens if len(queries) == len(keys) else texts)
        mixed = []
        for count, *parts in zip(
            texts, asking, keys.split(tokens), values.split(tokens), strict=True
        ):
            shape = (count, -1, self.heads, width // self.heads)
            query, key, value = (part.view(shape).transpose(1, 2) for part in parts)
            attended = functional.scaled_dot_product_attention(query, key, value)
            mixed.append(attended.transpose(1, 2).reshape(-1, width))
        return torch.cat(mixed)
