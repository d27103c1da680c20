"""Stacks of proximities with a known structure. Run as a script, it writes the example."""

from pathlib import Path

import numpy as np
import pandas as pd

Planted = tuple[np.ndarray, np.ndarray, np.ndarray]


def symmetric_noise(random: np.random.Generator, n_sources: int, n_objects: int) -> np.ndarray:
    upper = np.triu(random.normal(size=(n_sources, n_objects, n_objects)), 1)
    return upper + upper.transpose(0, 2, 1)


def distances(n_objects: int, n_sources: int, n_dims: int, noise: float, seed: int = 1) -> Planted:
    """Dissimilarities as [source][from][to], and the space and weights behind them."""
    random = np.random.default_rng(seed)
    space = random.normal(size=(n_objects, n_dims))
    space = (space - space.mean(0)) / space.std(0)
    weights = random.uniform(0.1, 2, (n_sources, n_dims))
    exact = np.sqrt(np.einsum("kr,ijr->kij", weights, (space[:, None] - space) ** 2))
    return exact * np.exp(noise * symmetric_noise(random, n_sources, n_objects)), space, weights


def overlaps(n_objects: int, n_sources: int, k: int, noise: float, seed: int = 1) -> Planted:
    """Similarities with a constant of 1, and the memberships and weights behind them."""
    random = np.random.default_rng(seed)
    members = (random.random((n_objects, k)) < 0.4).astype(float)
    weights = random.uniform(0.2, 1.5, (n_sources, k))
    exact = 1 + np.einsum("kr,ir,jr->kij", weights, members, members)
    return exact + noise * symmetric_noise(random, n_sources, n_objects), members, weights


def as_pairs(stack: np.ndarray) -> pd.DataFrame:
    """The lower triangles in long form."""
    source, first, second = np.nonzero(np.tril(np.ones(stack.shape), -1))
    return pd.DataFrame(
        {
            "first": [f"o{i + 1:02}" for i in first],
            "second": [f"o{j + 1:02}" for j in second],
            "judge": [f"judge {k + 1}" for k in source],
            "value": stack[source, first, second],
        }
    ).sort_values(["judge", "second", "first"])


if __name__ == "__main__":
    example = Path(__file__).parents[4] / "examples/judged_pairs.csv"
    as_pairs(distances(9, 6, 2, 0.08)[0]).round(2).to_csv(example, index=False)
