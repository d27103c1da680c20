"""Times calls from Python, for bench.py."""

import json
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

import manyway
import numpy as np
import pandas as pd


def measure(method: Callable[..., Any], data: Any, **options: Any) -> tuple[float, float]:
    """The call with the median excess over its time in C."""
    times = []
    for _ in range(9):
        started = perf_counter()
        result = method(data, threads=1, **options)
        times.append((perf_counter() - started, result.summary["seconds"]["fit"]))
    return sorted(times, key=lambda pair: pair[0] - pair[1])[len(times) // 2]


warnings.simplefilter("ignore")
methods = vars(manyway)
zoo, survey = (pd.read_csv(Path(sys.argv[1], name)) for name in ("zoo.csv", "spi_survey.csv"))
cube = np.sin(np.arange(1e6)).reshape(100, 100, 100)
jobs = {
    "hiclas, frame": measure(methods["hiclas"], zoo, rank=3),
    "tsom, frame": measure(methods["tsom"], survey, group="group"),
    "parafac, small": measure(methods["parafac"], cube[:5, :5, :5].copy(), rank=1),
    "parafac, 100^3": measure(methods["parafac"], cube, rank=2),
}
print(json.dumps(jobs))
