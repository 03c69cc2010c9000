"""Getting the encoder that a job names, as published or as an earlier job fine-tuned it."""

from functools import lru_cache
from typing import Literal

import torch

from harness.access.models import LoadedModel, fresh_model, load_model
from harness.access.texts import read_block
from harness.jobs import Context, ExperimentError, Model, Source
from harness.measure.encoders.jobs import FineTuning, Reading
from harness.measure.encoders.packed import Encoder
from harness.measure.encoders.tokens import Tokenised, tokenise

Purpose = Literal["encoder", "classifier"]


def load_encoder(model: Model | FineTuning, purpose: Purpose, context: Context) -> Encoder:
    if isinstance(model, FineTuning):
        slot = _slot(model, context.source(model.base), context.source(model.training.data))
        if not slot:
            slot.append(_restore(model, context))
        return Encoder(slot[0])
    loaded = load_model(context.source(model), purpose)
    config = loaded.network.config
    if purpose == "classifier" and (
        config.num_labels < 2 or config.problem_type == "multi_label_classification"
    ):
        raise ExperimentError(
            f"{loaded.name} gives scores, not a choice among classes. Name a classifier with two"
            " or more exclusive classes."
        )
    return Encoder(loaded)


def read(job: Reading, purpose: Purpose, context: Context) -> tuple[Encoder, list[Tokenised]]:
    encoder = load_encoder(job.model, purpose, context)
    return encoder, tokenise(encoder, read_block(job.block, context), job.cut)


@lru_cache(maxsize=1)
def _slot(job: FineTuning, base: Source, data: Source) -> list[LoadedModel]:
    """Holds the last fine-tuned model. Contexts come and go, so they cannot be in the key."""
    return []


def _restore(job: FineTuning, context: Context) -> LoadedModel:
    artefacts = dict(context.output(job).artefacts)
    classes = int(artefacts.pop("classes"))
    model = fresh_model(context.source(job.base), "classifier", classes=classes)
    weights = {name: torch.from_numpy(array).to(model.device) for name, array in artefacts.items()}
    model.network.load_state_dict(weights, assign=True)
    model.network.requires_grad_(False)
    return model
