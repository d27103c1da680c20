"""Planted PARAFAC2 data, for the tests and the benchmark."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

Array = NDArray[Any]


@dataclass
class Planted:
    slices: list[Array]
    weights: Array
    loadings: Array

    def table(self) -> pd.DataFrame:
        """A row for each row of a slice, with its label and its group."""
        table = pd.DataFrame(np.vstack(self.slices)).rename(columns=lambda j: f"v{j + 1}")
        groups = [f"g{g + 1}" for g, rows in enumerate(self.slices) for _ in rows]
        table.insert(0, "group", groups)
        table.insert(0, "id", [f"r{i + 1}" for i in table.index])
        return table


def plant(
    rng: np.random.Generator, sizes: Array, weights: Array, loadings: Array, noise: float
) -> Planted:
    """`noise` is a share of the signal's norm. The scores have random correlations."""
    rank = loadings.shape[1]
    f = np.eye(rank) + rng.normal(size=(rank, rank)) / np.sqrt(2 * rank)
    f /= np.linalg.norm(f, axis=0)
    signal = [
        np.linalg.qr(rng.normal(size=(size, rank)))[0] @ f * w @ loadings.T
        for size, w in zip(sizes, weights, strict=True)
    ]
    spread = noise * np.sqrt(np.mean(np.vstack(signal) ** 2))
    return Planted([x + spread * rng.normal(size=x.shape) for x in signal], weights, loadings)


def mean_congruence(found: Array, truth: Array) -> float:
    """Tucker's congruence of the columns, matched at best, whatever their signs."""
    cosines = np.abs(found.T @ truth)
    cosines /= np.outer(np.linalg.norm(found, axis=0), np.linalg.norm(truth, axis=0)) + 1e-300
    return float(cosines[linear_sum_assignment(-cosines)].mean())
