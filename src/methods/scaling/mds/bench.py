"""Ordinal scaling against vegan's monoMDS, at scale, and on the classic tables."""

from pathlib import Path

import numpy as np
from scipy.spatial.distance import squareform

from bench import Bench, Debian, race
from src.methods.scaling.stress.reference import noisy_distances, write_pairs

HERE = Path(__file__).parent
VEGAN = Debian("r-cran-vegan")
UNLIKE = ("--proximity", "dissimilarity")
BEST_KNOWN = {
    "ekman_colours": 0.02310,
    "morse_confusions": 0.19062,
    "guttman1965_correlations": 0.12767,
    "guttman1991_correlations": 0.08803,
    "intelligence_circumplex": 0.01499,
}


def write_array(path: Path, n: int, dims: int) -> None:
    np.save(path, squareform(noisy_distances(n, dims, 0.2)[1]))


@race(VEGAN)
def one_start(bench: Bench) -> None:
    noisy = noisy_distances(500, 2, 0.2)[1]
    cases = {
        "a noisy plane": noisy,
        "rated 0 to 6": np.round(2 * noisy).clip(0, 6),
        "five dimensions": noisy_distances(500, 5, 0)[1],
    }
    for case, data in cases.items():
        matrix = write_pairs(bench.scratch / "matrix.csv", data)
        ours = bench.manyway("mds", matrix, *UNLIKE, "--starts", 1)
        peers = [
            bench.peer(VEGAN, HERE / "peer.R", matrix, start) for start in ("classical", "random")
        ]
        bench.compare(f"n = 500, {case}", ours, min(peers, key=lambda p: p.seconds), speedup=2)
        least = min(peer["loss"] for peer in peers)
        bench.check("stress 1", ours["loss"], least, at_most=least)


@race()
def scale(bench: Bench) -> None:
    large = bench.generated("matrix.npy", write_array, 5000, 2)
    bench.note("n = 5,000, default starts", bench.manyway("mds", large, *UNLIKE, repeats=1))


@race()
def threads(bench: Bench) -> None:
    matrix = bench.generated("matrix.npy", write_array, 2000, 2)
    bench.two_threads("n = 2,000", "mds", matrix, *UNLIKE)


@race()
def classics(bench: Bench) -> None:
    for name, best in BEST_KNOWN.items():
        table = bench.data(f"tables/{name}.csv")
        runs = [
            bench.manyway("mds", table, "--symmetrise", "--seed", seed, repeats=1)
            for seed in range(1, 21)
        ]
        bench.note(name, runs[0])
        worst = max(run["loss"] for run in runs)
        bench.check("stress 1, worst of 20 seeds", round(worst, 5), at_most=best)
