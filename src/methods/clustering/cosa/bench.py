"""cosa has no installable peer: its time, and its recovery beside that of k-means."""

import numpy as np

from bench import Bench, race
from src.methods.clustering.cases.planted import adjusted_rand
from src.methods.clustering.cosa.planted import subspaces, write_subspaces

VARIANTS = {
    "default": (),
    "max-weight": ("--linkage", "max-weight"),
    "birch": ("--start", "birch"),
    "one round, p = 3": ("--rounds", 1, "--p", 3),
}


@race()
def recovery(bench: Bench) -> None:
    planted, flat = np.arange(150) % 3, bench.scratch / "flat.npy"
    scores: dict[str, list[float]] = {name: [] for name in [*VARIANTS, "kmeans"]}
    n_right = 0
    for seed in range(11, 21):
        cube = bench.generated("subspaces.npy", write_subspaces, 150, 12, 6, seed)
        np.save(flat, subspaces(150, 12, 6, seed).reshape(150, -1))
        n_right += bench.manyway("cosa", cube, repeats=1)["k"] == 3
        for name, found in scores.items():
            words = ("cosa", cube, *VARIANTS[name]) if name in VARIANTS else (name, flat)
            run = bench.manyway(*words, "--k", 3, repeats=1)
            found.append(adjusted_rand(np.asarray(run.table("clusters")["cluster"]), planted))
    for name, found in scores.items():
        least = 0.9 if name == "default" else -np.inf
        bench.check(f"adjusted Rand, {name}", float(np.mean(found)), at_least=least)
    bench.check("of 10, K chosen rightly", n_right)


@race()
def scale(bench: Bench) -> None:
    cube = bench.generated("subspaces.npy", write_subspaces, 1000, 20, 10, 1)
    for name, words in VARIANTS.items():
        bench.note(f"1,000 x 20 x 10, {name}", bench.manyway("cosa", cube, *words))
    bench.two_threads("1,000 x 20 x 10", "cosa", cube)
    bench.two_threads("1,000 x 20 x 10, 4 replicates", "cosa", cube, "--bootstrap", 4)
    cube = bench.generated("subspaces.npy", write_subspaces, 2000, 20, 10, 1)
    bench.note("2,000 x 20 x 10", bench.manyway("cosa", cube, repeats=1))
