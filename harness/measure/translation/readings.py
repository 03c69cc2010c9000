"""A translation model's token states, and the source token that each target token attends to."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from harness.access.batches import Batch, length_groups, map_batches
from harness.access.models import LoadedModel, load_model
from harness.jobs import Context, Output
from harness.measure.similarity.sentences import read_sentences
from harness.measure.similarity.tokens import Tokens, at_layer, mutual_best
from harness.measure.translation.jobs import Reading
from harness.measure.translation.translator import Example, examples, forced_inputs, source_tokens


def run(jobs: Sequence[Reading], context: Context) -> Iterator[Output]:
    """`values` runs through the tokens of all sentences, and `lengths` parts them again."""
    direction = jobs[0].direction
    model = load_model(context.source(jobs[0].model), "seq2seq", attention="eager")
    texts = read_sentences(jobs[0].sentences, context).texts
    if any(job.stack == "decoder" for job in jobs):
        found = _forced(model, examples(model, direction, texts), jobs, context.progress)
    else:
        sources = source_tokens(model, direction, texts[direction.source])
        found = encoder_states(model, sources, [job.layer or 0 for job in jobs])
    for pieces in zip(*found, strict=True):
        lengths = np.array([len(piece) for piece in pieces])
        yield Output(artefacts={"values": torch.cat(pieces).numpy(), "lengths": lengths})


@torch.no_grad()
def encoder_states(
    model: LoadedModel, sources: Sequence[Tokens], layers: Sequence[int]
) -> list[list[Tensor]]:
    """For each sentence and layer, the states (tokens, width) of the sentence's own tokens."""

    def encode(batch: Batch) -> Iterator[list[Tensor]]:
        states = model.network.get_encoder()(
            input_ids=batch.ids, attention_mask=batch.mask, output_hidden_states=True
        ).hidden_states
        kept = [at_layer(model, states, layer).cpu() for layer in layers]
        for row, place in enumerate(batch.places):
            yield [layer[row, sources[place].body] for layer in kept]

    return map_batches(model, [source.ids for source in sources], encode)


@torch.no_grad()
def _forced(
    model: LoadedModel,
    wanted: Sequence[Example],
    jobs: Sequence[Reading],
    progress: Callable[[float], None],
) -> list[list[Tensor]]:
    found: dict[int, list[Tensor]] = {}
    for places in length_groups([len(example.source.ids) for example in wanted]):
        inputs = forced_inputs(model, [wanted[place] for place in places])
        encoder = model.network.get_encoder()(
            input_ids=inputs["input_ids"],
            attention_mask=inputs["attention_mask"],
            output_hidden_states=True,
        )
        # The stacks are called alone, since the output layer would add half as much again.
        decoder = model.network.get_decoder()(
            input_ids=inputs["decoder_input_ids"],
            encoder_hidden_states=encoder.last_hidden_state,
            encoder_attention_mask=inputs["attention_mask"],
            use_cache=False,
            output_hidden_states=True,
            output_attentions=True,
        )
        attention = torch.stack(decoder.cross_attentions).mean(dim=(0, 2))
        for row, place in enumerate(places):
            source, target = wanted[place].source.body, wanted[place].target.body
            pieces = []
            for job in jobs:
                if job.layer is None:
                    pieces.append(_links(attention[row, target, source]))
                elif job.stack == "encoder":
                    pieces.append(at_layer(model, encoder.hidden_states, job.layer)[row, source])
                else:
                    pieces.append(at_layer(model, decoder.hidden_states, job.layer)[row, target])
            found[place] = [piece.cpu() for piece in pieces]
        progress(len(found) / len(wanted))
    return [found[place] for place in range(len(wanted))]


def _links(attention: Tensor) -> Tensor:
    """For each target token, the source token that it is linked to, if any."""
    # A few source tokens draw attention from every target token, and would take all the links.
    return mutual_best(attention - attention.mean(0))
