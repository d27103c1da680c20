"""Simulated centre lines of vessels. Run as a script, it writes examples/vessels.csv."""

import numpy as np
import pandas as pd


def vessel(rng: np.random.Generator, name: str, leaks: bool) -> pd.DataFrame:
    """An arch, then a bend two thirds of the way along, which is sharper where a stent leaks."""
    n_points = int(rng.integers(22, 34))
    share = np.linspace(0, 1, n_points)
    arch = rng.normal(0.30, 0.04) * np.exp(-(((share - 0.25) / 0.17) ** 2))
    bend = rng.normal(0.20 if leaks else 0.10, 0.04) * np.exp(-(((share - 0.65) / 0.08) ** 2))
    heading = np.cumsum(arch - bend)
    steps = np.column_stack([np.cos(heading), np.sin(heading), rng.normal(0.1, 0.05) * share])
    points = np.cumsum(steps, axis=0) + rng.normal(0, 0.01, (n_points, 3))
    table = pd.DataFrame(points.round(2), columns=["x", "y", "z"])
    table.insert(0, "outcome", "leak" if leaks else "sealed")
    table.insert(0, "patient", name)
    return table


if __name__ == "__main__":
    generator = np.random.default_rng(1)
    vessels = [vessel(generator, f"p{i + 1}", i % 2 == 1) for i in range(45)]
    pd.concat(vessels).to_csv("examples/vessels.csv", index=False)
