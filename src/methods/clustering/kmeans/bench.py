"""K-means against scikit-learn, with the quicker of its two algorithms."""

from pathlib import Path

from bench import Bench, Conda, race
from src.methods.clustering.cases.planted import blobs, within_squares, write_blobs

PEER = Path(__file__).parent / "peer.py"
SKLEARN = Conda("scikit-learn")
SHAPE = 200_000, 50, 20
# The spread of the centres, and how many times the largest cluster outnumbers the smallest.
CASES = {"apart": (3, 1), "touching": (1, 1), "overlapping": (0.5, 1), "unequal": (1, 50)}
ROUNDING = 1 + 1e-9


@race(SKLEARN)
def one_start(bench: Bench) -> None:
    for case, design in CASES.items():
        table = bench.generated("blobs.npy", write_blobs, *SHAPE, *design)
        ours = bench.manyway("kmeans", table, "--k", 20, "--starts", 1)
        peer = bench.peer(SKLEARN, PEER, table, 20, 1, repeats=2)
        bench.compare(f"200,000 x 50, {case}", ours, peer, speedup=2)
        bench.check("loss", ours["loss"], peer["loss"], at_most=ROUNDING * peer["loss"])


@race()
def defaults(bench: Bench) -> None:
    for case, design in CASES.items():
        table = bench.generated("blobs.npy", write_blobs, *SHAPE, *design)
        ours = bench.manyway("kmeans", table, "--k", 20, repeats=1)
        planted = within_squares(*blobs(*SHAPE, *design)).sum()
        bench.note(f"200,000 x 50, {case}", ours)
        bench.check("loss over the planted partition's", ours["loss"] / planted, at_most=ROUNDING)
    bench.two_threads("10 starts", "kmeans", table, "--k", 20, "--starts", 10)
