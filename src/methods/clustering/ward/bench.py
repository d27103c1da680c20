"""Ward's method against fastcluster, and its bootstrap against fpc."""

from pathlib import Path

import numpy as np

from bench import Bench, Debian, race
from src.methods.clustering.cases.planted import blobs, write_blobs, write_table

HERE = Path(__file__).parent
FASTCLUSTER, FPC = Debian("python3-fastcluster"), Debian("r-cran-fpc")


@race(FASTCLUSTER)
def tree(bench: Bench) -> None:
    for case, spread in ("8 clusters", 2), ("noise", 0):
        table = bench.generated("blobs.npy", write_blobs, 20_000, 10, 8, spread)
        ours = bench.manyway("ward", table, "--k", 8)
        peer = bench.peer(FASTCLUSTER, HERE / "peer.py", table, bench.scratch / "tree.npy")
        bench.compare(f"20,000 x 10, {case}", ours, peer, speedup=4)
        same = np.isclose(ours.table("linkage"), np.load(bench.scratch / "tree.npy"), 1e-9, 0)
        bench.check("merges that differ", int(np.sum(~same.all(axis=1))), at_most=0)
    bench.two_threads("20,000 x 10, noise", "ward", table, "--k", 8)


@race()
def scale(bench: Bench) -> None:
    tables = [bench.generated("blobs.npy", write_blobs, n, 10, 8, 2) for n in (20_000, 200_000)]
    small, large = (bench.manyway("ward", table, "--k", 8, repeats=1) for table in tables)
    bench.note("200,000 x 10", large)
    bench.check("its peak memory, MB", large.peak_bytes / 1e6)
    bench.check("memory for ten times the rows", large.peak_bytes / small.peak_bytes, at_most=10)
    bench.note("20,000 x 10, log", bench.manyway("ward", tables[0], "--criterion", "log"))


@race(FPC)
def bootstrap(bench: Bench) -> None:
    table = write_table(bench.scratch / "blobs.csv", blobs(2_000, 10, 4, 1)[0])
    peer = bench.peer(FPC, HERE / "peer.R", table, 4, 50)
    for resampling in "soft", "ordinary":
        ours = bench.manyway("ward", table, "--k", 4, "--bootstrap", 50, "--resampling", resampling)
        bench.compare(f"2,000 x 10, 50 replicates, {resampling}", ours, peer, speedup=5)
    bench.check("mean Jaccard, ordinary", ours["jaccard"], peer["jaccard"])
