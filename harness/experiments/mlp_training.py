from collections.abc import Iterable, Mapping

from harness.experiment import Column
from harness.experiments._mlp import RUN_COLUMNS, MlpRuns
from harness.jobs import Job
from harness.measure.mlp.jobs import Evaluate

PERCENTAGES = {
    "accuracy": "Percent of test images classed rightly. Tied logits go to the first class.",
    "train_accuracy": "The same on the training images.",
    "dead_outputs": "Percent of outputs whose size is never above 1e-6 on the test images.",
    "train_dead_outputs": "The same on the training images.",
    "rare_outputs": "Percent of outputs active on under 1% of test images, dead ones included.",
    "dead_hidden": "Percent of hidden units that are dead on the test images.",
    "rare_hidden": "Percent of hidden units that are rare on the test images.",
    "negative_alphas": "Percent of an offset head's alphas below zero; 0 for a linear head.",
    "floored_outputs": "Percent of an offset head's test outputs at its floor; 0 for a linear one.",
}


class MlpTraining(MlpRuns):
    """Trains two-layer image classifiers, and measures their accuracy and dead units.

    Training is full-batch gradient descent on the mean cross-entropy. One row per run. A run
    that diverged has no other measure, so it leaves its checks inconclusive.
    """

    def columns(self) -> Mapping[str, Column]:
        return {
            **RUN_COLUMNS,
            **{
                name: Column("measure", text, bounds=(0, 100)) for name, text in PERCENTAGES.items()
            },
            "train_loss": Column("measure", "The final mean cross-entropy.", bounds=(0, None)),
            "diverged": Column(
                "measure", "1 if a weight or logit is not finite, else 0.", int, bounds=(0, 1)
            ),
        }

    def jobs(self) -> Iterable[Job]:
        return self.inspections(Evaluate)


EXPERIMENT = MlpTraining
