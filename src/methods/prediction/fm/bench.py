"""Races for fm. libFM is in neither Debian nor conda-forge, so its errors are recorded figures."""

from pathlib import Path

import numpy as np
import pandas as pd

from bench import Bench, Conda, Measured, race

HERE = Path(__file__).parent
RECOSYSTEM = Conda("r-recosystem")
SAMPLING_NOISE = 0.002

# The data, our options, and libFM's test RMSE at rank 8 by MCMC (200 sweeps) and by SGDA.
REAL: dict[str, tuple[str, list[str], float, float]] = {
    "MovieLens": ("movielens", ["--columns", "user,item"], 0.8582, 0.8870),
    "MovieLens with year, genres": (
        "movielens",
        ["--columns", "user,item,year,genres", "--sets", "genres"],
        0.8389,
        0.8695,
    ),
    "InstEval": ("insteval", ["--columns", "user,item"], 1.1986, 1.2152),
    "InstEval with 4 categories": ("insteval", [], 1.1884, 1.2399),
}


def write_ratings(path: Path, rows: int, users: int, items: int, part: int = 0) -> None:
    """Ratings from a model of rank 8, in random order. Each `part` has other rows of one model."""
    truth, draw = np.random.default_rng(0), np.random.default_rng(1 + part)
    user, item = draw.integers(users, size=rows), draw.integers(items, size=rows)
    rating = draw.normal(3.5, 0.5, rows)
    rating += truth.normal(0, 0.3, users)[user] + truth.normal(0, 0.3, items)[item]
    for _ in range(8):
        rating += truth.normal(0, 0.45, users)[user] * truth.normal(0, 0.45, items)[item]
    table = pd.DataFrame({"user": user, "item": item, "rating": rating.round(3)})
    table.to_csv(path, index=False)


def ratings(bench: Bench, rows: int, users: int, items: int, part: int = 0) -> Path:
    return bench.generated("ratings.csv", write_ratings, rows, users, items, part)


def fit_and_test(
    bench: Bench, train: Path, test: Path, *options: object
) -> tuple[Measured, Measured]:
    fit = bench.manyway("fm", train, "--target", "rating", *options, repeats=2)
    return fit, bench.manyway("predict", fit.folder, test, repeats=1)


def real_split(bench: Bench, name: str) -> tuple[Path, Path]:
    return bench.data(f"ratings/{name}-train.csv"), bench.data(f"ratings/{name}-test.csv")


@race()
def mcmc_accuracy(bench: Bench) -> None:
    for case, (name, options, libfm, _) in REAL.items():
        fit, test = fit_and_test(bench, *real_split(bench, name), *options)
        bench.note(case, fit)
        bench.check("  test RMSE", test["rmse"], libfm, at_most=libfm + SAMPLING_NOISE)


@race()
def sgda_accuracy(bench: Bench) -> None:
    for case, (name, options, _, libfm) in REAL.items():
        train, rows = real_split(bench, name)
        fit, test = fit_and_test(bench, train, rows, *options, "--solver", "sgda")
        same_epochs = ["--solver", "sgd", "--epochs", fit["epochs"]]
        plain = bench.manyway("fm", train, "--target", "rating", *options, *same_epochs)
        bench.note(case, fit)
        bench.check("  test RMSE", test["rmse"], libfm, at_most=libfm)
        bench.check("  time over that of plain SGD", fit.seconds / plain.seconds, at_most=3)


@race(RECOSYSTEM)
def epochs(bench: Bench) -> None:
    """Our time is the whole fit's over its epochs; the peer's leaves its preparation out."""
    table = ratings(bench, 2_000_000, 50_000, 10_000)
    command = ["fm", table, "--target", "rating", "--rank", 32, "--epochs", 20]
    peer = bench.peer(RECOSYSTEM, HERE / "recosystem.R", table, 32, 20)
    sgd, sgda, mcmc = (
        bench.manyway(*command, "--solver", solver).per(20) for solver in ("sgd", "sgda", "mcmc")
    )
    bench.compare("SGD epoch, 2M ratings, rank 32", sgd, peer, speedup=2)
    bench.compare("SGDA epoch", sgda, peer)
    bench.check("  time over that of plain SGD", sgda.seconds / sgd.seconds, at_most=3)
    bench.compare("MCMC sweep", mcmc, peer)
    bench.check("  in recosystem epochs", mcmc.seconds / peer.seconds, at_most=3)


@race()
def intervals(bench: Bench) -> None:
    for rows, users, items in (5_000, 400, 300), (50_000, 2_000, 1_000), (300_000, 3_000, 1_000):
        train, test = (ratings(bench, rows, users, items, part) for part in (0, 1))
        coverage = fit_and_test(bench, train, test)[1]["coverage"]
        bench.check(f"90% intervals, {rows:,} ratings", coverage, at_least=0.88, at_most=0.92)


@race()
def scale(bench: Bench) -> None:
    small, large = (ratings(bench, rows, 50_000, 10_000) for rows in (2_000_000, 20_000_000))
    for solver in "sgd", "mcmc":
        options = ["--target", "rating", "--solver", solver, "--epochs", 10]
        base, fit = (bench.manyway("fm", table, *options, repeats=2) for table in (small, large))
        bench.note(f"{solver}, 20M ratings, 10 epochs", fit)
        bench.check("  time over that of 2M", fit.seconds / base.seconds, at_most=12)
        beside_model = fit.peak_bytes - fit["model_megabytes"] * 1e6
        bench.check("  bytes a rating, beside the model", beside_model / fit["rows"], at_most=64)


@race()
def threads(bench: Bench) -> None:
    command = ["fm", ratings(bench, 2_000_000, 50_000, 10_000), "--target", "rating", "--rank", 32]
    bench.two_threads("MCMC, 2M ratings", *command, "--epochs", 20)
    bench.two_threads("SGDA, 2M ratings", *command, "--solver", "sgda")
