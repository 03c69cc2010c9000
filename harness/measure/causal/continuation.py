"""Greedy continuations of a clean prompt and of its noisy versions."""

from collections.abc import Iterator, Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from harness.access.batches import length_groups
from harness.access.models import LoadedModel
from harness.jobs import Context, Output
from harness.measure.causal import passages
from harness.measure.causal.jobs import Continuation
from harness.measure.causal.noise import Passage

# A step of generation has one row for each prompt, so it takes many prompts to fill a product.
TOKEN_BUDGET = 4096


def continue_greedily(jobs: Sequence[Continuation], context: Context) -> Iterator[Output]:
    model, texts = passages.load(jobs[0].passages, context)
    # Noisy prompts are not cut to length: each must end where its clean prompt ends.
    prompts = [
        Passage(model.tokenizer, passage.decode(passage.ids), passage.key, length=None)
        for passage in texts.values()
    ]
    noisy = [[prompt.perturb(job.noise) for prompt in prompts] for job in jobs]
    versions = [each.ids for each in prompts] + [each.ids for column in noisy for each in column]
    distinct = list(dict.fromkeys(map(tuple, versions)))
    longest = max(job.new_tokens for job in jobs)
    passages.require_room(model, max(map(len, distinct)) + longest)
    continued: dict[tuple[int, ...], list[int]] = {}
    for group in length_groups([len(ids) for ids in distinct], TOKEN_BUDGET):
        batch = [distinct[place] for place in group]
        continued.update(zip(batch, _greedy(model, batch, longest), strict=True))
        context.progress(len(continued) / len(distinct))
    for job, column in zip(jobs, noisy, strict=True):
        outputs = [
            prompt.token_divergence(
                continued[tuple(prompt.ids)][: job.new_tokens],
                continued[tuple(perturbed.ids)][: job.new_tokens],
            )
            for prompt, perturbed in zip(prompts, column, strict=True)
        ]
        yield Output(
            rows={
                "text": list(texts),
                "input_divergence": [perturbed.input_divergence for perturbed in column],
                "output_divergence": outputs,
            }
        )


@torch.inference_mode()
def _greedy(model: LoadedModel, prompts: Sequence[Sequence[int]], count: int) -> list[list[int]]:
    """Not `generate`, which would add the penalties and stops that a model's files ask for."""
    rows = [torch.tensor(prompt, device=model.device) for prompt in prompts]
    ids = pad_sequence(rows, batch_first=True, padding_side="left")
    mask = pad_sequence([torch.ones_like(r) for r in rows], batch_first=True, padding_side="left")
    positions = (mask.cumsum(1) - 1).clamp(min=0)
    cache, steps = None, []
    for _ in range(count):
        output = model.network(
            input_ids=ids,
            attention_mask=mask,
            position_ids=positions,
            cache=cache,
            use_cache=True,
            logits_to_keep=1,
        )
        ids, cache = output.logits.argmax(-1), output.cache
        mask = torch.cat([mask, torch.ones_like(ids)], dim=1)
        positions = positions[:, -1:] + 1
        steps.append(ids)
    return torch.cat(steps, dim=1).tolist()
