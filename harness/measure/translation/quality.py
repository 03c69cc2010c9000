"""How well a model translates, beside what copying the source would score."""

from collections.abc import Iterator, Sequence

from sacrebleu.metrics import CHRF

from harness.access.models import load_model
from harness.jobs import Context, Output
from harness.measure.similarity.sentences import read_sentences
from harness.measure.translation.jobs import Quality
from harness.measure.translation.translator import examples, translate


def run(jobs: Sequence[Quality], context: Context) -> Iterator[Output]:
    model = load_model(context.source(jobs[0].model), "seq2seq")
    sample = read_sentences(jobs[0].sentences, context)
    wanted = [each for job in jobs for each in examples(model, job.direction, sample.texts)]
    translations = translate(model, wanted)
    count = len(sample.articles)
    for place, job in enumerate(jobs):
        own = translations[place * count : (place + 1) * count]
        references = sample.texts[job.direction.target]
        yield Output(
            rows={
                "article": sample.articles,
                "chrf": _sentence_chrf(own, references),
                "copy_chrf": _sentence_chrf(sample.texts[job.direction.source], references),
            },
            tallies=sample.tallies,
        )


def _sentence_chrf(outputs: Sequence[str], references: Sequence[str]) -> list[float]:
    metric = CHRF()
    return [
        metric.sentence_score(output, [reference]).score
        for output, reference in zip(outputs, references, strict=True)
    ]
