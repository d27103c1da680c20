"""scikit-learn from text to model, at C = 1: a table, its target, and `char` or `word`."""

import csv
import json
import sys
import time

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

path, target, unit = sys.argv[1:]
with open(path, newline="", encoding="utf-8") as file:
    texts, labels = zip(*((row["text"], row[target]) for row in csv.DictReader(file)), strict=True)
vectoriser = TfidfVectorizer(analyzer=unit, ngram_range=(1, 2 if unit == "char" else 1))
began = time.perf_counter()
LinearSVC(class_weight="balanced").fit(vectoriser.fit_transform(texts), labels)
print(json.dumps({"seconds": time.perf_counter() - began}))
