"""fastcluster's Ward tree of a .npy file, saved to another."""

import json
import sys
import time

import fastcluster
import numpy as np

values = np.load(sys.argv[1])
began = time.perf_counter()
tree = fastcluster.linkage_vector(values, "ward")
print(json.dumps({"seconds": time.perf_counter() - began}))
np.save(sys.argv[2], tree)
