"""Samples of dissimilarities whose means hide the clusters."""

from pathlib import Path

import numpy as np
import pandas as pd


def round_trips(n: int, n_values: int, seed: int = 1) -> pd.DataFrame:
    """Object i, from 1, is in cluster (i - 1) % 3. A value is about 10 within a cluster and 15
    between two, but one in four is a delay of some hundreds."""
    rng = np.random.default_rng(seed)
    a, b = np.repeat(np.triu_indices(n, 1), n_values, axis=1)
    values = np.where(a % 3 == b % 3, 10, 15) * rng.lognormal(sigma=0.15, size=a.size)
    values += (rng.random(a.size) < 0.25) * rng.exponential(400, size=a.size)
    return pd.DataFrame({"a": a + 1, "b": b + 1, "value": values})


def write_round_trips(path: Path, n: int, n_values: int, seed: int) -> None:
    round_trips(n, n_values, seed).to_csv(path, index=False)
