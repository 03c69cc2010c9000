"""Noise sweeps and ablations the plain way: batched transformers, hooks and whole logits."""

from contextlib import contextmanager

import numpy as np
import torch
import transformers
from rapidfuzz.distance import Levenshtein
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

BATCH = 8
BEHAVIOUR = ("nll", "untouched_nll_rise", "kl", "aligned_kl", "output_divergence")


def load(path, attention):
    network = transformers.AutoModelForCausalLM.from_pretrained(
        path, dtype=torch.float32, attn_implementation=attention
    )
    return network.eval(), transformers.AutoTokenizer.from_pretrained(path)


def forward(network, sequences, **options):
    """Padding is on the right, where no earlier position can see it."""
    ids = pad_sequence([torch.tensor(ids[:-1]) for ids in sequences], batch_first=True)
    return network(ids, use_cache=False, **options)


def output_divergence(tokenizer, first, second):
    texts = [
        tokenizer.decode(logs.argmax(-1), clean_up_tokenization_spaces=False)
        for logs in (first, second)
    ]
    return Levenshtein.distance(*texts) / max(map(len, texts))


def kl(clean, noisy):
    common = min(len(clean), len(noisy))
    pointwise = functional.kl_div(noisy[:common], clean[:common], log_target=True, reduction="none")
    return pointwise.sum(-1).mean().item()


def passes(network, sequences):
    """Log probabilities, losses, hidden states and head entropies of each sequence."""
    for start in range(0, len(sequences), BATCH):
        batch = sequences[start : start + BATCH]
        output = forward(network, batch, output_hidden_states=True, output_attentions=True)
        for row, ids in enumerate(batch):
            size = len(ids) - 1
            logs = output.logits[row, :size].log_softmax(-1)
            losses = functional.nll_loss(logs, torch.tensor(ids[1:]), reduction="none")
            states = torch.stack([state[row, :size] for state in output.hidden_states])
            maps = [weights[row, :, :size, :size] for weights in output.attentions]
            entropy = torch.stack([torch.special.entr(m).sum(-1).mean(-1) for m in maps])
            yield logs, losses, states, entropy


@torch.inference_mode()
def sweep(network, tokenizer, clean_ids, versions):
    """For each perturbed version: BEHAVIOUR, similarity (states, 2) and entropy (layers, heads)."""
    results = passes(network, [clean_ids, *(version.ids for version in versions)])
    clean_logs, clean_losses, clean_states, _ = next(results)
    found = []
    for version, (logs, losses, states, entropy) in zip(versions, results, strict=True):
        common = min(len(logs), len(clean_logs))
        pairs = [
            (i, j) for j, i in version.sources.items() if i < len(clean_logs) and j < len(logs)
        ]
        first, second = [i for i, _ in pairs], [j for _, j in pairs]
        kept = [
            (i - 1, j - 1)
            for j, i in version.sources.items()
            if i > 0 and j > 0 and clean_ids[i] == version.ids[j]
        ]
        rise = losses[[j for _, j in kept]].mean() - clean_losses[[i for i, _ in kept]].mean()
        by_place = kl(clean_logs, logs)
        behaviour = [
            losses.mean().item(),
            rise.item(),
            by_place,
            by_place
            if first == second == [*range(common)]
            else kl(clean_logs[first], logs[second]),
            output_divergence(tokenizer, clean_logs, logs),
        ]
        similarity = [
            functional.cosine_similarity(clean_states[:, a], states[:, b], dim=-1).mean(-1)
            for a, b in [(slice(common), slice(common)), (first, second)]
        ]
        found.append((np.array(behaviour), torch.stack(similarity, 1).numpy(), entropy.numpy()))
    return found


def output_projection(network, layer):
    if network.config.model_type == "gpt2":
        return network.transformer.h[layer].attn.c_proj
    return network.model.layers[layer].self_attn.o_proj


@contextmanager
def hooked(network, layer, index, method):
    def zeroed(values):
        width = values.shape[-1] // network.config.num_attention_heads
        values[..., index * width : (index + 1) * width] = 0

    projection = output_projection(network, layer)
    if method == "head":
        handle = projection.register_forward_pre_hook(lambda _, inputs: zeroed(inputs[0]))
    else:
        handle = projection.register_forward_hook(lambda _, inputs, output: zeroed(output))
    with handle:
        yield


@torch.inference_mode()
def distances(network, tokenizer, clean_ids, noisy_ids):
    """Output divergence and KL from the clean sequence to each noisy one."""
    sequences = [clean_ids, *noisy_ids]
    rows = zip(forward(network, sequences).logits, sequences, strict=True)
    clean, *noisy = (logits[: len(ids) - 1].log_softmax(-1) for logits, ids in rows)
    return np.array(
        [[output_divergence(tokenizer, clean, logs), kl(clean, logs)] for logs in noisy]
    )
