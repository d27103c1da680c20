"""The between-set distances and their first quartile in NumPy: peer.py TABLE."""

import json
import sys
from time import perf_counter

import numpy as np

counts = np.load(sys.argv[1])
began = perf_counter()
shares = counts / counts.sum()
r, c = shares.sum(axis=1, keepdims=True), shares.sum(axis=0, keepdims=True)
u, rho, vt = np.linalg.svd((shares - r * c) / np.sqrt(r * c), full_matrices=False)
f, g = u * rho / np.sqrt(r), vt.T * rho / np.sqrt(c.T)
squares = np.sum(f**2, axis=1)[:, None] + np.sum(g**2, axis=1) - 2 * (f * rho) @ g.T
threshold = np.percentile(np.sqrt(squares), 25)
print(json.dumps({"seconds": perf_counter() - began, "threshold": threshold}))
