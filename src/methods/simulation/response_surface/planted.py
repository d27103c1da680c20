"""Experiments with a known truth. As a script, it writes examples/drilling.csv."""

import itertools
import sys

import numpy as np
import pandas as pd


def drilling(seed: int = 1) -> pd.DataFrame:
    """The design of Weihs and others (2014), with invented responses."""
    rng = np.random.default_rng(seed)
    outer: list[tuple[float, int]] = [(5, 525), (5, 1275), (10, 525), (10, 1275)]
    outer += [(3.75, 900), (11.25, 900), (7.5, 346), (7.5, 1454)]
    block = 2 * outer + 7 * [(7.5, 900)]
    rows = [(diameter, *point) for diameter in (50, 80, 110, 130) for point in block]
    table = pd.DataFrame(rng.permutation(rows), columns=["diameter", "depth", "speed"])
    grain = rng.integers(12, size=len(table))
    d, a, v = (table.diameter - 90) / 40, (table.depth - 7.5) / 2.5, (table.speed - 900) / 375
    orientation = rng.uniform(0, 1, len(table)).round(2)
    force = 24 + 3 * a - 2 * v + 2.5 * a**2 + 2 * v**2 + 1.5 * a * v - 2 * d + 2 * d**2
    force += 4 * orientation + 2.5 * rng.normal(size=12)[grain] + 1.5 * rng.normal(size=len(table))
    wear = 1 + 0.3 * a + 0.25 * v + 0.3 * a**2 + 0.2 * v**2
    wear += 0.2 * rng.normal(size=12)[grain] + 0.25 * rng.normal(size=len(table))
    table.insert(0, "run", np.arange(1, len(table) + 1))
    return table.assign(
        grain=[f"G{number + 1}" for number in grain],
        orientation=orientation,
        force=force.round(2),
        wear=np.exp(wear).round(2),
    )


def experiment(seed: int, n_runs: int, n_factors: int, n_groups: int = 0) -> pd.DataFrame:
    """Five levels of x1, x2 and so on; a third of the quadratic's terms act, some weakly."""
    rng = np.random.default_rng(seed)
    coded = rng.integers(-2, 3, size=(n_runs, n_factors)) / 2
    y = rng.normal(size=n_runs)
    for pair in itertools.combinations_with_replacement([np.ones(n_runs), *coded.T], 2):
        y += pair[0] * pair[1] * rng.normal() * (rng.random() < 1 / 3)
    own_units = rng.integers(0, 20, n_factors) + coded * rng.integers(1, 10, n_factors)
    table = pd.DataFrame(own_units, columns=[f"x{j + 1}" for j in range(n_factors)])
    if n_groups:
        group = rng.integers(n_groups, size=n_runs)
        y += rng.choice([0, 0.5, 3]) * rng.normal(size=n_groups)[group]
        table["group"] = [f"g{number}" for number in group]
    return table.assign(y=y.round(6))


if __name__ == "__main__":
    drilling().to_csv(sys.stdout, index=False, float_format="%g")
