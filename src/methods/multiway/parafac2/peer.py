"""TensorLy's PARAFAC2: peer.py TABLE RANK BEST_FIT [random]."""

import json
import sys
import time
from typing import Any

import numpy as np
import pandas as pd
from tensorly.decomposition import parafac2

table, rank, best_fit = pd.read_csv(sys.argv[1], index_col=0), int(sys.argv[2]), float(sys.argv[3])
slices = [rows.drop(columns="group") for _, rows in table.groupby("group")]
slices = [np.ascontiguousarray(rows) for rows in slices]


def run(iterations: int, **settings: Any) -> dict[str, Any]:
    """`needed` is the number of iterations that came within 1e-6 of the best fit, or 0."""
    began = time.perf_counter()
    _, errors = parafac2(slices, rank, iterations, tol=1e-9, return_errors=True, **settings)
    seconds = time.perf_counter() - began
    fits = 1 - np.square(errors)
    is_near = fits >= best_fit - 1e-6
    needed = int(is_near.argmax()) + 1 if is_near.any() else 0
    return {"seconds": seconds, "fit": float(fits[-1]), "needed": needed}


if len(sys.argv) > 4:
    starts = [run(300, init="random", random_state=seed) for seed in range(8)]
    print(json.dumps({**starts[0], "reached": sum(start["needed"] > 0 for start in starts)}))
else:
    timed = []
    for modes in (None, [0]):
        trial = run(300, init="svd", nn_modes=modes)
        timed.append(run(trial["needed"], init="svd", nn_modes=modes) if trial["needed"] else trial)
    print(json.dumps(min(timed, key=lambda trial: (not trial["needed"], trial["seconds"]))))
