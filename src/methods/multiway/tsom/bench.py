"""The tensor SOM against a NumPy baseline, at scale, and on data with a known structure."""

from pathlib import Path

import numpy as np
import pandas as pd

from bench import NUMPY, Bench, race
from bench.process import ROOT
from src.methods.multiway.tsom.planted import pca_of_means, planted_survey, share_beside_own_kind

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


@race(NUMPY)
def spi(bench: Bench) -> None:
    survey = EXAMPLES / "spi_survey.csv"
    against_baseline(bench, "spi_survey", survey)
    runs = [bench.manyway("tsom", survey, "--seed", seed, repeats=1) for seed in range(1, 11)]
    bench.check("worst RMSE of 10 seeds", max(run["rmse"] for run in runs), at_most=0.845)
    scales = pd.read_csv(EXAMPLES / "spi_items.csv", index_col="item").scale
    maps = [run.table("items") for run in runs]
    shares = [share_beside_own_kind(items[["x", "y"]], scales[items.label]) for items in maps]
    bench.check("nearest item is of its scale, seed 1", shares[0])
    bench.check("the same, mean of 10 seeds", float(np.mean(shares)))


@race()
def mixes(bench: Bench) -> None:
    """Four groups of 90 members for each of three mixes with the same mean."""
    kinds = np.repeat(range(3), 4)
    shares = np.array([[1 / 2, 0, 1 / 2], [1 / 3, 1 / 3, 1 / 3], [0, 1, 0]])[kinds]
    table, ours, pca = bench.scratch / "planted.csv", [], []
    for seed in range(1, 21):
        survey = planted_survey(shares, 90, seed)
        survey.to_csv(table, index=False)
        groups = bench.manyway("tsom", table, "--group", "team", repeats=1).table("groups")
        ours.append(share_beside_own_kind(groups[["x", "y"]], kinds))
        pca.append(share_beside_own_kind(pca_of_means(survey), kinds))
    bench.check(
        "nearest group has its mix; peer: PCA of means", np.mean(ours).item(), np.mean(pca).item()
    )
