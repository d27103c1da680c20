import numpy as np
import pandas as pd

from bench import Bench, race
from src.methods.multiway.components import racing
from src.methods.multiway.components.racing import TENSORLY, against_tensorly, rank_10


@race(TENSORLY)
def amino(bench: Bench) -> None:
    table = bench.data("multiway/amino.csv")
    path = bench.scratch / "amino.npy"
    np.save(path, pd.read_csv(table).value.to_numpy().reshape(5, 201, 61))
    settings = "random-search sketch-search random sketch"
    peer = against_tensorly(bench, "amino, rank 3", ("parafac", path, 3), settings, 5)
    ours = bench.manyway("parafac", table, "--rank", 3)
    bench.compare("the same from long form", ours, peer, speedup=5)
    bench.check("fit", ours["fit"], at_least=0.99937257)
    assert ours.folder
    scores = pd.read_csv(ours.folder / "components-1.csv", index_col=0)
    truth = pd.read_csv(bench.data("multiway/amino_concentrations.csv"), index_col=0)
    worst = min(scores.corrwith(truth[acid]).max() for acid in truth)
    bench.check("least correlation with a concentration", worst, at_least=0.99)


@race(TENSORLY)
def cube(bench: Bench) -> None:
    words = ("parafac", rank_10(bench), 10)
    against_tensorly(bench, "200^3, rank 10", words, "random-search random", 5)


@race(TENSORLY)
def collinear(bench: Bench) -> None:
    words = ("parafac", rank_10(bench, congruence=0.9), 10)
    against_tensorly(bench, "200^3, congruence 0.9", words, "random-search", 50)


@race(TENSORLY)
def missing(bench: Bench) -> None:
    words = ("parafac", rank_10(bench, missing=0.3), 10)
    against_tensorly(bench, "200^3, 30% missing", words, "random", 5)


@race()
def memory(bench: Bench) -> None:
    racing.memory(bench, "parafac", 10)


@race()
def threads(bench: Bench) -> None:
    bench.two_threads("400^3, rank 10", "parafac", rank_10(bench, (400, 400, 400)), "--rank", 10)
