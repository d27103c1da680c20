from pathlib import Path

import numpy as np
import pandas as pd

from bench import Bench, race
from src.methods.scaling.sources.planted import overlaps


def write_stack(path: Path, n_objects: int) -> None:
    np.save(path, overlaps(n_objects, 20, 6, 1)[0])


@race()
def kinship(bench: Bench) -> None:
    ours = bench.manyway("indclus", bench.data("multiway/kinship.csv"), "--k", 5)
    bench.check("kinship, 5 clusters: fit in %", round(100 * ours["fit"], 2), at_least=81.35)
    bench.note("its time", ours)


@race()
def planted(bench: Bench) -> None:
    for n_objects in (50, 500):
        path = bench.generated("stack.npy", write_stack, n_objects)
        words = ("indclus", path, "--k", 6, "--proximity", "similarity")
        ours = bench.manyway(*words)
        assert ours.folder
        found = pd.read_csv(ours.folder / "memberships.csv", index_col=0).to_numpy()
        truth = overlaps(n_objects, 20, 6, 1)[1]
        wrong = (found[:, :, None] != truth[:, None]).sum(axis=0).min(axis=0).sum()
        bench.note(f"{n_objects} objects, 20 sources", ours)
        bench.check("wrong memberships", wrong, at_most=0)
    bench.two_threads("500 objects, 16 starts", *words, "--starts", 16)
