"""Ward's methods against the paper's recomputed values, SciPy and brute force."""

import itertools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cophenet, is_valid_linkage, linkage
from scipy.spatial.distance import pdist, squareform

from src.methods.clustering.cases.planted import adjusted_rand, blobs, within_squares, write_table

EXAMPLES = Path(__file__).resolve().parents[5] / "examples"
FLEETS = ("ward", EXAMPLES / "fleets.csv", "--distance", "chi-square", "--k", 4)
NOTES = EXAMPLES / "banknotes.csv"
DISTANCES = ("--proximity", "dissimilarity")


def clusters(result):
    return result.table("clusters").cluster.to_numpy()


def tree(result):
    return result.table("linkage").to_numpy(float)


def write_matrix(path, matrix, **columns):
    names = [f"r{i}" for i in range(len(matrix))]
    pd.DataFrame(matrix, names, names).assign(**columns).to_csv(path, index_label="name")
    return path


def test_the_fleets_give_the_papers_values(manyway):
    ward = manyway(*FLEETS)
    assert ward.statistics["total_ss"] == pytest.approx(0.3529458, abs=1e-7)
    assert ward.statistics["loss"] == pytest.approx(0.0431887, abs=1e-7)
    assert tree(ward)[-3:, 2] ** 2 / 2 == pytest.approx([0.028839, 0.084195, 0.196723], abs=1e-6)
    groups = {frozenset(rows.label) for _, rows in ward.table("clusters").groupby("cluster")}
    assert {"Germany", "Switzerland", "Taiwan"} in groups
    places = ward.table("coordinates")[["dim1", "dim2"]].to_numpy()
    assert np.sum((places[0] - places[1]) ** 2) == pytest.approx(0.1124087, abs=1e-7)

    log = manyway(*FLEETS, "--criterion", "log").statistics
    assert log["loss"] == pytest.approx(0.0414786, abs=1e-7)
    assert log["log_criterion"] == pytest.approx(-3.326474, abs=1e-6)
    starts = manyway(*FLEETS, "--exchange").table("starts")
    assert starts.loss.to_numpy() == pytest.approx(0.0414786, abs=1e-7)


def test_columns_cluster_like_the_rows_of_the_transposed_table(manyway, tmp_path):
    pd.read_csv(EXAMPLES / "fleets.csv", index_col=0).T.to_csv(tmp_path / "turned.csv")
    turned = manyway("ward", tmp_path / "turned.csv", *FLEETS[2:], "--cluster", "columns")
    assert tree(turned) == pytest.approx(tree(manyway(*FLEETS)))


def test_the_banknotes_give_the_papers_values(manyway):
    result = manyway("ward", NOTES, "--k", "2:4", "--bootstrap", 250)
    assert result.statistics["loss"] == pytest.approx(369.302558)
    assert list(np.flatnonzero(clusters(result) != np.repeat([2, 1], 100))) == [69]
    rand = result.table("agreement").adjusted_rand
    assert rand[0] > 0.998 and list(rand[1:]) == pytest.approx([0.94, 0.87], abs=0.04)
    assert list(result.table("stability").verdict) == ["stable"] * 2
    assert result.table("clusters").reliability.between(0.8, 1).all()
    assert result.table("branches").jaccard.count() == 6
    assert result.table("effects").effect_size[0] == pytest.approx(np.sqrt(99 / 101))


def test_clusters_of_noise_are_not_stable(manyway, tmp_path):
    path = write_table(tmp_path / "x.csv", blobs(150, 8, 1, 0)[0])
    result = manyway("ward", path, "--k", 5, "--bootstrap", 30, "--resampling", "ordinary")
    assert result.statistics["stable_clusters"] == 0


@pytest.mark.parametrize("shape", [(2, 3), (33, 1), (700, 2), (900, 12)])
@pytest.mark.parametrize("kernels", ["portable", "avx2", "avx512"])
def test_the_tree_is_scipys(manyway, tmp_path, monkeypatch, shape, kernels):
    monkeypatch.setenv("MANYWAY_KERNELS", kernels)
    values = blobs(*shape, 4, 2)[0]
    np.save(tmp_path / "x.npy", values + 1e4)
    result = manyway("ward", tmp_path / "x.npy", "--k", 2, "--no-report")
    assert tree(result) == pytest.approx(linkage(values, "ward"), abs=1e-8)


def test_single_precision_decides_nothing(manyway, tmp_path):
    rng = np.random.default_rng(0)
    far_apart = rng.normal(size=(600, 3)) + 1e7 * rng.integers(3, size=(600, 1))
    for values in far_apart, np.exp(6 * rng.normal(size=(600, 4))):
        np.save(tmp_path / "x.npy", values)
        result = manyway("ward", tmp_path / "x.npy", "--k", 2, "--no-report")
        assert tree(result) == pytest.approx(linkage(values, "ward"), rel=1e-6)


def test_distances_give_what_their_points_give(manyway, tmp_path):
    values = blobs(120, 3, 4, 1.5)[0]
    weights = np.random.default_rng(1).uniform(0.2, 3, 120)
    table = write_table(tmp_path / "x.csv", values, w=weights)
    matrix = write_matrix(tmp_path / "d.csv", squareform(pdist(values)), w=weights)
    products = write_matrix(tmp_path / "s.csv", values @ values.T, w=weights)
    for criterion in "ss", "log":
        options = "--k", 4, "--weights", "w", "--criterion", criterion, "--exchange"
        first, second = (
            manyway("ward", table, *options),
            manyway("ward", matrix, *DISTANCES, *options),
        )
        assert tree(second) == pytest.approx(tree(first))
        assert second.statistics["loss"] == pytest.approx(first.statistics["loss"])
        third = manyway("ward", products, "--proximity", "similarity", *options)
        assert tree(third) == pytest.approx(tree(first))
        by_rows, by_distances = (
            manyway("predict", fit.folder, path).table("predictions")
            for fit, path in [(first, table), (second, matrix)]
        )
        pd.testing.assert_frame_equal(by_rows, by_distances)
        assert np.mean(by_rows.prediction == clusters(first)) > 0.95
    places = [fit.table("coordinates")[["dim1", "dim2"]].abs() for fit in (first, second)]
    pd.testing.assert_frame_equal(*places, atol=1e-8)


def test_a_list_of_pairs_numbers_its_leaves_like_the_clusters(manyway, tmp_path):
    distances, names = pdist(blobs(6, 2, 2, 3)[0]), "fbdace"
    pairs = pd.DataFrame(itertools.combinations(names, 2), columns=["a", "b"])
    pairs.assign(d=distances).to_csv(tmp_path / "pairs.csv", index=False)
    assert "--proximity" in manyway.error("ward", tmp_path / "pairs.csv")
    result = manyway("ward", tmp_path / "pairs.csv", *DISTANCES, "--k", 2)
    order = [names.index(label) for label in result.table("clusters").label]
    assert tree(result) == pytest.approx(
        linkage(squareform(squareform(distances)[np.ix_(order, order)]), "ward")
    )


def test_the_logarithmic_tree_is_the_greedy_one(manyway, tmp_path):
    values = blobs(30, 2, 3, 3)[0]
    floor = values.var(axis=0).sum()

    def cost(rows):
        return len(rows) * np.log(values[rows].var(axis=0).sum() + floor / len(rows))

    members, merges = {i: [i] for i in range(30)}, []
    for node in range(30, 59):
        rise, a, b = min(
            (cost(members[a] + members[b]) - cost(members[a]) - cost(members[b]), a, b)
            for a, b in itertools.combinations(members, 2)
        )
        members[node] = members.pop(a) + members.pop(b)
        merges.append([a, b, rise, len(members[node])])
    expected = np.array(merges)
    expected[:, 2] -= expected[:, 2].min()
    result = manyway("ward", write_table(tmp_path / "x.csv", values), "--criterion", "log")
    assert tree(result) == pytest.approx(expected)
    assert result.statistics["inversions"] > 0 and is_valid_linkage(tree(result))
    assert ":-" not in (result.folder / "tree.nwk").read_text()


@pytest.mark.parametrize("criterion", ["ss", "log"])
def test_weights_are_repeated_rows(manyway, tmp_path, criterion):
    values = blobs(60, 3, 3, 2)[0]
    counts = np.random.default_rng(2).integers(4, size=60)
    options = "--k", "2:5", "--standardise", "--criterion", criterion
    weighted = manyway(
        "ward", write_table(tmp_path / "w.csv", values, n=counts), "--weights", "n", *options
    )
    repeated = manyway("ward", write_table(tmp_path / "r.csv", values.repeat(counts, 0)), *options)
    assert weighted.statistics == pytest.approx(repeated.statistics)
    assert list(clusters(weighted).repeat(counts)) == list(clusters(repeated))


def test_a_cut_has_exactly_k_clusters_among_ties_and_duplicates(manyway, tmp_path):
    values = np.array(list(itertools.product(range(9), repeat=2)) * 2, float)
    path = write_table(tmp_path / "grid.csv", values)
    for k in 1, 7, 50, 81:
        result = manyway("ward", path, "--k", k, "--bootstrap", 2, "--resampling", "ordinary")
        assert set(clusters(result)) == set(range(1, k + 1))
        loss = within_squares(values, clusters(result)).sum()
        assert result.statistics["loss"] == pytest.approx(loss)
        assert np.sum(tree(result)[: 162 - k, 2] ** 2 / 2) == pytest.approx(loss)
    assert "only 81 distinct rows" in manyway.error("ward", path, "--k", 82)


def test_newick_holds_the_same_tree_and_any_label(manyway, tmp_path):
    names = ["plain", "it's", "a,b (c)", "x_y", "d:e;"]
    table = pd.DataFrame(blobs(5, 2, 2, 3)[0], names, ["u", "v"])
    table.to_csv(tmp_path / "x.csv", index_label="name")
    result = manyway("ward", tmp_path / "x.csv", "--k", 2)
    text, stack, heights = (result.folder / "tree.nwk").read_text(), [], np.zeros((5, 5))
    for token in re.findall(r"'(?:[^']|'')*'|:[^,)]+|[(),;]|[a-z]+", text):
        if token.startswith(":"):
            stack[-1][1] += float(token[1:])
        elif token == ")":
            (right, _), (left, height) = stack.pop(), stack.pop()
            heights[np.ix_(left, right)] = height
            stack.append([left + right, height])
        elif token not in "(,;":
            stack.append([[names.index(token.strip("'").replace("''", "'"))], 0])
    assert squareform(heights + heights.T) == pytest.approx(cophenet(tree(result)))


def test_what_is_no_distance_matrix_is_named(manyway, tmp_path):
    good = squareform(pdist(blobs(5, 2, 2, 3)[0]))

    def spoilt(value, *cells):
        matrix = good.copy()
        for cell in cells:
            matrix[cell] = value
        return write_matrix(tmp_path / "d.csv", matrix)

    assert "--proximity" in manyway.error("ward", spoilt(0))
    assert "--proximity" in manyway.error("ward", spoilt(9, (0, 1)))
    assert "asymmetric" in manyway.error("ward", spoilt(9, (0, 1)), *DISTANCES)
    assert "negative" in manyway.error("ward", spoilt(-1, (0, 1), (1, 0)), *DISTANCES)
    assert "diagonal" in manyway.error("ward", spoilt(1, (2, 2)), *DISTANCES)
    assert (
        "triangle" in manyway("ward", spoilt(99, (0, 1), (1, 0)), *DISTANCES, "--k", 2).warnings[0]
    )
    assert "negative" in manyway.error("ward", spoilt(-1, (0, 1)), "--distance", "chi-square")


def test_unused_columns_are_profiled_and_a_dominant_one_is_named(manyway, tmp_path):
    values, planted = blobs(90, 3, 3, 8)
    age = planted * 5.0 + values[:, 0] % 1
    age[3] = np.nan
    path = write_table(tmp_path / "x.csv", values * [1, 100, 1], age=age)
    options = "ward", path, "--columns", "x*"
    assert '"x1"' in manyway(*options).warnings[0]
    result = manyway(*options, "--standardise", "--k", 3)
    assert not result.warnings and adjusted_rand(clusters(result), planted) == 1
    means = pd.Series(age).groupby(clusters(result)).mean().to_numpy()
    profiles = result.table("profiles")
    assert profiles["mean"].to_numpy() == pytest.approx(means)
    assert profiles.effect.to_numpy() == pytest.approx((means - np.nanmean(age)) / np.nanstd(age))
    explained = 1 - within_squares(age, clusters(result))[0] / (89 * np.nanvar(age))
    assert result.table("effects").effect_size[0] == pytest.approx(explained)
