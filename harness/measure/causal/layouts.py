"""The GPT-2 and Llama layouts behind one interface, on rows of tokens from any sequences."""

from typing import Any, Protocol

import torch
from torch import Tensor
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb

from harness.access.gelu import FrozenGeluLinear
from harness.access.models import LoadedModel
from harness.jobs import ExperimentError


class Layout(Protocol):
    def embed(self, ids: Tensor, positions: Tensor) -> Tensor: ...

    def project(self, layer: int, state: Tensor, positions: Tensor) -> tuple[Tensor, ...]:
        """Scaled queries, keys and values, each (rows, heads, size of a head)."""

    def merge(self, layer: int, heads: Tensor) -> Tensor:
        """The attention's output projection."""

    def feed_forward(self, layer: int, state: Tensor) -> Tensor: ...

    def final_norm(self, state: Tensor) -> Tensor: ...


class Gpt2:
    def __init__(self, body: Any) -> None:
        self.body = body
        widen = [block.mlp.c_fc for block in body.h]
        self._with_gelu = [FrozenGeluLinear(each.weight.T, each.bias) for each in widen]

    def embed(self, ids: Tensor, positions: Tensor) -> Tensor:
        return self.body.wte(ids) + self.body.wpe(positions)

    def project(self, layer: int, state: Tensor, positions: Tensor) -> tuple[Tensor, ...]:
        block = self.body.h[layer]
        joint = block.attn.c_attn(block.ln_1(state)).unflatten(1, (3, block.attn.num_heads, -1))
        queries, keys, values = joint.unbind(1)
        return queries.mul_(block.attn.scaling), keys, values

    def merge(self, layer: int, heads: Tensor) -> Tensor:
        return self.body.h[layer].attn.c_proj(heads)

    def feed_forward(self, layer: int, state: Tensor) -> Tensor:
        block = self.body.h[layer]
        normed = block.ln_2(state)
        if self.body.config.activation_function == "gelu_new":
            return block.mlp.c_proj(self._with_gelu[layer](normed))
        return block.mlp(normed)

    def final_norm(self, state: Tensor) -> Tensor:
        return self.body.ln_f(state)


class Llama:
    def __init__(self, body: Any) -> None:
        self.body = body

    def embed(self, ids: Tensor, positions: Tensor) -> Tensor:
        return self.body.embed_tokens(ids)

    def project(self, layer: int, state: Tensor, positions: Tensor) -> tuple[Tensor, ...]:
        block = self.body.layers[layer]
        attention, normed = block.self_attn, block.input_layernorm(state)
        queries, keys, values = (
            projection(normed).unflatten(1, (-1, attention.head_dim))
            for projection in (attention.q_proj, attention.k_proj, attention.v_proj)
        )
        cos, sin = self.body.rotary_emb(state, positions[None])
        queries, keys = apply_rotary_pos_emb(queries, keys, cos[0], sin[0])
        groups = attention.num_key_value_groups
        keys, values = (torch.repeat_interleave(part, groups, dim=1) for part in (keys, values))
        return queries.mul_(attention.scaling), keys, values

    def merge(self, layer: int, heads: Tensor) -> Tensor:
        return self.body.layers[layer].self_attn.o_proj(heads)

    def feed_forward(self, layer: int, state: Tensor) -> Tensor:
        block = self.body.layers[layer]
        return block.mlp(block.post_attention_layernorm(state))

    def final_norm(self, state: Tensor) -> Tensor:
        return self.body.norm(state)


# By model type, since look-alikes such as Gemma add steps that would be skipped without a sign.
LAYOUTS: dict[str, type[Gpt2 | Llama]] = {
    "gpt2": Gpt2,
    "llama": Llama,
    "mistral": Llama,
    "qwen2": Llama,
}


def layout_of(model: LoadedModel) -> Layout:
    model_type = model.network.config.model_type
    if model_type not in LAYOUTS:
        raise ExperimentError(
            f"{model.name} is of type {model_type}, whose layers this experiment cannot open."
            f" Name a model of type {', '.join(LAYOUTS)}."
        )
    return LAYOUTS[model_type](model.network.base_model)
