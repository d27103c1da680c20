from pathlib import Path

import numpy as np

from bench import Bench, race
from src.methods.scaling.sources.planted import distances

UNLIKE = ("--proximity", "dissimilarity")


def write_stack(path: Path, n_objects: int, n_sources: int) -> None:
    np.save(path, distances(n_objects, n_sources, 4, 0.2)[0])


@race()
def best_known(bench: Bench) -> None:
    cases = (("helm_colours", UNLIKE, (0.91593, 0.93465)), ("kinship", (), (0.67103, 0.86588)))
    for name, options, fits in cases:
        for dims, fit in zip((2, 3), fits, strict=True):
            path = bench.data(f"multiway/{name}.csv")
            ours = bench.manyway("indscal", path, "--dims", dims, *options)
            bench.check(f"{name}, {dims} dimensions: fit", ours["fit"], at_least=fit)
            bench.note("its time", ours)


@race()
def sizes(bench: Bench) -> None:
    for n_objects in (100, 1000):
        path = bench.generated("stack.npy", write_stack, n_objects, 30)
        words = ("indscal", path, "--dims", 4, *UNLIKE)
        bench.note(f"{n_objects} objects, 30 sources", bench.manyway(*words))
    bench.two_threads("1000 objects", *words)
