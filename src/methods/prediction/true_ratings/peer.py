"""A SciPy fit for each item: peer.py TABLE COUNT. The time of the first COUNT is scaled to all."""

import json
import sys
import time

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import betaln, comb, digamma

STARS = np.arange(5)


def loss(logs: NDArray[np.float64], counts: NDArray[np.float64]) -> tuple[float, list[float]]:
    a, b = np.exp(logs)
    shared = digamma(a + b) - digamma(a + b + 4)
    return -counts @ (betaln(a + STARS, b + 4 - STARS) - betaln(a, b)), [
        -a * counts @ (digamma(a + STARS) - digamma(a) + shared),
        -b * counts @ (digamma(b + 4 - STARS) - digamma(b) + shared),
    ]


items = pd.read_csv(sys.argv[1])["count"].to_numpy(float).reshape(-1, 5)
sample = items[: int(sys.argv[2])]
began = time.perf_counter()
fits = [minimize(loss, [0, 0], (counts,), jac=True, bounds=[(-12, 12)] * 2) for counts in sample]
seconds = (time.perf_counter() - began) * len(items) / len(sample)
log_likelihood = np.sum(sample @ np.log(comb(4, STARS))) - sum(fit.fun for fit in fits)
print(json.dumps({"seconds": seconds, "log_likelihood": log_likelihood}))
