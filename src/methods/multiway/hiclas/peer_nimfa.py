"""nimfa's binary factorization of a 0/1 table, at the best of several numbers of iterations."""

import json
import sys
import time
import warnings

import nimfa
import numpy as np

warnings.simplefilter("ignore")
cells = np.nan_to_num(np.genfromtxt(sys.argv[1], delimiter=",", skip_header=1)[:, 1:])
runs = []
for iterations in (30, 100, 150, 200, 300):
    model = nimfa.Bmf(
        cells, rank=int(sys.argv[2]), seed="nndsvd", max_iter=iterations, lambda_w=1.1, lambda_h=1.1
    )
    started = time.perf_counter()
    fit = model()
    seconds = time.perf_counter() - started
    fitted = (np.asarray(fit.basis()) > 0.5) @ (np.asarray(fit.coef()) > 0.5)
    runs.append((int((fitted != cells).sum()), seconds))
loss, seconds = min(runs)
print(json.dumps({"loss": loss, "seconds": seconds}))
