"""Whether a hidden state is still nearest to the token that it came from."""

from collections.abc import Iterator, Sequence

import torch

from harness.access.sampling import stream
from harness.jobs import Context, Output
from harness.measure.encoders.loading import read
from harness.measure.encoders.rows import LAYER_TYPES, Rows, layer_values
from harness.measure.encoders.tokens import length_tallies
from harness.measure.swaps.jobs import Recovery
from harness.measure.swaps.vocabulary import vocabulary_of


def recover(jobs: Sequence[Recovery], context: Context) -> Iterator[Output]:
    encoder, texts = read(jobs[0], "encoder", context)
    usable = [text for text in texts if text.content]
    clean = encoder.hidden_states([text.ids for text in usable])
    layers = layer_values(len(encoder.blocks) + 1, len(encoder.blocks))
    for job in jobs:
        vocabulary = vocabulary_of(encoder, job.search_position)
        rows = Rows(text=str, **LAYER_TYPES, top_1=float, top_5=float)
        for text, states in zip(usable, clean, strict=True):
            draws = stream(job.block.corpus.seed, text.id, "recovery")
            positions = encoder.tensor(1 + draws.permutation(len(text.content))[: job.positions])
            tokens = encoder.tensor(text.ids)[positions].repeat(len(states))
            ranks = vocabulary.ranks(states[:, positions].flatten(0, 1), tokens)
            ranks = ranks.view(len(states), -1).cpu()
            top_1, top_5 = ((ranks <= n).mean(1, dtype=torch.double).numpy() for n in (1, 5))
            rows.add(text=text.id, **layers, top_1=top_1, top_5=top_5)
        yield Output(rows.columns(), tallies=length_tallies(texts))
