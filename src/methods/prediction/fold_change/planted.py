"""Simulated expression profiles. Run as a script, it writes examples/expression.csv."""

import numpy as np
import pandas as pd


def profiles(n_cases: int, n_genes: int, seed: int, fold_change: float = 2.2) -> pd.DataFrame:
    """Every sample has a scale of its own. In tumours gene7 rises and gene23 falls."""
    rng = np.random.default_rng(seed)
    is_tumour = np.arange(n_cases) % 5 < 2
    logs = rng.normal(6, 0.8, n_genes) + rng.normal(0, 0.3, (n_cases, n_genes))
    logs += rng.normal(0, 0.5, (n_cases, 1))
    logs[:, [6, 22]] += np.outer(is_tumour, [1, -1]) * np.log(fold_change)
    table = pd.DataFrame(np.exp(logs).round().astype(int))
    table.columns = pd.Index([f"gene{j + 1}" for j in range(n_genes)])
    table.insert(0, "tissue", np.where(is_tumour, "tumour", "normal"))
    table.insert(0, "sample", [f"s{i + 1}" for i in range(n_cases)])
    return table


if __name__ == "__main__":
    profiles(80, 100, seed=1).to_csv("examples/expression.csv", index=False)
