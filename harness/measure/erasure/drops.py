"""How far the predicted class's probability falls when ranked tokens are erased."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from harness.access.sampling import stream
from harness.jobs import Context, ExperimentError, Output
from harness.measure.encoders.loading import read
from harness.measure.encoders.packed import Encoder
from harness.measure.encoders.rows import LAYER_TYPES, Rows, layer_values
from harness.measure.encoders.tokens import Tokenised, length_tallies
from harness.measure.erasure.attribution import Attribution, attribute
from harness.measure.erasure.jobs import Erasure, Method

Ids = tuple[int, ...]


def erase(jobs: Sequence[Erasure], context: Context) -> Iterator[Output]:
    encoder, texts = read(jobs[0], "classifier", context)
    attributions = attribute(encoder, [text.ids for text in texts])
    for job in jobs:
        # Erasing every token would leave nothing for a ranking to decide.
        usable = [i for i, text in enumerate(texts) if len(text.content) > job.k]
        variants = [
            [
                _erased(encoder, texts[i].ids, positions, job.method)
                for positions in _chosen_positions(job, texts[i], attributions[i])
            ]
            for i in usable
        ]
        probabilities = _probabilities(encoder, variants)
        rows = Rows(text=str, **LAYER_TYPES, drop=float)
        layers = layer_values(len(encoder.blocks), len(encoder.blocks))
        for i, erased in zip(usable, variants, strict=True):
            clean = attributions[i]
            after = np.array([probabilities[ids][clean.predicted] for ids in erased])
            drops = clean.probabilities[clean.predicted] - after
            rows.add(text=texts[i].id, **layers, drop=drops.mean() if job.draws else drops)
        short = [text.id for text in texts if len(text.content) <= job.k]
        tallies = {**length_tallies(texts), f"texts too short to erase {job.k} from": short}
        yield Output(rows.columns(), tallies=tallies)


def _chosen_positions(job: Erasure, text: Tokenised, attribution: Attribution) -> list[set[int]]:
    """One set for each layer, or for each random draw. Ties go to the earlier position."""
    if job.score is None:
        draws = stream(job.block.corpus.seed, text.id, "erasure")
        keys = draws.random((job.draws, len(text.content)))
    else:
        keys = attribution.scores[job.score][:, 1:-1] * (-1 if job.ranking == "top" else 1)
    return [set(row) for row in (1 + keys.argsort(axis=1, kind="stable")[:, : job.k]).tolist()]


def _erased(encoder: Encoder, ids: Ids, positions: set[int], method: Method) -> Ids:
    if method == "delete":
        return tuple(token for position, token in enumerate(ids) if position not in positions)
    mask = encoder.model.tokenizer.mask_token_id
    if mask is None:
        raise ExperimentError(f"{encoder.model.name} has no mask token. Erase by `delete` only.")
    return tuple(mask if position in positions else token for position, token in enumerate(ids))


def _probabilities(encoder: Encoder, variants: Sequence[Sequence[Ids]]) -> dict[Ids, np.ndarray]:
    """Layers often choose the same tokens, and each distinct input is run once."""
    distinct = list(dict.fromkeys(chain.from_iterable(variants)))
    if not distinct:
        return {}
    probabilities = encoder.logits(distinct).double().softmax(1).cpu().numpy()
    return dict(zip(distinct, probabilities, strict=True))
