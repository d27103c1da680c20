import itertools

import numpy as np
import pytest
from scipy.optimize import nnls

from src.methods.scaling.sources.planted import as_pairs, overlaps, symmetric_noise


def fit(manyway, tmp_path, pairs, *words):
    pairs.to_csv(tmp_path / "pairs.csv", index=False)
    return manyway("indclus", tmp_path / "pairs.csv", "--proximity", "similarity", *words)


def matrix(result, name):
    return result.table(name).set_index("label").sort_index().to_numpy()


def test_kinship(manyway, real_data):
    result = manyway("indclus", real_data("multiway/kinship.csv"), "--k", 5)
    members = result.table("memberships").set_index("label")
    clusters = [set(members.index[members[name] == 1]) for name in members]
    assert result.statistics["fit"] == pytest.approx(0.8134681)
    assert {"Aunt", "Cousin", "Nephew", "Niece", "Uncle"} in clusters
    assert {"Brother", "Daughter", "Father", "Mother", "Sister", "Son"} in clusters


@pytest.mark.parametrize(("n_sources", "missing"), [(1, 0), (9, 0), (5, 0.15)])
def test_recovers_planted_clusters(manyway, tmp_path, n_sources, missing):
    stack, members, weights = overlaps(24, n_sources, 4, 0)
    pairs = as_pairs(stack)
    pairs.loc[np.random.default_rng(1).random(len(pairs)) < missing, "value"] = np.nan
    result = fit(manyway, tmp_path, pairs, "--k", 4)
    order = np.argsort(-np.linalg.norm(weights, axis=0))
    assert (matrix(result, "memberships") == members[:, order]).all()
    assert matrix(result, "weights") == pytest.approx(weights[:, order], abs=1e-4)
    assert result.table("sources").constant.to_numpy() == pytest.approx(1, abs=1e-4)


def test_the_default_range_finds_the_number(manyway, tmp_path):
    result = fit(manyway, tmp_path, as_pairs(overlaps(30, 4, 3, 0.2, seed=2)[0]), "--starts", 4)
    assert result.statistics["k"] == 3


@pytest.mark.parametrize("seed", range(3))
def test_reaches_the_optimum_of_brute_force(manyway, tmp_path, seed):
    stack = symmetric_noise(np.random.default_rng(seed), 3, 6)
    first, second = np.tril_indices(6, -1)
    similarities = stack[:, first, second] - stack[:, first, second].mean(axis=1, keepdims=True)
    subsets = np.array([s for s in itertools.product((0, 1), repeat=6) if 1 < sum(s) < 6])
    together = subsets[:, first] * subsets[:, second]
    together = together - together.mean(axis=1, keepdims=True)
    least = min(
        sum(nnls(np.transpose(design), source)[1] ** 2 for source in similarities)
        for design in itertools.combinations(together, 2)
    )
    result = fit(manyway, tmp_path, as_pairs(stack), "--k", 2)
    assert result.statistics["loss"] == pytest.approx(least / (similarities**2).sum())


def test_single_times_repeat_unpooled_weights_and_dimensions_come_along(manyway):
    words = ("examples/state_economies.csv", "--period", 1, "--starts", 2)
    result = manyway("indclus", *words, "--k", 2, "--dims", 2)
    weights = result.table("weights")
    assert result.table("trajectories")[weights.columns].equals(weights)
    assert result.statistics["indscal_fit"] == manyway("indscal", *words).statistics["fit"]
