"""TensorLy's PARAFAC2: peer.py TABLE RANK BEST_FIT [random]."""

import json
import sys
import time
from typing import Any

import numpy as np
import pandas as pd
from tensorly.decomposition import parafac2

table, rank, best_fit = pd.read_csv(sys.argv[1], index_col=0), int(sys.argv[2]), float(sys.argv[3])
slices = [np.ascontiguousarray(rows.drop(columns="group")) for _, rows in table.groupby("group")]


def run(iterations: int, **settings: Any) -> dict[str, Any]:
    began = time.perf_counter()
    _, errors = parafac2(slices, rank, iterations, tol=1e-9, return_errors=True, **settings)
    seconds, fit = time.perf_counter() - began, float(1 - errors[-1] ** 2)
    return {"seconds": seconds, "fit": fit, "reached": fit >= best_fit - 1e-6}


def quickest(modes: list[int] | None) -> dict[str, Any]:
    """From the rational start, with the fewest iterations that come within 1e-6 of the best fit.

    They are found by bisection, since the list of errors leaves out some of the line search's.
    """
    too_few, enough = 0, 128
    found = run(enough, init="svd", nn_modes=modes)
    while found["reached"] and enough - too_few > 1:
        middle = (too_few + enough) // 2
        trial = run(middle, init="svd", nn_modes=modes)
        if trial["reached"]:
            enough, found = middle, trial
        else:
            too_few = middle
    return found


if len(sys.argv) > 4:
    starts = [run(100, init="random", random_state=seed) for seed in range(8)]
    print(json.dumps({**starts[0], "reached": sum(start["reached"] for start in starts)}))
else:
    trials = [quickest(None), quickest([0])]
    print(json.dumps(min(trials, key=lambda trial: (not trial["reached"], trial["seconds"]))))
