"""Surveys with a known structure, and a measure of its recovery, for tests and benchmarks."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist, squareform


def planted_survey(mixes: ArrayLike, size: int = 60, seed: int = 1) -> pd.DataFrame:
    """A group for each mix of three types. The middle type is the mean of the other two."""
    rng = np.random.default_rng(seed)
    counts = np.round(np.multiply(mixes, size)).astype(int)
    types = np.concatenate([np.repeat([-1, 0, 1], count) for count in counts])
    answers = np.outer(types, rng.choice([-1.5, 1.5], 20)) + rng.normal(size=(len(types), 20))
    survey = pd.DataFrame(answers.round(3)).add_prefix("q")
    survey.insert(0, "team", np.repeat([f"t{k}" for k in range(len(counts))], counts.sum(1)))
    survey.insert(0, "member", [f"m{i:04}" for i in range(len(types))])
    return survey


def pca_of_means(survey: pd.DataFrame) -> np.ndarray:
    means = survey.drop(columns="member").groupby("team", sort=False).mean()
    u, d, _ = np.linalg.svd(means - means.mean(), full_matrices=False)
    return np.asarray(u[:, :2] * d[:2])


def share_beside_own_kind(points: ArrayLike, kinds: ArrayLike) -> float:
    """Where several points are equally near, each counts for its share."""
    distances = squareform(pdist(points))
    np.fill_diagonal(distances, np.inf)
    nearest = np.isclose(distances, distances.min(1, keepdims=True))
    same_kind = np.equal.outer(np.asarray(kinds), np.asarray(kinds))
    return float(np.mean((nearest & same_kind).sum(1) / nearest.sum(1)))
