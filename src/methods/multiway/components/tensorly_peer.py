"""TensorLy's least time to come within 1e-6 of a fit, over its settings.

usage: tensorly_peer.py parafac|tucker ARRAY.npy RANK FIT [SETTING...]
Each setting is first traced, off the clock, for the iterations that it needs. It is then timed for
just so many, without a test of convergence where it can do without. One that falls far behind
an earlier setting is given up.
"""

import json
import math
import sys
import time
from typing import Any

import numpy as np
import tensorly
from tensorly.decomposition import parafac, tucker

MOST_ITERATIONS = 3000
SETTINGS: dict[str, dict[str, Any]] = {
    "random": {"init": "random"},
    "sketch": {"init": "svd", "svd": "randomized_svd"},
    "random-search": {"init": "random", "linesearch": True},
    "sketch-search": {"init": "svd", "svd": "randomized_svd", "linesearch": True},
}

method, path = sys.argv[1:3]
rank, goal = int(sys.argv[3]), float(sys.argv[4]) - 1e-6
given = np.load(path)
array = np.nan_to_num(given)
mask = 1.0 - np.isnan(given) if np.isnan(given).any() else None
total = np.sum(array**2)


def fit_of(model: np.ndarray) -> float:
    return float(1 - np.nansum((given - model) ** 2) / total)


def run(setting: dict[str, Any], iterations: int, **more: Any) -> tuple[float, float]:
    """The seconds that it takes, and the fit."""
    fitter = parafac if method == "parafac" else tucker
    more = {"tol": 1e-300 if setting.get("linesearch") else 0, **setting, **more}
    start = time.perf_counter()
    model = fitter(array, rank, n_iter_max=iterations, mask=mask, random_state=1, **more)
    seconds = time.perf_counter() - start
    expand = tensorly.cp_to_tensor if method == "parafac" else tensorly.tucker_to_tensor
    return seconds, fit_of(expand(model))


def trace_parafac(setting: dict[str, Any], budget: float) -> int:
    fits: list[float] = []
    start = time.perf_counter()

    def is_done(model: Any, error: float) -> bool:
        fits.append(1 - error**2 if mask is None else fit_of(tensorly.cp_to_tensor(model)))
        is_stuck = len(fits) > 30 and fits[-1] - fits[-30] < 1e-4 * (goal - fits[-1])
        return bool(fits[-1] >= goal or is_stuck or time.perf_counter() - start > 2 * budget)

    run(setting, MOST_ITERATIONS, tol=1e-300, callback=is_done)
    return len(fits) - 1 if fits[-1] >= goal else 0


def trace_tucker(setting: dict[str, Any], budget: float) -> int:
    for iterations in range(1, MOST_ITERATIONS):
        seconds, fit = run(setting, iterations)
        if fit >= goal or seconds > 2 * budget:
            break
    return iterations if fit >= goal else 0


best: dict[str, Any] = {"seconds": math.inf}
for name in sys.argv[5:]:
    needed = (trace_parafac if method == "parafac" else trace_tucker)(
        SETTINGS[name], best["seconds"]
    )
    spent, n_runs = 0.0, 0
    while needed and n_runs < 5 and spent < 2:
        taken, reached = run(SETTINGS[name], needed)
        spent, n_runs = spent + taken, n_runs + 1
        if taken < best["seconds"]:
            best = {"seconds": taken, "fit": reached, "setting": name, "iterations": needed}
    print(name, needed, spent / max(n_runs, 1), file=sys.stderr)
print(json.dumps(best))
