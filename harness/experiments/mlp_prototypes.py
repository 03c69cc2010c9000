from collections.abc import Iterable, Mapping

from harness.experiment import Column
from harness.experiments._mlp import RUN_COLUMNS, MlpRuns
from harness.jobs import Job
from harness.measure.mlp.jobs import CorrelateWithPrototypes


class MlpPrototypes(MlpRuns):
    """Correlates each class's logit with the Mahalanobis distance to that class's prototype.

    The networks are those of `mlp-training`, and are trained once for both. A prototype is the
    mean hidden activation of a class's training images. One row per run, class and covariance.
    """

    def columns(self) -> Mapping[str, Column]:
        return {
            **RUN_COLUMNS,
            "class": Column("condition", "The class's label.", str),
            "covariance": Column(
                "condition",
                "The class's `own`, or one `shared` within classes. Both are shrunk.",
                str,
                levels=("own", "shared"),
            ),
            "correlation": Column(
                "measure",
                "Pearson's, over the test images. Missing for a dead output or a diverged run.",
                bounds=(-1, 1),
            ),
        }

    def jobs(self) -> Iterable[Job]:
        return self.inspections(CorrelateWithPrototypes)


EXPERIMENT = MlpPrototypes
