from pathlib import Path

import numpy as np

from bench import Bench, race
from src.methods.multiway.components import racing
from src.methods.multiway.components.planted import tucker_array
from src.methods.multiway.components.racing import CUBE, TENSORLY, against_tensorly, rank_10


def write_tucker(path: Path) -> None:
    np.save(path, tucker_array(CUBE, (10, 10, 10))[0])


@race(TENSORLY)
def cube(bench: Bench) -> None:
    words = ("tucker", bench.generated("tucker.npy", write_tucker), 10)
    against_tensorly(bench, "200^3, ranks 10,10,10", words, "random sketch", 3)


@race()
def memory(bench: Bench) -> None:
    racing.memory(bench, "tucker", "10,3,3,10")


@race()
def threads(bench: Bench) -> None:
    bench.two_threads("400^3, ranks 10", "tucker", rank_10(bench, (400, 400, 400)), "--rank", 10)
