"""The tensor SOM against a NumPy baseline, at scale, and on data with a known structure."""

from pathlib import Path

import numpy as np
import pandas as pd

from bench import NUMPY, Bench, race
from bench.process import ROOT

BASELINE = ROOT / "bench/baselines/tsom.py"
EXAMPLES = ROOT / "examples"


def write_survey(path: Path, n_members: int, n_items: int, share_missing: float = 0) -> None:
    """Ratings from 1 to 6, on six correlated scales."""
    rng = np.random.default_rng(n_items)
    traits = rng.normal(size=(n_members, 6)) + 0.5 * rng.normal(size=(n_members, 1))
    items = {}
    for item in range(n_items):
        answers = 3.5 + rng.uniform(0.5, 1) * traits[:, item % 6] + rng.normal(size=n_members)
        ratings = answers.round().clip(1, 6).astype(np.int8)
        if share_missing:
            ratings = np.where(rng.random(n_members) < share_missing, np.nan, ratings)
        items[f"q{item + 1}"] = ratings
    if path.suffix == ".npy":
        np.save(path, np.column_stack(list(items.values())))
    else:
        pd.DataFrame(items).to_csv(path, index=False, float_format="%g")


def against_baseline(bench: Bench, case: str, table: Path) -> None:
    ours, peer = bench.manyway("tsom", table), bench.peer(NUMPY, BASELINE, table)
    bench.compare(case, ours, peer, speedup=4)
    bench.check("RMSE", ours["rmse"], peer["rmse"], at_most=1.005 * peer["rmse"])


@race(NUMPY)
def speed(bench: Bench) -> None:
    for shape in (439, 112), (20_000, 100):
        table = bench.generated("survey.csv", write_survey, *shape)
        against_baseline(bench, "{:,} x {}".format(*shape), table)
    gaps = bench.generated("survey.csv", write_survey, 20_000, 100, 0.1)
    bench.note("20,000 x 100, a tenth missing", bench.manyway("tsom", gaps))


@race()
def scale(bench: Bench) -> None:
    tenth, whole = (bench.generated("survey.npy", write_survey, n, 100) for n in (10**5, 10**6))
    small, large = bench.manyway("tsom", tenth), bench.manyway("tsom", whole, repeats=1)
    bench.note("100,000 x 100", small)
    bench.note("1,000,000 x 100", large)
    bench.check("time for ten times the members", large.seconds / small.seconds, at_most=12)
    bench.check("peak memory over the data as doubles", large.peak_bytes / 8e8, at_most=3)
    bench.two_threads("100,000 x 100", "tsom", tenth)


def share_beside_own_scale(items: pd.DataFrame) -> float:
    """Where several items are equally near, each counts for its share."""
    scales = pd.read_csv(EXAMPLES / "spi_items.csv", index_col="item").scale[items.label].to_numpy()
    xy = items[["x", "y"]].to_numpy()
    distances = np.linalg.norm(xy[:, None] - xy, axis=2) + np.diag(np.full(len(xy), np.inf))
    nearest = np.isclose(distances, distances.min(1, keepdims=True))
    return float(np.mean((nearest & (scales[:, None] == scales)).sum(1) / nearest.sum(1)))


@race(NUMPY)
def spi(bench: Bench) -> None:
    survey = EXAMPLES / "spi_survey.csv"
    against_baseline(bench, "spi_survey", survey)
    runs = [bench.manyway("tsom", survey, "--seed", seed, repeats=1) for seed in range(1, 11)]
    bench.check("worst RMSE of 10 seeds", max(run["rmse"] for run in runs), at_most=0.845)
    shares = [share_beside_own_scale(run.table("items")) for run in runs]
    bench.check("nearest item is of its scale, seed 1", shares[0])
    bench.check("the same, mean of 10 seeds", float(np.mean(shares)))
