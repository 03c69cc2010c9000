"""Whether a classifier gets each text right."""

from collections.abc import Iterator, Sequence

from harness.jobs import Context, ExperimentError, Output
from harness.measure.encoders.jobs import Accuracy
from harness.measure.encoders.loading import read
from harness.measure.encoders.tokens import length_tallies


def accuracy(jobs: Sequence[Accuracy], context: Context) -> Iterator[Output]:
    for job in jobs:
        encoder, texts = read(job, "classifier", context)
        logits = encoder.logits([text.ids for text in texts])
        labels = encoder.tensor([text.label for text in texts])
        if labels.max() >= logits.shape[1]:
            raise ExperimentError(
                f"{job.block.corpus.data.name} has the label {int(labels.max())}, but"
                f" {encoder.model.name} knows only 0 to {logits.shape[1] - 1}. Name a classifier"
                " of these classes."
            )
        rows = {
            "text": [text.id for text in texts],
            "label": labels.tolist(),
            "correct": (logits.argmax(1) == labels).long().tolist(),
        }
        yield Output(rows, tallies=length_tallies(texts))
