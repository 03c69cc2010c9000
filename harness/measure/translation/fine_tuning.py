"""How fine-tuning on one direction moves the states and the quality of every direction."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from sacrebleu.metrics import BLEU, CHRF

from harness.access.models import LoadedModel, fresh_model, load_model
from harness.jobs import Context, ExperimentError, Output
from harness.measure.similarity.layout import HELD_OUT, Layout, TokenDraw
from harness.measure.similarity.scores import score_pairs
from harness.measure.similarity.sentences import Sample, read_sentences
from harness.measure.translation.jobs import Probe, Shift
from harness.measure.translation.readings import encoder_states
from harness.measure.translation.training import fine_tune
from harness.measure.translation.translator import examples, translate

LAYERS = {"embeddings": 0, "top": -1}
TRAINING_SHARE = 0.4  # of a run's time


def before(jobs: Sequence[Probe], context: Context) -> Iterator[Output]:
    model = load_model(context.source(jobs[0].model), "seq2seq")
    for artefacts in _probe(model, jobs, read_sentences(jobs[0].sentences, context)):
        yield Output(artefacts=artefacts)


def after(jobs: Sequence[Shift], context: Context) -> Iterator[Output]:
    sentences, tuning = jobs[0].sentences, jobs[0].tuning
    sample = read_sentences(sentences, context)
    texts = training_texts(read_sentences(replace(sentences, count=None), context), sample)
    model = fresh_model(context.source(jobs[0].model), "seq2seq")
    fine_tune(
        model,
        examples(model, tuning.direction, texts),
        tuning,
        lambda done: context.progress(TRAINING_SHARE * done),
    )
    probes = _probe(model, [job.before for job in jobs], sample)
    for job, tuned in zip(jobs, probes, strict=True):
        rows = _rows(job, context.output(job.before).artefacts, tuned, Layout.of(sample.articles))
        yield Output(rows=rows, tallies=sample.tallies)


def training_texts(everything: Sample, probed: Sample) -> dict[str, list[str]]:
    """The sentences of the articles that nothing is measured on."""
    used = set(probed.articles)
    rows = [row for row, article in enumerate(everything.articles) if article not in used]
    if not rows:
        raise ExperimentError("No article is left to fine-tune on. Ask for fewer `sentences`.")
    return {column: [texts[row] for row in rows] for column, texts in everything.texts.items()}


def _probe(model: LoadedModel, probes: Sequence[Probe], sample: Sample) -> Iterator[dict[str, Any]]:
    """`pooled` and `token` are (layers, sentences, width). The held-out articles are translated."""
    layout = Layout.of(sample.articles)
    held_out = layout.rows_in(HELD_OUT)
    directions = [examples(model, probe.direction, sample.texts) for probe in probes]
    translations = translate(model, [each[row] for each in directions for row in held_out])
    for place, (probe, own) in enumerate(zip(probes, directions, strict=True)):
        sources = [example.source for example in own]
        layers = list(zip(*encoder_states(model, sources, list(LAYERS.values())), strict=True))
        lengths = [source.length for source in sources]
        tokens, _ = TokenDraw(layout, lengths, probe.sentences.seed)()
        outputs = translations[place * len(held_out) : (place + 1) * len(held_out)]
        references = [[sample.texts[probe.direction.target][row] for row in held_out]]
        yield {
            "pooled": np.array([[states.mean(0).numpy() for states in each] for each in layers]),
            "token": np.array([torch.cat(each)[tokens].numpy() for each in layers]),
            "chrf": np.array([CHRF().corpus_score(outputs, references).score]),
            "bleu": np.array([BLEU().corpus_score(outputs, references).score]),
            "tokens": np.array([sum(lengths), sum(example.target.length for example in own)]),
        }


def _rows(
    job: Shift, old: Mapping[str, Any], new: Mapping[str, Any], layout: Layout
) -> dict[str, list[Any]]:
    source_tokens, target_tokens = old["tokens"].tolist()
    ratio = source_tokens / target_tokens
    quality = {
        "fertility": ratio if job.language == job.direction.source else 1 / ratio,
        **{f"{metric}_before": old[metric].item() for metric in ("chrf", "bleu")},
        **{f"{metric}_change": (new[metric] - old[metric]).item() for metric in ("chrf", "bleu")},
    }
    start = quality["chrf_before"]
    quality["chrf_relative_change"] = quality["chrf_change"] / start if start else np.nan
    rows: dict[str, list[Any]] = {name: [value] * len(LAYERS) for name, value in quality.items()}
    rows["layer"] = list(LAYERS)
    for pairing in ("pooled", "token"):
        for views in zip(old[pairing], new[pairing], strict=True):
            (score,) = score_pairs([torch.tensor(view) for view in views], layout, job.scoring)
            for name, value in {"shift": 1 - score.held_out.mean(), **score.in_sample}.items():
                rows.setdefault(f"{pairing}_{name}", []).append(value)
    return rows
