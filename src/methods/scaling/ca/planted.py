"""Tables of counts with a known structure, and correspondence analysis by its definition."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def draw_counts(n_rows: int, n_columns: int, strength: float, seed: int = 1) -> NDArray[np.float64]:
    """Poisson counts around two dimensions of association; pure noise at a strength of 0."""
    rng = np.random.default_rng(seed)
    rows, columns = rng.normal(size=(n_rows, 2)), rng.normal(size=(n_columns, 2))
    means = 5 * np.exp(strength * (rows * [1, 0.6]) @ columns.T)
    return rng.poisson(means).astype(float)


def write_array(path: Path, n_rows: int, n_columns: int) -> None:
    np.save(path, draw_counts(n_rows, n_columns, 0.2))


def correspondence(counts: NDArray[np.float64]) -> tuple[NDArray[np.float64], ...]:
    """The principal coordinates of the rows and of the columns, and the singular values."""
    shares = counts / counts.sum()
    r, c = shares.sum(axis=1, keepdims=True), shares.sum(axis=0, keepdims=True)
    u, values, vt = np.linalg.svd((shares - r * c) / np.sqrt(r * c), full_matrices=False)
    rank = min(counts.shape) - 1
    rows, columns = u * values / np.sqrt(r), vt.T * values / np.sqrt(c.T)
    return rows[:, :rank], columns[:, :rank], values[:rank]


def largest_difference(ours: NDArray[np.float64], theirs: NDArray[np.float64]) -> float:
    """Between two sets of coordinates, whose dimensions may differ in sign."""
    theirs = theirs[:, : ours.shape[1]]
    return float(np.abs(ours - theirs * np.sign(np.sum(ours * theirs, axis=0))).max())
