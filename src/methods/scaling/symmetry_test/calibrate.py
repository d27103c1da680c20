"""Prints how often each p-value rejects samples from symmetric tables, for bench.py."""

import itertools
import json
import sys

import manyway
import numpy as np
import pandas as pd

N_SAMPLES = 4000
P_VALUES = ("symmetry_p", "margins_p", "symmetry_p_monte_carlo", "margins_p_monte_carlo")

votes = pd.read_csv(sys.argv[1])["count"].to_numpy(float).reshape(4, 4, 4)
swedish = np.mean([votes.transpose(order) for order in itertools.permutations(range(3))], axis=0)
test = vars(manyway)["symmetry_test"]
random = np.random.default_rng(1)
rates = {}
for name, truth in (("Swedish", swedish), ("uniform", np.ones(votes.shape))):
    samples = random.multinomial(int(votes.sum()), truth.ravel() / truth.sum(), N_SAMPLES)
    found = [
        test(sample.reshape(votes.shape), monte_carlo=99, seed=seed, threads=1).statistics
        for seed, sample in enumerate(samples)
    ]
    for key in P_VALUES:
        rates[f"{name}: {key}"] = np.mean([statistics[key] <= 0.05 for statistics in found])
print(json.dumps(rates))
