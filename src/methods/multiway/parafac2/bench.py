from pathlib import Path

import numpy as np

from bench import Bench, Conda, race

from .simulate import plant

HERE = Path(__file__).parent
TENSORLY = Conda("tensorly", "pandas")


def write_slices(path: Path, n_slices: int, seed: int, signed: bool, missing: float = 0) -> None:
    """Slices of 80 to 120 rows by 50 variables, of rank 5, with 10% noise."""
    rng = np.random.default_rng(seed)
    shape = (n_slices, 5)
    weights = rng.normal(size=shape) if signed else rng.uniform(0.1, 1.1, shape)
    sizes = rng.integers(80, 121, n_slices)
    table = (
        plant(rng, sizes, weights, rng.normal(size=(50, 5)), 0.1).table().set_index(["id", "group"])
    )
    table.mask(rng.random(table.shape) < missing).to_csv(path, float_format="%.7g")


def best_fit(bench: Bench, table: Path) -> float:
    many = bench.manyway(
        "parafac2", table, "--group", "group", "--rank", 5, "--starts", 60, repeats=1
    )
    return float(many["fit"])


@race(TENSORLY)
def slices(bench: Bench) -> None:
    table = bench.generated("slices.csv", write_slices, 200, 1, False)
    best = best_fit(bench, table)
    ours = bench.manyway("parafac2", table, "--group", "group", "--rank", 5)
    peer = bench.peer(TENSORLY, HERE / "peer.py", table, 5, best, repeats=1)
    bench.compare("200 slices of 80-120 x 50, rank 5", ours, peer, speedup=5)
    bench.check("fit", ours["fit"], peer["fit"], at_least=max(best, peer["fit"]) - 1e-6)


@race(TENSORLY)
def seeds(bench: Bench) -> None:
    for case, signed in (("positive weights", False), ("weights of either sign", True)):
        table = bench.generated("slices.csv", write_slices, 200, 1, signed)
        best = best_fit(bench, table)
        command = ("parafac2", table, "--group", "group", "--rank", 5, "--seed")
        fits = [bench.manyway(*command, seed, repeats=1)["fit"] for seed in range(1, 9)]
        peer = bench.peer(TENSORLY, HERE / "peer.py", table, 5, best, "random", repeats=1)
        reached = sum(fit >= best - 1e-6 for fit in fits)
        bench.check(f"{case}: seeds of 8 at the best fit", reached, peer["reached"], at_least=8)


@race()
def sizes(bench: Bench) -> None:
    options = ("--group", "group", "--rank", 5)
    gappy = bench.generated("slices.csv", write_slices, 200, 1, False, 0.3)
    bench.note("200 slices, 30% missing", bench.manyway("parafac2", gappy, *options))
    usual = bench.generated("slices.csv", write_slices, 200, 1, False)
    bench.note(
        "200 slices, indirect", bench.manyway("parafac2", usual, *options, "--fitting", "indirect")
    )
    large = bench.generated("slices.csv", write_slices, 2000, 2, False)
    bench.note("2,000 slices", bench.manyway("parafac2", large, *options))
    bench.two_threads("2,000 slices", "parafac2", large, *options)
