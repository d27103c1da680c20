"""What the races of parafac and tucker share."""

from pathlib import Path

import numpy as np

from bench import Bench, Conda
from bench.process import Measured
from src.methods.multiway.components.planted import parafac_array

TENSORLY = Conda("tensorly")
PEER_SCRIPT = Path(__file__).with_name("tensorly_peer.py")
CUBE = (200, 200, 200)


def write_parafac(path: Path, shape: tuple[int, ...], congruence: float, missing: float) -> None:
    np.save(path, parafac_array(shape, 10, congruence=congruence, missing=missing)[0])


def rank_10(
    bench: Bench, shape: tuple[int, ...] = CUBE, congruence: float = 0, missing: float = 0
) -> Path:
    """A PARAFAC model's array, with noise of a tenth of its norm."""
    return bench.generated("parafac.npy", write_parafac, shape, congruence, missing)


def against_tensorly(
    bench: Bench, case: str, words: tuple[str, Path, int], settings: str, speedup: float
) -> Measured:
    """`words` are the method, the array and the rank."""
    method, path, rank = words
    ours = bench.manyway(method, path, "--rank", rank)
    peer = bench.peer(TENSORLY, PEER_SCRIPT, *words, ours["fit"], *settings.split(), repeats=1)
    bench.compare(case, ours, peer, speedup=speedup)
    bench.check("fit", ours["fit"], peer["fit"], at_least=peer["fit"] - 1e-9)
    return peer


def memory(bench: Bench, method: str, rank: object) -> None:
    for missing in (0, 0.3):
        path = rank_10(bench, (512, 3, 3, 512), missing=missing)
        ours = bench.manyway(method, path, "--rank", rank, "--center", 1, threads=2, repeats=1)
        case = f"512 x 3 x 3 x 512, {missing:.0%} missing: memory / array"
        bench.check(case, ours.peak_bytes / path.stat().st_size, at_most=3)
