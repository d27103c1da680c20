"""cosa against the paper's equations in plain NumPy, and against planted clusters."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax, xlogy

from src.methods.clustering.cases.planted import adjusted_rand, write_table
from src.methods.clustering.cosa.planted import long_form, subspaces
from tests.support import save

MODES = "--modes", "object,variable,occasion", "--value", "value"


class Paper:
    """Every link is worked out afresh at every step."""

    def __init__(self, cube, lam, eta, power, scale):
        self.n, self.n_variables, self.n_occasions = cube.shape
        d = np.abs(cube[:, None] - cube[None]) ** power
        means = np.nanmean(d[np.triu_indices(self.n, 1)], axis=0)
        unit = {"cell": means, "variable": means.mean(1, keepdims=True), "none": 1}[scale]
        self.d = np.where(np.isnan(d), means, d) / unit
        self.d[np.diag_indices(self.n)] = 0
        self.spreads = self.n_occasions * lam, self.n_variables * eta

    def loss(self, d, w, z):
        entropies = [xlogy(x, x).sum() + np.log(len(x)) for x in (w, z)]
        return d @ z @ w + np.dot(self.spreads, entropies)

    def within(self, members):
        return self.d[np.ix_(members, members)].sum((0, 1)) / len(members) / (len(members) - 1)

    def weights(self, members):
        s, z = self.within(members), np.full(self.n_occasions, 1 / self.n_occasions)
        for _ in range(40):
            w = softmax(-s @ z / self.spreads[0])
            z = softmax(-w @ s / self.spreads[1])
        return w, z

    def link(self, linkage, first, second):
        d = self.d[np.ix_(first[0], second[0])]
        if linkage == "max-distance":
            return np.maximum(self.loss(d, *first[1]), self.loss(d, *second[1])).mean()
        return self.loss(d, *map(np.maximum, first[1], second[1])).mean()

    def tree(self, linkage, p, rounds):
        apart = self.d.sum((2, 3))
        for _ in range(rounds):
            found = [self.weights(np.flatnonzero(row <= np.sort(row)[p - 1])) for row in apart]
            apart = np.array([self.loss(self.d[s], *found[s]) for s in range(self.n)])
            apart = np.maximum(apart, apart.T) * (1 - np.eye(self.n))
        clusters = {s: ([s], found[s]) for s in range(self.n)}
        for node in range(self.n, 2 * self.n - 1):
            pairs = itertools.combinations(clusters, 2)
            height, g, h = min(
                (self.link(linkage, clusters[g], clusters[h]), g, h) for g, h in pairs
            )
            members = clusters.pop(g)[0] + clusters.pop(h)[0]
            clusters[node] = members, self.weights(members)
            yield g, h, height, len(members)


@pytest.mark.parametrize(
    ("seed", "linkage", "dissimilarity", "scale", "rounds"),
    [
        (1, "max-distance", "absolute", "cell", 1),
        (2, "max-distance", "squared", "variable", 3),
        (3, "max-weight", "absolute", "none", 1),
        (4, "max-weight", "squared", "cell", 2),
    ],
)
def test_the_tree_and_the_weights_are_the_papers(
    manyway, tmp_path, seed, linkage, dissimilarity, scale, rounds
):
    cube = subspaces(21, 5, 3, seed)
    cube[seed, 1, 2] = cube[7, 0, 0] = np.nan
    paper = Paper(cube, 0.15, 0.1, 1 + (dissimilarity == "squared"), scale)
    result = manyway(
        *("cosa", save(tmp_path, long_form(cube)), "--k", 2, "--lambda", 0.15),
        *("--eta", 0.1, "--p", 4, "--rounds", rounds, "--linkage", linkage, "--scale", scale),
        *("--dissimilarity", dissimilarity),
    )
    expected = list(paper.tree(linkage, 4, rounds))
    np.testing.assert_allclose(result.table("linkage"), expected, rtol=1e-5)
    loss = 0
    for g, rows in result.table("clusters").groupby("cluster"):
        if len(rows) > 1:
            w, z = paper.weights(rows.index)
            loss += paper.loss(paper.within(rows.index), w, z)
            for name, weights in ("variable", w), ("occasion", z):
                found = result.table(f"{name}-weights")[f"cluster{g}"]
                np.testing.assert_allclose(found, weights, atol=1e-5)
        centre = np.nanmean(cube[rows.index], axis=0).ravel()
        np.testing.assert_allclose(result.table("centres")[f"cluster{g}"], centre)
    assert result.statistics["loss"] == pytest.approx(loss)


@pytest.mark.parametrize("words", [(), ("--linkage", "max-weight"), ("--start", "birch")])
def test_it_finds_subspaces_that_kmeans_misses(manyway, tmp_path, words):
    cube, planted = subspaces(120, 16, 6), np.arange(120) % 3
    result = manyway("cosa", save(tmp_path, long_form(cube)), "--k", 3, *words)
    found = result.table("clusters").cluster
    assert adjusted_rand(found, planted) > 0.9
    first = f"cluster{found[planted == 0].mode()[0]}"
    assert result.table("variable-weights")[first][:4].sum() > 0.8
    assert result.table("occasion-weights")[first][:3].sum() > 0.8
    plain = manyway("kmeans", write_table(tmp_path / "y.csv", cube.reshape(120, -1)), "--k", 3)
    assert adjusted_rand(plain.table("clusters").cluster, planted) < 0.7


def test_planted_clusters_are_chosen_and_stable_and_noise_is_not(manyway, tmp_path):
    path = save(tmp_path, long_form(subspaces(90, 16, 6)))
    result = manyway("cosa", path, "--bootstrap", 10)
    assert result.statistics["k"] == result.statistics["stable_clusters"] == 3
    assert result.table("linkage").equals(manyway("cosa", path).table("linkage"))
    noise = save(tmp_path, long_form(np.random.default_rng(1).normal(size=(90, 16, 6))))
    for resampling in "soft", "ordinary":
        result = manyway("cosa", noise, "--k", 3, "--bootstrap", 10, "--resampling", resampling)
        assert result.statistics["adjusted_rand"] < 0.5


def test_units_row_order_and_layout_change_nothing(manyway, tmp_path):
    cube, groups = subspaces(30, 8, 4), np.array(["u", "v", "w"] * 10)
    table = long_form(cube)
    table = table.assign(group=groups[table.object - 1])
    plain = manyway("cosa", save(tmp_path, table), *MODES)
    table = table.assign(value=table.value * 10.0**table.variable + 5).sample(
        frac=1, random_state=1
    )
    mixed = manyway("cosa", save(tmp_path, table, "y"), *MODES)
    names = [f"q{j}_t{k}" for j in range(8) for k in range(4)]
    wide = pd.DataFrame(cube.reshape(30, -1), columns=names).assign(group=groups)
    wide.insert(0, "id", range(1, 31))
    wide = manyway("cosa", save(tmp_path, wide[::-1], "z"), "--split-columns", "item,wave")
    expected = plain.table("clusters").set_index("label").cluster
    assert list(plain.table("effects").column) == ["group"]
    for result in mixed, wide:
        assert result.table("clusters").set_index("label").cluster[expected.index].equals(expected)
        pd.testing.assert_frame_equal(result.table("effects"), plain.table("effects"))


def test_a_constant_occasion_draws_no_weight(manyway, tmp_path):
    cube = subspaces(60, 12, 6)
    cube[:, :, 0] = 100
    result = manyway("cosa", save(tmp_path, long_form(cube)), "--k", 3)
    assert result.table("occasion-weights").iloc[0, 1:].max() < 1 / 6
    assert "12 of the 72" in result.warnings[0]


def test_without_spread_all_weight_goes_to_one_variable(manyway, tmp_path):
    path = save(tmp_path, long_form(subspaces(20, 4, 2)))
    result = manyway("cosa", path, "--k", 1, "--lambda", 0, "--eta", 0, "--scale", "none")
    assert sorted(result.table("variable-weights").cluster1) == [0, 0, 0, 1]


def test_impossible_requests_are_explained(manyway, tmp_path):
    path = save(tmp_path, long_form(np.tile(subspaces(3, 4, 2), (4, 1, 1))))
    assert "distinct objects. Choose --k 3" in manyway.error("cosa", path, "--k", 4)
    assert "--p 13" in manyway.error("cosa", path, "--p", 13)
    assert "--start birch" in manyway.error("cosa", path, "--threshold", 1, status=2)
    assert "--threshold" in manyway.error("cosa", path, "--start", "birch", "--threshold", 99)
    info = save(tmp_path, pd.DataFrame({"name": ["x", "y"], "age": [1, 2]}), "info")
    assert "none of the objects" in manyway.error("cosa", path, "--info", info)


def test_states_that_drink_alike_share_a_region(manyway, real_data):
    result = manyway(
        *("cosa", real_data("multiway/us_alcohol.csv"), "--modes", "state,beverage,year"),
        *("--k", 6, "--info", real_data("multiway/us_alcohol_states.csv")),
    )
    assert result.table("effects").set_index("column").effect_size["region"] > 0.4


def test_links_that_are_summed_in_several_blocks_are_the_papers(manyway, tmp_path):
    cube = subspaces(18, 100, 40)
    np.save(tmp_path / "x.npy", cube)
    result = manyway("cosa", tmp_path / "x.npy", "--p", 4, "--rounds", 1)
    expected = Paper(cube, 0.2 / 40, 0.2 / 100, 1, "cell").tree("max-distance", 4, 1)
    np.testing.assert_allclose(result.table("linkage"), list(expected), rtol=1e-5)


@pytest.mark.parametrize("order", [["object", "year", "variable"], ["year", "object", "variable"]])
def test_a_time_column_holds_the_occasions_wherever_it_stands(manyway, tmp_path, order):
    table = long_form(np.random.default_rng(1).normal(size=(12, 4, 3)))
    named = manyway("cosa", save(tmp_path, table, "a"), *MODES, "--k", 2)
    moved = table.rename(columns={"occasion": "year"})[[*order, "value"]]
    plain = manyway("cosa", save(tmp_path, moved, "b"), "--k", 2)
    for name in "clusters", "variable-weights", "occasion-weights":
        assert plain.table(name).equals(named.table(name))
