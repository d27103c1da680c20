"""Generated tables with known clusters, and plain NumPy measures of a partition."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.int64]


def blobs(
    n: int, p: int, k: int, spread: float, ratio: float = 1, seed: int = 1
) -> tuple[Floats, Codes]:
    """Unit normal clouds around centres whose coordinates have the deviation `spread`.

    The largest is about `ratio` times the size of the smallest.
    """
    rng = np.random.default_rng(seed)
    shares = np.geomspace(1, ratio, k)
    planted = rng.integers(k, size=n) if ratio == 1 else rng.choice(k, n, p=shares / shares.sum())
    return rng.normal(scale=spread, size=(k, p))[planted] + rng.normal(size=(n, p)), planted


def write_blobs(path: Path, n: int, p: int, k: int, spread: float, ratio: float = 1) -> None:
    np.save(path, blobs(n, p, k, spread, ratio)[0])


def write_table(path: Path, values: Floats, **columns: object) -> Path:
    table = pd.DataFrame(values).add_prefix("x").assign(**columns)
    table.set_axis([f"r{i}" for i in range(len(table))]).to_csv(path, index_label="name")
    return path


def within_squares(values: Floats, clusters: Codes) -> Floats:
    """Each column's sum of squares within the clusters."""
    table = pd.DataFrame(values)
    deviations = table - table.groupby(np.asarray(clusters)).transform("mean")
    return np.asarray((deviations**2).sum())


def adjusted_rand(first: Codes, second: Codes) -> float:
    table = pd.crosstab(np.asarray(first), np.asarray(second)).to_numpy()
    margins = table, table.sum(0), table.sum(1), table.sum()
    both, columns, rows, every = (np.sum(counts * (counts - 1.0)) for counts in margins)
    expected = rows * columns / every
    return float((both - expected) / ((rows + columns) / 2 - expected))
