"""No program offers the whole analysis, so the peer is its decomposition alone."""

from pathlib import Path

from bench import NUMPY, Bench, race
from src.methods.scaling.ca.planted import write_array


@race(NUMPY)
def decomposition(bench: Bench) -> None:
    for n_objects in (50, 3000):
        flows = bench.generated("flows.npy", write_array, n_objects, n_objects)
        ours = bench.manyway("asymmetric", flows, "--dims", 4)
        peer = bench.peer(NUMPY, Path(__file__).parent / "peer.py", flows)
        bench.compare(f"{n_objects:,} objects", ours, peer)
        bench.check("  difference in the fit", abs(ours["fit"] - peer["fit"]), at_most=1e-9)
