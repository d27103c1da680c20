"""Series with known classes, for the tests, the benchmarks and the examples."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

Planted = tuple[np.ndarray, np.ndarray]  # series by times, and each series' class


def agreement(found: ArrayLike, truth: ArrayLike) -> float:
    """The share of series in the right class, under the best matching of classes."""
    counts = pd.crosstab(np.asarray(found), np.asarray(truth)).to_numpy()
    return float(counts[linear_sum_assignment(-counts)].sum() / counts.sum())


def wide(values: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(values, columns=[f"t{t + 1}" for t in range(values.shape[1])])
    table.insert(0, "id", [f"s{i + 1}" for i in range(len(table))])
    return table


def long(values: np.ndarray) -> pd.DataFrame:
    table = wide(values).melt("id", var_name="time").dropna()
    return table.assign(time=table.time.str[1:].astype(int))


def cubics(n_series: int, n_times: int = 50, seed: int = 1) -> Planted:
    rng = np.random.default_rng(seed)
    truth = rng.integers(4, size=n_series)
    shapes = np.array([[0, 1, 0, 0], [0.3, -1, 0, 1], [-0.4, 0, 1, 0], [0.4, 0.5, -1, -1]])
    means = shapes @ np.vander(np.linspace(-1, 1, n_times), 4, increasing=True).T
    return means[truth] + rng.normal(size=(n_series, n_times)), truth


def fanning(n_series: int, n_times: int = 60, seed: int = 1) -> Planted:
    """One mean; the variance rises in one class and falls in the other."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(2, size=n_series)
    rising = np.sqrt(np.linspace(0.1, 4, n_times))
    return rng.normal(size=(n_series, n_times)) * np.array([rising, rising[::-1]])[truth], truth


def autoregressions(n_series: int, n_times: int = 60, seed: int = 1) -> Planted:
    """Mean 0 and variance 1 throughout; the lag's coefficient is 0.8 or -0.3."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(2, size=n_series)
    lag, values = np.array([0.8, -0.3])[truth], rng.normal(size=(n_series, n_times))
    for t in range(1, n_times):
        values[:, t] = lag * values[:, t - 1] + np.sqrt(1 - lag**2) * values[:, t]
    return values, truth


def switches(n_series: int, n_times: int = 60, seed: int = 1) -> Planted:
    """Both means rise from -2 to 2: by ever likelier jumps between two levels, or smoothly."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(2, size=n_series)
    high = 1 / (1 + np.exp(-np.linspace(-3, 3, n_times)))
    jumps = np.where(rng.random((n_series, n_times)) < high, 2, -2)
    noise = rng.normal(size=jumps.shape)
    return np.where(truth[:, None] == 0, jumps + 0.4 * noise, 4 * high - 2 + 1.5 * noise), truth


def chains(n_series: int, n_times: int = 40, seed: int = 1) -> Planted:
    """Three equally common states, through which the classes turn in opposite directions."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(2, size=n_series)
    steps = rng.choice([0, 1, 2], p=[0.3, 0.6, 0.1], size=(n_series, n_times))
    steps *= np.array([1, -1])[truth, None]
    steps[:, 0] = rng.integers(3, size=n_series)
    return steps.cumsum(axis=1) % 3, truth


def shapes_under_levels(n_series: int, n_times: int = 40, seed: int = 1) -> Planted:
    """Opposite waves, dwarfed by each series' own level."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(2, size=n_series)
    wave = np.sin(2 * np.pi * np.arange(n_times) / n_times) * np.array([[1], [-1]])[truth]
    noise = 0.3 * rng.normal(size=wave.shape)
    return wave + 4 * rng.normal(size=(n_series, 1)) + noise, truth


def subspaces(n_series: int, n_times: int = 40, seed: int = 1) -> Planted:
    """Mean 0; each class varies along its own pair of waves."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(2, size=n_series)
    angles = 2 * np.pi * np.arange(n_times) / n_times * (truth[:, None] + 1)
    sine, cosine = 2 * rng.normal(size=(2, n_series, 1))
    noise = 0.3 * rng.normal(size=angles.shape)
    return sine * np.sin(angles) + cosine * np.cos(angles) + noise, truth
