"""SVCCA and CKA as the textbooks give them, one pair at a time."""

import numpy as np


def svd_step(rows, variance=0.99):
    """The rows in the fewest principal directions that hold a share of the variance."""
    left, spread, _ = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    shares = np.cumsum(spread**2) / np.sum(spread**2)
    kept = np.searchsorted(shares, variance) + 1
    return left[:, :kept] * spread[:kept]


def inverse_square_root(covariance):
    values, vectors = np.linalg.eigh(covariance)
    return vectors / np.sqrt(values) @ vectors.T


def canonical_correlations(first, second):
    """Of two centred matrices, in descending order."""
    scale = len(first) - 1
    whitened = (
        inverse_square_root(first.T @ first / scale)
        @ (first.T @ second / scale)
        @ inverse_square_root(second.T @ second / scale)
    )
    return np.linalg.svd(whitened, compute_uv=False)


def svcca(first, second, variance=0.99):
    return canonical_correlations(svd_step(first, variance), svd_step(second, variance)).mean()


def linear_cka(first, second):
    centring = np.eye(len(first)) - 1 / len(first)
    one, other = (centring @ rows @ rows.T @ centring for rows in (first, second))
    return np.sum(one * other) / (np.linalg.norm(one) * np.linalg.norm(other))
