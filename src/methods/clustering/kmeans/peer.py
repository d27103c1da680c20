"""One start of scikit-learn's k-means on a .npy file: K and the seed follow."""

import json
import sys
import time

import numpy as np
from sklearn.cluster import KMeans

values = np.load(sys.argv[1])
fits = []
for algorithm in "lloyd", "elkan":
    model = KMeans(int(sys.argv[2]), n_init=1, algorithm=algorithm, random_state=int(sys.argv[3]))
    began = time.perf_counter()
    model.fit(values)
    fits.append({"seconds": time.perf_counter() - began, "loss": model.inertia_})
print(json.dumps(min(fits, key=lambda fit: fit["seconds"])))
