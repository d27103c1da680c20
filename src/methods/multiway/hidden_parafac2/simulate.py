"""The simulation designs of Hong (2006) and larger ones, for the tests and the benchmark."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import softmax
from scipy.stats import multivariate_normal

Array = NDArray[Any]

SEPARATED = np.array([[1, 0.2, 0.2], [0.2, 1, 0.2], [0.2, 0.2, 1]])


@dataclass
class Design:
    values: Array  # rows by 13 variables, or by 5 x 5
    truth: Array  # rows by classes, 0 or 1
    ceiling: Array  # the memberships by Bayes' rule with the true parameters
    loadings: Array

    def save(self, folder: Path) -> Path:
        if self.values.ndim == 3:
            np.save(folder / "rows.npy", self.values)
            return folder / "rows.npy"
        table = pd.DataFrame(self.values).rename(columns=lambda j: f"v{j + 1}")
        table.to_csv(folder / "rows.csv", index=False)
        return folder / "rows.csv"


def simulate(
    seed: int, size: int, *, four_way: bool, weights: Array | None = None, noise: float = 0.3
) -> Design:
    """Three components, which correlate 0.5 for odd seeds. `noise` is a share of the total."""
    rng = np.random.default_rng(seed)
    weights = rng.normal(size=(5, 3)) if weights is None else weights
    phi = np.where(np.eye(3), 1, 0.5 * (seed % 2))
    loadings = rng.normal(size=(13, 3))
    if four_way:
        loadings = (rng.normal(size=(5, 1, 3)) * rng.normal(size=(5, 3))).reshape(25, 3)
    truth = np.repeat(np.eye(len(weights)), size, axis=0)
    scores = rng.normal(size=(len(truth), 3)) @ np.linalg.cholesky(phi).T
    signal = scores * (truth @ weights) @ loadings.T
    variance = np.mean(signal**2) * noise / (1 - noise)
    values = signal + np.sqrt(variance) * rng.normal(size=signal.shape)
    floor = max(variance, 1e-6) * np.eye(len(loadings))
    densities = [
        multivariate_normal.logpdf(values, cov=loadings * w @ phi @ (loadings * w).T + floor)
        for w in weights
    ]
    ceiling = softmax(np.transpose(densities), axis=1)
    return Design(values.reshape(-1, 5, 5) if four_way else values, truth, ceiling, loadings)
