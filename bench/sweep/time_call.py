"""time_call.py METHOD fit|predict N INPUT... OPTION=VALUE...: seconds of each call and its fit."""

import keyword
import sys
import warnings
from functools import partial
from time import perf_counter
from typing import Any

import manyway
import numpy as np
import pandas as pd
import scipy.io

READERS: dict[str, Any] = {"csv": pd.read_csv, "npy": np.load, "mtx": scipy.io.mmread}

warnings.simplefilter("ignore")
name, action, n_inputs, *words = sys.argv[1:]
method = vars(manyway)[name.replace("-", "_")]
options: dict[str, object] = {}
for word in words[int(n_inputs) :]:
    key, _, value = word.partition("=")
    options[key.replace("-", "_") + "_" * keyword.iskeyword(key)] = value == "true" or value

for path in words[: int(n_inputs)]:
    data = READERS[path.rpartition(".")[2]](path)
    call = partial(method, data, **options)
    if action == "predict":
        call = partial(call().predict, data, threads=1)
    times: list[tuple[float, float]] = []
    while len(times) < 3 and sum(whole for whole, _ in times) < 0.1:
        started = perf_counter()
        result = call()
        times.append((perf_counter() - started, result.summary["seconds"]["fit"]))
    print(*min(times, key=lambda pair: pair[0] - pair[1]))
