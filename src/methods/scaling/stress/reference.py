"""Stress by its definition, and planted maps, for the tests and races of the scaling methods."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform
from sklearn.isotonic import IsotonicRegression, isotonic_regression

Array = NDArray[np.float64]


def disparities(data: Array, distances: Array, weights: Array, level: str, ties: str) -> Array:
    if level != "ordinal":
        terms = np.column_stack([data, np.ones_like(data)])[:, : 1 if level == "ratio" else 2]
        root = np.sqrt(weights)
        return terms @ np.linalg.lstsq(terms * root[:, None], distances * root, rcond=None)[0]
    if ties == "secondary":
        return np.asarray(IsotonicRegression().fit(data, distances, weights).predict(data))
    order = np.lexsort((distances, data))
    fitted = np.empty_like(distances)
    fitted[order] = isotonic_regression(distances[order], sample_weight=weights[order])
    return fitted


def stress(
    data: Array,
    distances: Array,
    weights: Array | None = None,
    *,
    level: str = "ordinal",
    ties: str = "primary",
    formula: int = 1,
) -> float:
    """Of dissimilarities, some of which may be NaN."""
    weights = np.ones_like(distances) if weights is None else weights
    known = ~np.isnan(data) & (weights > 0)
    data, distances, weights = data[known], distances[known], weights[known]
    residuals = distances - disparities(data, distances, weights, level, ties)
    centre = float(weights @ distances / weights.sum()) if formula == 2 else 0.0
    return float(np.sqrt(weights @ residuals**2 / (weights @ (distances - centre) ** 2)))


def noisy_distances(n: int, dims: int, noise: float, seed: int = 1) -> tuple[Array, Array]:
    """Normal points, and their distances with lognormal error."""
    random = np.random.default_rng(seed)
    points = random.normal(size=(n, dims))
    return points, pdist(points) * np.exp(noise * random.normal(size=n * (n - 1) // 2))


def write_pairs(path: Path, values: Array) -> Path:
    """A square matrix, with the labels p0, p1 and so on."""
    matrix = squareform(values, checks=False)
    labels = [f"p{i}" for i in range(len(matrix))]
    pd.DataFrame(matrix, labels, labels).to_csv(path, index_label="name")
    return path


def triadic_distances(points: Array, u: Array | float = 0, v: Array | float = 0) -> Array:
    """The cube of generalised Euclidean distances, with slide vectors."""
    steps = points[:, None] - points
    first, second, both = (np.sum((steps + slide) ** 2, axis=2) for slide in (u, v, u + v))
    return np.asarray(np.sqrt(first[:, :, None] + second[None] + both[:, None]))
