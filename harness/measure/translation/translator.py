"""Telling a translation model its languages, and running it with or without the reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import torch

from harness.access.batches import length_groups, pad
from harness.access.models import LoadedModel
from harness.jobs import ExperimentError
from harness.measure.similarity.tokens import Tokens, tokenize
from harness.measure.translation.jobs import Direction

# Generation reads every weight for one token a row, so it needs many rows to run at speed.
GENERATION_BUDGET = 2048
# Output is cut at this multiple of the reference's length, or one loop would hold up its batch.
LONGEST_OUTPUT = 1.5


@dataclass(frozen=True)
class Example:
    source: Tokens
    target: Tokens


def source_tokens(model: LoadedModel, direction: Direction, texts: Sequence[str]) -> list[Tokens]:
    _set_languages(model, direction)
    prompt = model.tokenizer(direction.prompt.strip(), add_special_tokens=False)["input_ids"]
    if model.tokenizer.unk_token_id in prompt:
        raise ExperimentError(
            f"{model.name} cannot read the prompt {direction.prompt!r}. Under `names`, give what"
            " the model calls each language."
        )
    return tokenize(model, texts, prompt=prompt)


def examples(
    model: LoadedModel, direction: Direction, texts: dict[str, list[str]]
) -> list[Example]:
    sources = source_tokens(model, direction, texts[direction.source])
    targets = tokenize(model, texts[direction.target], target=True)
    return [Example(*pair) for pair in zip(sources, targets, strict=True)]


def _set_languages(model: LoadedModel, direction: Direction) -> None:
    """M2M100 and NLLB take language codes through the tokenizer, and no prompt."""
    tokenizer = model.tokenizer
    if not hasattr(tokenizer, "src_lang"):
        return
    if direction.prompt:
        raise ExperimentError(
            f"{model.name} takes language codes and no prompt, so set `prompt` to ''. Its encoder"
            " never sees the target language, so it cannot show any dependence on that."
        )
    codes = getattr(tokenizer, "lang_code_to_id", None) or tokenizer.get_added_vocab()
    for name in (direction.source_name, direction.target_name):
        if name not in codes:
            raise ExperimentError(
                f"{model.name} has no language code '{name}'. Under `names`, give each column's"
                " code, such as de for M2M100 or deu_Latn for NLLB."
            )
    tokenizer.tgt_lang = direction.target_name
    tokenizer.src_lang = direction.source_name


def forced_inputs(model: LoadedModel, batch: Sequence[Example]) -> dict[str, Any]:
    """Teacher forcing: the decoder's position `t` is the one that predicts target token `t`."""
    start = model.network.generation_config.decoder_start_token_id
    rows = range(len(batch))
    sources = pad(model, [example.source.ids for example in batch], rows)
    shifted = pad(model, [[start, *example.target.ids[:-1]] for example in batch], rows)
    return {
        "input_ids": sources.ids,
        "attention_mask": sources.mask,
        "decoder_input_ids": shifted.ids,
        "use_cache": False,
    }


def translate(model: LoadedModel, wanted: Sequence[Example]) -> list[str]:
    """Greedy translations. Of a target, only its language code and its length are used."""
    start = model.network.generation_config.decoder_start_token_id
    limits = [ceil(LONGEST_OUTPUT * example.target.length) + 2 for example in wanted]
    translations = {}
    for places in length_groups(limits, GENERATION_BUDGET):
        sources = pad(model, [example.source.ids for example in wanted], places)
        targets = [wanted[place].target for place in places]
        heads = [[start, *target.ids[: target.body.start]] for target in targets]
        output = model.network.generate(
            input_ids=sources.ids,
            attention_mask=sources.mask,
            decoder_input_ids=torch.tensor(heads, device=model.device),
            max_new_tokens=limits[places[0]],
            num_beams=1,
            do_sample=False,
            forced_eos_token_id=None,
        )
        for place, ids in zip(places, output[:, len(heads[0]) :].tolist(), strict=True):
            text = model.tokenizer.decode(ids[: limits[place]], skip_special_tokens=True)
            translations[place] = text.strip()
    return [translations[place] for place in range(len(wanted))]
