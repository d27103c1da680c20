"""Four singular triplets by the quicker of NumPy and SciPy: peer.py MATRIX."""

import json
import sys
from time import perf_counter

import numpy as np
from scipy.sparse.linalg import svds

flows = np.load(sys.argv[1])
began = perf_counter()
values = (svds(flows, k=4) if len(flows) > 100 else np.linalg.svd(flows))[1]
seconds = perf_counter() - began
print(json.dumps({"seconds": seconds, "fit": np.sum(np.sort(values)[-4:] ** 2) / np.sum(flows**2)}))
