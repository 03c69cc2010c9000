"""Fine-tuning every weight of an encoder to classify texts."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch.nn import functional
from transformers import get_linear_schedule_with_warmup

from harness.access.models import fresh_model
from harness.access.sampling import stream
from harness.access.texts import Text, read_corpus
from harness.jobs import Context, ExperimentError, Output
from harness.measure.encoders.jobs import FineTuning
from harness.measure.encoders.packed import Encoder
from harness.measure.encoders.tokens import Tokenised, tokenise

# As in BERT's own recipe.
WARM_UP_SHARE = 0.1
WEIGHT_DECAY = 0.01
MAX_GRADIENT_NORM = 1.0


def fine_tune(jobs: Sequence[FineTuning], context: Context) -> Iterator[Output]:
    for job in jobs:
        texts = _training_texts(job, context)
        classes = 1 + max(text.label or 0 for text in texts)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(job.training.seed)
            model = fresh_model(context.source(job.base), "classifier", classes=classes)
        encoder = Encoder(model)
        _train(encoder, tokenise(encoder, texts, job.cut), job, context)
        weights = {name: value.cpu().numpy() for name, value in model.network.state_dict().items()}
        yield Output(artefacts={"classes": np.array(classes), **weights})


def _training_texts(job: FineTuning, context: Context) -> list[Text]:
    """Splits can share texts, as IMDb's do, and none that is tested may be trained on."""
    held_out = {text.id for text in read_corpus(job.held_out, context)}
    texts = [text for text in read_corpus(job.training, context) if text.id not in held_out]
    split = f"The {job.training.split} split of {job.training.data.name}"
    if len(texts) < job.texts:
        raise ExperimentError(
            f"{split} has only {len(texts):,} distinct texts that are not in the"
            f" {job.held_out.split} split. Fine-tune on no more than that."
        )
    if len({text.label for text in texts[: job.texts]}) < 2:
        raise ExperimentError(
            f"{split} has only one class among the {job.texts:,} texts drawn. Fine-tune on more."
        )
    return texts[: job.texts]


def _train(encoder: Encoder, texts: Sequence[Tokenised], job: FineTuning, context: Context) -> None:
    """There is no dropout, so the seed reaches only the sample, its order and the new head."""
    parameters = list(encoder.model.network.parameters())
    optimiser = torch.optim.AdamW(
        [
            {"params": [p for p in parameters if p.ndim > 1], "weight_decay": WEIGHT_DECAY},
            {"params": [p for p in parameters if p.ndim == 1], "weight_decay": 0.0},
        ],
        lr=job.learning_rate,
        fused=True,
    )
    steps = job.epochs * math.ceil(len(texts) / job.batch)
    schedule = get_linear_schedule_with_warmup(optimiser, int(WARM_UP_SHARE * steps), steps)
    for step, batch in enumerate(_batches(texts, job), 1):
        for pack in encoder.packs([text.ids for text in batch]):
            labels = encoder.tensor([batch[place].label for place in pack.places])
            loss = functional.cross_entropy(encoder.pack_logits(pack), labels, reduction="sum")
            (loss / len(batch)).backward()
        if not torch.nn.utils.clip_grad_norm_(parameters, MAX_GRADIENT_NORM).isfinite():
            raise ExperimentError(f"Fine-tuning diverged at step {step}. Lower `learning_rate`.")
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        context.progress(step / steps)


def _batches(texts: Sequence[Tokenised], job: FineTuning) -> Iterator[list[Tokenised]]:
    for epoch in range(job.epochs):
        order = stream(job.training.seed, "epoch", epoch).permutation(len(texts))
        for start in range(0, len(texts), job.batch):
            yield [texts[place] for place in order[start : start + job.batch]]
