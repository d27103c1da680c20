"""TensorLy's least time to come within 1e-6 of a fit, over its settings.

usage: tensorly_peer.py parafac|tucker ARRAY.npy RANK FIT SETTING...
Each setting is first traced, off the clock, for a seed that gets there and the iterations that it
needs. Only that run is timed, with no test of convergence where it can do without. A setting that
falls far behind an earlier one is given up.
"""

import json
import math
import sys
import time
from typing import Any

import numpy as np
import tensorly
from tensorly.decomposition import parafac, tucker

MOST_ITERATIONS, MOST_SEEDS, PLATEAU = 3000, 8, 10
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


def fit_of(model: Any) -> float:
    expand = tensorly.cp_to_tensor if method == "parafac" else tensorly.tucker_to_tensor
    residuals = array - expand(model)
    return float(1 - np.vdot(residuals, residuals if mask is None else residuals * mask) / total)


def run(setting: dict[str, Any], iterations: int, **more: Any) -> tuple[float, float]:
    """The seconds that it takes, and the fit."""
    fitter = parafac if method == "parafac" else tucker
    more = {"tol": 1e-300 if setting.get("linesearch") else 0, **setting, **more}
    start = time.perf_counter()
    model = fitter(array, rank, n_iter_max=iterations, mask=mask, **more)
    return time.perf_counter() - start, fit_of(model)


def trace_parafac(setting: dict[str, Any], deadline: float) -> int:
    fits: list[float] = []

    def is_done(model: Any, error: float) -> bool:
        fits.append(1 - error**2 if mask is None else fit_of(model))
        is_stuck = len(fits) > PLATEAU and fits[-1] - fits[-PLATEAU] < 2e-3 * (goal - fits[-1])
        return bool(fits[-1] >= goal or is_stuck or time.perf_counter() > deadline)

    run(setting, MOST_ITERATIONS, tol=1e-300, callback=is_done)
    return len(fits) - 1 if fits[-1] >= goal else 0


def trace_tucker(setting: dict[str, Any], deadline: float) -> int:
    for iterations in range(1, MOST_ITERATIONS):
        if run(setting, iterations)[1] >= goal:
            return iterations
        if time.perf_counter() > deadline:
            break
    return 0


def find_run(name: str, seconds_to_beat: float) -> tuple[dict[str, Any], int]:
    """The setting with its seed, and its iterations, or 0 if it does not get there."""
    trace = trace_parafac if method == "parafac" else trace_tucker
    deadline = time.perf_counter() + max(2 * seconds_to_beat, 3)
    for seed in range(MOST_SEEDS):
        setting = {**SETTINGS[name], "random_state": seed}
        iterations = trace(setting, deadline)
        if iterations or time.perf_counter() > deadline:
            break
    return setting, iterations


best: dict[str, Any] = {"seconds": math.inf}
for setting_name in sys.argv[5:]:
    seeded, needed = find_run(setting_name, best["seconds"])
    spent, n_runs = 0.0, 0
    while needed and n_runs < 5 and spent < 1:
        taken, reached = run(seeded, needed)
        spent, n_runs = spent + taken, n_runs + 1
        if taken < best["seconds"]:
            best = {"seconds": taken, "fit": reached, "setting": setting_name, "iterations": needed}
if "fit" not in best:
    sys.exit("no setting reached the fit")
print(json.dumps(best))
