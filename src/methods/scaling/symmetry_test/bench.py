import itertools

import numpy as np
import pandas as pd

from bench import Bench, race
from bench.process import ROOT

N_SAMPLES = 4000


def symmetrised_swedish() -> np.ndarray:
    counts = pd.read_csv(ROOT / "examples/swedish-elections.csv")["count"]
    cube = counts.to_numpy(float).reshape(4, 4, 4)
    return np.mean([cube.transpose(order) for order in itertools.permutations(range(3))], axis=0)


@race()
def calibration(bench: Bench) -> None:
    random = np.random.default_rng(1)
    path = bench.scratch / "sample.npy"
    for name, truth in (("Swedish", symmetrised_swedish()), ("uniform", np.ones((4, 4, 4)))):
        found = []
        for sample in random.multinomial(1651, truth.ravel() / truth.sum(), N_SAMPLES):
            np.save(path, sample.reshape(truth.shape).astype(float))
            found.append(bench.manyway("symmetry-test", path, "--monte-carlo", 199, repeats=1))
        for test, kind in itertools.product(("symmetry", "margins"), ("p", "p_monte_carlo")):
            rate = float(np.mean([run[f"{test}_{kind}"] <= 0.05 for run in found]))
            bench.check(f"{name}: {test}_{kind} rejects", rate, at_least=0.03, at_most=0.07)


@race()
def threads(bench: Bench) -> None:
    path = bench.scratch / "brands.npy"
    np.save(path, np.random.default_rng(1).poisson(0.3, (50, 50, 50)).astype(float))
    bench.two_threads("50 objects, sparse", "symmetry-test", path)
