"""How a class's logit follows the Mahalanobis distance to its prototype in the hidden layer."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.stats import pearsonr
from sklearn.covariance import LedoitWolf

from harness.jobs import Context, ExperimentError, Output
from harness.measure.mlp.jobs import CorrelateWithPrototypes
from harness.measure.mlp.trained import Trained, trained_networks

COVARIANCES = ("own", "shared")
FEWEST_IMAGES_A_CLASS = 3


def correlate_with_prototypes(
    jobs: Sequence[CorrelateWithPrototypes], context: Context
) -> Iterator[Output]:
    for network in trained_networks(jobs, context):
        classes = network.classes.astype(str)
        correlations = np.full((len(classes), len(COVARIANCES)), np.nan)
        if not network.diverged():
            logits = network.test.logits.double().numpy()
            for index, distances in enumerate(_distances(network)):
                correlations[index] = [_correlation(logits[index], each) for each in distances]
        yield Output(
            rows={
                "class": np.repeat(classes, len(COVARIANCES)).tolist(),
                "covariance": list(COVARIANCES) * len(classes),
                "correlation": correlations.ravel(),
            }
        )


def _distances(network: Trained) -> Iterator[list[np.ndarray]]:
    """For each class, the test images' distances to its mean under each of `COVARIANCES`."""
    train, test = network.train.hidden.double().numpy(), network.test.hidden.double().numpy()
    targets = network.train_targets.numpy()
    counts = np.bincount(targets, minlength=len(network.classes))
    if counts.min() < FEWEST_IMAGES_A_CLASS:
        raise ExperimentError(
            f"The class {network.classes[counts.argmin()]} has {counts.min()} training images,"
            " too few for a covariance. Raise `images`."
        )
    prototypes = np.stack([train[targets == index].mean(0) for index in range(len(counts))])
    residuals = train - prototypes[targets]
    shared = _precision(residuals)
    for index, prototype in enumerate(prototypes):
        offsets = test - prototype
        precisions = (_precision(residuals[targets == index]), shared)
        yield [np.sqrt(np.einsum("ij,ij->i", offsets @ each, offsets)) for each in precisions]


def _precision(residuals: np.ndarray) -> np.ndarray:
    """Shrunk, as dead units or fewer images than units make the plain covariance singular."""
    return LedoitWolf(assume_centered=True).fit(residuals).precision_


def _correlation(logits: np.ndarray, distances: np.ndarray) -> float:
    constant = np.ptp(logits) == 0 or np.ptp(distances) == 0
    return np.nan if constant else float(pearsonr(logits, distances).statistic)
