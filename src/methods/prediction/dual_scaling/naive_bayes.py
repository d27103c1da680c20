"""Times scikit-learn at binning, fitting naive Bayes and classing the rows: naive_bayes.py FILE"""

import json
import sys
import time

import numpy as np
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import KBinsDiscretizer

table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
classes, values = table[:, -1].astype(int), table[:, :-1].copy()
start = time.perf_counter()
bins = KBinsDiscretizer(5, encode="ordinal").fit_transform(values).astype(int)
accuracy = CategoricalNB().fit(bins, classes).score(bins, classes)
print(json.dumps({"seconds": time.perf_counter() - start, "accuracy": accuracy}))
