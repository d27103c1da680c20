"""No program offers the filters, so the peer is their core in NumPy."""

from pathlib import Path

from bench import NUMPY, Bench, race
from src.methods.scaling.ca.planted import write_array


@race(NUMPY)
def distances(bench: Bench) -> None:
    for shape in ((200, 30), (5000, 500)):
        table = bench.generated("counts.npy", write_array, *shape)
        ours = bench.manyway("filters", table, repeats=2)
        peer = bench.peer(NUMPY, Path(__file__).parent / "peer.py", table, repeats=2)
        bench.compare("{:,} x {}".format(*shape), ours, peer)
        bench.check(
            "  difference in the quartile", abs(ours["threshold"] - peer["threshold"]), at_most=1e-9
        )
