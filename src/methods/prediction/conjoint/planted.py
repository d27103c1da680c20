"""Simulated conjoint studies. Run as a script, it prints examples/coffee_machines.csv."""

import itertools
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import hadamard

SHARES = {1: [1.0], 2: [0.5, 0.5], 3: [0.5, 0.3, 0.2]}


@dataclass
class Study:
    table: pd.DataFrame
    classes: NDArray[np.int64]
    slopes: NDArray[np.float64]


def paper_study(
    seed: int, n: int = 300, k: int = 3, spread: float = 0.25, noise: float = 1, own: bool = False
) -> Study:
    """Baier's design: 16 profiles of 8 attributes coded -1 and 1, or `own` ones for everybody."""
    rng = np.random.default_rng(seed)
    classes = np.searchsorted(np.cumsum(SHARES[k]), (np.arange(n) + 0.5) / n)
    slopes = rng.uniform(-1, 1, (k, 8))[classes] + rng.normal(0, spread, (n, 8))
    profiles = rng.choice([-1, 1], (16 * n, 8)) if own else np.tile(hadamard(16)[:, 1:9], (n, 1))
    respondents = np.repeat(np.arange(n), 16)
    ratings = np.sum(profiles * slopes[respondents], axis=1) + rng.normal(0, noise, 16 * n)
    table = pd.DataFrame(profiles, columns=[f"x{j}" for j in range(1, 9)])
    return Study(table.assign(respondent=respondents + 1, rating=ratings.round(4)), classes, slopes)


def coffee_machines() -> pd.DataFrame:
    """120 respondents, who mind the price, the brewing or the brand, each rate 12 profiles."""
    rng = np.random.default_rng(1)
    levels = {
        "brand": ["Alba", "Brio", "Corvo"],
        "brewing": ["beans", "capsules", "filter"],
        "frother": ["no", "yes"],
        "price": ["99", "199", "299"],
    }
    tastes = [
        [[0, 0.1, -0.1], [-0.3, 0, 0.3], [-0.2, 0.2], [1.9, 0, -1.9]],
        [[0.2, 0, -0.2], [1.9, -1.3, -0.6], [-0.6, 0.6], [0.3, 0, -0.3]],
        [[-0.9, -0.8, 1.7], [-0.3, 1.1, -0.8], [-0.4, 0.4], [0.5, 0, -0.5]],
    ]
    profiles = np.array(list(itertools.product(*(range(len(v)) for v in levels.values()))))
    rows = []
    for respondent, taste in enumerate(rng.choice(3, 120, p=SHARES[3]), 1):
        worths = [rng.normal(np.array(means), 0.35, len(means)) for means in tastes[taste]]
        base = rng.normal(5, 0.5)
        for profile in rng.permutation(profiles)[:12]:
            rating = rng.normal(base + sum(w[i] for w, i in zip(worths, profile, strict=True)), 0.8)
            names = [v[i] for v, i in zip(levels.values(), profile, strict=True)]
            rows.append([respondent, *names, np.clip(round(rating), 0, 10)])
    return pd.DataFrame(rows, columns=["respondent", *levels, "rating"])


if __name__ == "__main__":
    coffee_machines().to_csv(sys.stdout, index=False)
