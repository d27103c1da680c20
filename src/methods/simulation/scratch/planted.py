"""Measurements with a known truth. As a script, it writes the scratch_* files of examples/."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd


def small_design() -> pd.DataFrame:
    runs = itertools.product((10, 16), (600, 1200), (10, 20))
    table = pd.DataFrame(runs, columns=["diameter", "speed", "depth"])
    table.insert(0, "run", range(1, len(table) + 1))
    return table


def small_measurements() -> pd.DataFrame:
    table = small_design()
    noise = np.random.default_rng(1).lognormal(sigma=0.1, size=(2, len(table)))
    force = 12 * (table.depth / 10) ** 0.8 * (table.speed / 600) ** -0.2
    return table.assign(
        normal_force=(force * noise[0]).round(1), radial_force=(0.3 * force * noise[1]).round(1)
    )


def stone_series(n_samples: int, rate: float, speed: float) -> tuple[pd.DataFrame, pd.Series]:
    """A force that grows with time and is high around 120 degrees; and the same without noise."""
    time = np.arange(n_samples) / rate
    angle = 2 * np.pi * time * speed / 60
    truth = 20 + 5 * time / time[-1] + 15 * np.exp(4 * (np.cos(angle - 2 * np.pi / 3) - 1))
    force = truth + np.random.default_rng(1).normal(scale=5, size=n_samples)
    return pd.DataFrame({"time": time, "force": force.round(1)}), pd.Series(truth)


if __name__ == "__main__":
    examples = Path(__file__).resolve().parents[4] / "examples"
    small_design().to_csv(examples / "scratch_design.csv", index=False)
    small_measurements().to_csv(examples / "scratch_measured.csv", index=False)
    stone_series(1200, 1000, 600)[0].to_csv(examples / "scratch_series.csv", index=False)
