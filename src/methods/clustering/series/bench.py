"""Time series clustering against flexmix and mclust, on real curves, and on planted classes."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from bench import Bench, Debian, race
from src.methods.clustering.series import planted

PEER = Path(__file__).parent / "peer.R"
FLEXMIX, MCLUST = Debian("r-cran-flexmix"), Debian("r-cran-mclust")
AS_KMEANS = ("--mean", "free", "--variance", "common", "--partition")


def write_cubics(path: Path, n_series: int) -> None:
    planted.wide(planted.cubics(n_series)[0]).to_csv(path, index=False, float_format="%.5f")


def against(bench: Bench, peer: Debian, name: str, speedup: float, *model: str) -> None:
    table = bench.generated("cubics.csv", write_cubics, 2000)
    ours = bench.manyway("series", table, "--k", 4, *model)
    theirs = bench.peer(peer, PEER, name, table, 4)
    bench.compare(f"2,000 x 50, 4 cubic classes: {name}", ours, theirs, speedup=speedup)
    best = theirs["log_likelihood"]
    bench.check("log-likelihood", ours["log_likelihood"], best, at_least=best - 1e-3)


@race(FLEXMIX)
def flexmix(bench: Bench) -> None:
    against(bench, FLEXMIX, "flexmix", 20)


@race(MCLUST)
def mclust(bench: Bench) -> None:
    against(bench, MCLUST, "mclust", 2, "--mean", "free", "--variance", "common")


@race()
def scale(bench: Bench) -> None:
    tables = [bench.generated("cubics.csv", write_cubics, n) for n in (10_000, 100_000)]
    small, large = (bench.manyway("series", table, "--k", 4) for table in tables)
    bench.note("10,000 x 50", small)
    bench.note("100,000 x 50", large)
    bench.check("time for ten times the series", large.seconds / small.seconds, at_most=12)
    bench.two_threads("10,000 x 50, 1 to 6 classes", "series", tables[0])


@race()
def berkeley(bench: Bench) -> None:
    table = bench.data("tables/berkeley_growth.csv")
    sex = pd.read_csv(table).sex
    for variant in "", "--variant density", "--variant l2", "--basis spline", "--partition":
        fit = bench.manyway("series", table, "--model", "functional", "--k", 2, *variant.split())
        share = planted.agreement(fit.table("clusters").cluster, sex)
        if variant:
            bench.check(variant, share)
        else:
            bench.check("agreement with sex", share, at_least=0.9)


@race()
def recovery(bench: Bench) -> None:
    """1,000 series in two classes. The peer is k-means."""
    cases: list[tuple[Callable[[int], planted.Planted], str]] = [
        (planted.fanning, "regression --variance linear"),
        (planted.autoregressions, "autoregressive"),
        (planted.autoregressions, "autoregressive --cholesky"),
        (planted.switches, "regimes --regimes 2"),
        (planted.chains, "markov"),
        (planted.shapes_under_levels, "functional"),
        (planted.subspaces, "functional --variant density"),
    ]
    table = bench.scratch / "planted.csv"
    for plant, model in cases:
        values, truth = plant(1000)
        planted.wide(values).to_csv(table, index=False)
        fits = [
            bench.manyway("series", table, "--k", 2, *options, repeats=1)
            for options in (("--model", *model.split()), AS_KMEANS)
        ]
        ours, kmeans = (planted.agreement(fit.table("clusters").cluster, truth) for fit in fits)
        bench.check(model, ours, kmeans, at_least=0.95)
        ranged = bench.manyway("series", table, "--model", *model.split(), repeats=1)
        bench.note(f"1 to 6 classes, of which BIC chose {ranged['k']}", ranged)
