from pathlib import Path

import numpy as np

from bench import Bench, race
from src.methods.multiway.components import racing
from src.methods.multiway.components.planted import multiply_modes, spoil, tucker_array
from src.methods.multiway.components.racing import CUBE, TENSORLY, against_tensorly, rank_10


def write_tucker(path: Path) -> None:
    np.save(path, tucker_array(CUBE, (10, 10, 10))[0])


def write_kind(path: Path, kind: str) -> None:
    random = np.random.default_rng(5)
    core, factors = random.random((10, 10, 10)), list(random.random((3, 200, 10)))
    if kind == "decaying core":
        core = random.normal(size=core.shape) * 0.7 ** np.indices(core.shape).sum(0)
    if kind != "positive core and factors":
        factors = [np.linalg.qr(factor - 0.5)[0] for factor in factors]
    np.save(path, spoil(multiply_modes(core, factors), 0.1, 0, random))


@race(TENSORLY)
def cube(bench: Bench) -> None:
    words = ("tucker", bench.generated("tucker.npy", write_tucker), 10)
    against_tensorly(bench, "200^3, ranks 10,10,10", words, "random sketch", 3)
    for kind in ("positive core", "decaying core", "positive core and factors"):
        words = ("tucker", bench.generated("tucker.npy", write_kind, kind), 10)
        against_tensorly(bench, kind, words, "random sketch", 3)


@race()
def memory(bench: Bench) -> None:
    racing.memory(bench, "tucker", "10,3,3,10")


@race()
def threads(bench: Bench) -> None:
    bench.two_threads("400^3, ranks 10", "tucker", rank_10(bench, (400, 400, 400)), "--rank", 10)
