"""distributions has no installable peer: its time, and its recovery beside that of the means."""

import numpy as np

from bench import Bench, race
from src.methods.clustering.cases.planted import adjusted_rand
from src.methods.clustering.distributions.planted import write_round_trips


@race()
def recovery(bench: Bench) -> None:
    paths = [bench.generated("trips.csv", write_round_trips, 60, 20, s) for s in range(11, 21)]
    cuts = [bench.manyway("distributions", p, "--k", 3, repeats=1).table("clusters") for p in paths]
    for column, least in ("cluster", 0.9), ("mean_cluster", -np.inf):
        scores = [adjusted_rand(np.asarray(cut[column]), np.arange(60) % 3) for cut in cuts]
        bench.check(f"adjusted Rand, {column}", float(np.mean(scores)), at_least=least)
    chosen = [bench.manyway("distributions", path, repeats=1)["k"] for path in paths]
    bench.check("of 10, K chosen rightly", chosen.count(3))


@race()
def scale(bench: Bench) -> None:
    for n, n_values in (300, 5), (300, 50), (600, 5):
        path = bench.generated("trips.csv", write_round_trips, n, n_values, 1)
        bench.note(f"{n} objects, {n_values} values a pair", bench.manyway("distributions", path))
