"""Triadic scaling against planted maps, brute force and the Swedish elections."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import procrustes

from src.methods.scaling.stress.reference import stress, triadic_distances

EXAMPLES = Path(__file__).resolve().parents[5] / "examples"
SWEDISH = EXAMPLES / "swedish-elections.csv"
UNLIKE = ("--proximity", "dissimilarity")
POINTS = np.random.default_rng(1).normal(size=(12, 2))


def numbers(result, table="components-1"):
    return result.table(table).set_index("label").to_numpy()


def swedish_cube(labels):
    counts = pd.read_csv(SWEDISH, index_col=[0, 1, 2])["count"]
    cube = counts[list(itertools.product(labels, repeat=3))].to_numpy(float).reshape(4, 4, 4)
    return sum(cube.transpose(order) for order in itertools.permutations(range(3))) / 6


def test_a_planted_map_is_recovered_from_each_triple_once(manyway, tmp_path):
    cube = triadic_distances(POINTS)
    rows = [(*t, np.exp(-cube[t])) for t in itertools.combinations(range(12), 3)]
    table = pd.DataFrame(rows, columns=["a", "b", "c", "value"])
    table.to_csv(tmp_path / "t.csv", index=False)
    assert "--proximity" in manyway.error("triadic", tmp_path / "t.csv")
    result = manyway("triadic", tmp_path / "t.csv", "--proximity", "similarity")
    assert procrustes(POINTS, numbers(result))[2] < 1e-3
    assert result.statistics["symmetric"]
    table[1:].to_csv(tmp_path / "t.csv", index=False)
    assert "--absent" in manyway.error("triadic", tmp_path / "t.csv", "--proximity", "similarity")


def test_planted_slide_vectors_are_recovered(manyway, tmp_path):
    slides = np.array([[0.5, 0.2], [-0.1, 0.4]])
    np.save(tmp_path / "t.npy", triadic_distances(POINTS, *slides) ** 2)
    result = manyway("triadic", tmp_path / "t.npy", *UNLIKE, "--asymmetry", "slide")
    found = np.vstack([numbers(result), numbers(result, "slide-vectors")])
    assert procrustes(np.vstack([POINTS - POINTS.mean(axis=0), slides]), found)[2] < 1e-4


def test_the_swedish_stress_is_that_of_all_cells_and_below_the_papers(manyway):
    result = manyway("triadic", SWEDISH)
    assert "--symmetrise" in result.warnings[0]
    cube = swedish_cube(result.table("components-1").label).round(9)
    distances = triadic_distances(numbers(result))
    assert result.statistics["loss"] == pytest.approx(
        stress(-cube.ravel(), distances.ravel(), formula=2)
    )
    assert result.statistics["loss"] < 0.300


def test_rescaling_makes_the_margins_equal(manyway):
    result = manyway("triadic", SWEDISH, "--asymmetry", "rescale")
    rescaling = result.table("rescaling")
    margins = np.einsum("ijk,i,j,k->i", swedish_cube(rescaling.label), *[rescaling.factor] * 3)
    assert margins == pytest.approx(1651 / 4)
    assert result.statistics["loss"] < 0.226


def test_baskets_give_the_conditional_and_marginal_tables(manyway, tmp_path):
    listed = pd.read_csv(EXAMPLES / "baskets.csv")
    baskets = pd.crosstab(listed.order, listed["product"]).clip(upper=1)
    baskets.to_csv(tmp_path / "wide.csv", index=False)
    result = manyway("triadic", tmp_path / "wide.csv", "--starts", 2)
    x = baskets.to_numpy()
    assert (numbers(result, "marginal") == x.T @ x).all()
    table = result.table("conditional")
    cells = tuple(baskets.columns.get_indexer(table[way]) for way in ("first", "second", "third"))
    assert (table.with_third == np.einsum("si,sj,sk->ijk", x, x, x)[cells]).all()
    assert (table.without_third == np.einsum("si,sj,sk->ijk", x, x, 1 - x)[cells]).all()
    from_list = manyway("triadic", "examples/baskets.csv", "--starts", 2)
    assert from_list.statistics["loss"] == result.statistics["loss"]

    triples, pairs = numbers(result), numbers(result, "two-way")
    cosines = np.sum(triples * pairs, 0) / np.sqrt(np.sum(triples**2, 0) * np.sum(pairs**2, 0))
    assert result.table("congruence").congruence.to_numpy() == pytest.approx(cosines)
    assert triples.T @ pairs == pytest.approx(pairs.T @ triples)


def test_congruence_tells_whether_the_pairs_have_the_same_map(manyway, tmp_path):
    cube = triadic_distances(POINTS)
    np.save(tmp_path / "t.npy", cube)
    assert manyway("triadic", tmp_path / "t.npy", *UNLIKE).statistics["congruence"] > 0.99
    i, j, k = np.indices(cube.shape)
    repeats = (i == j) | (j == k) | (i == k)
    np.save(tmp_path / "t.npy", np.where(repeats, triadic_distances(POINTS[::-1]), cube))
    assert manyway("triadic", tmp_path / "t.npy", *UNLIKE).statistics["congruence"] < 0.9


def test_negative_counts_are_named(manyway, tmp_path):
    table = pd.read_csv(SWEDISH)
    table.loc[3, "count"] = -5
    table.to_csv(tmp_path / "t.csv", index=False)
    assert "negative count" in manyway.error("triadic", tmp_path / "t.csv")


def write_sorted_triples(path, points):
    cube = triadic_distances(points)
    triples = itertools.combinations(range(len(points)), 3)
    rows = [(*(f"o{i:02}" for i in triple), cube[triple]) for triple in triples]
    pd.DataFrame(rows, columns=["a", "b", "c", "v"]).to_csv(path, index=False)
    return path


def test_few_objects_may_be_listed_in_one_order(manyway, tmp_path):
    result = manyway("triadic", write_sorted_triples(tmp_path / "t.csv", POINTS[:6]), *UNLIKE)
    assert result.statistics["triples"] == 20


def test_a_remote_object_does_not_fake_a_difference_from_the_pairs(manyway, tmp_path):
    points = np.vstack([POINTS, [4, 0]])
    result = manyway("triadic", write_sorted_triples(tmp_path / "t.csv", points), *UNLIKE)
    assert result.statistics["congruence"] > 0.99


def test_an_object_in_no_triple_is_left_off_the_map(manyway, tmp_path):
    held = np.random.default_rng(1).random((200, 7)) < 0.4
    rows = [(basket, "gfedcba"[item]) for basket, item in np.argwhere(held)]
    results = []
    for extra in ([], [(200, "c2"), (200, "a")]):
        pd.DataFrame(extra + rows, columns=["basket", "item"]).to_csv(
            tmp_path / "b.csv", index=False
        )
        results.append(manyway("triadic", tmp_path / "b.csv", "--starts", 2))
    plain, stray = (r.table("components-1").set_index("label").sort_index() for r in results)
    pd.testing.assert_frame_equal(stray, plain)
    assert "left off the map: c2" in results[1].warnings[0]


def test_a_label_that_differs_between_the_ways_is_named(manyway, tmp_path):
    table = pd.read_csv(SWEDISH).replace({"vote1970": {"Con": "Cons"}})
    table.to_csv(tmp_path / "t.csv", index=False)
    assert "only one of them has Cons" in manyway.error("triadic", tmp_path / "t.csv")


def test_a_start_on_a_sample_ends_at_the_stress_of_all_triples(manyway, tmp_path):
    random = np.random.default_rng(2)
    points = random.normal(size=(75, 2))
    cube = triadic_distances(points) * np.exp(0.1 * random.normal(size=(75, 75, 75)))
    cube = sum(cube.transpose(order) for order in itertools.permutations(range(3)))
    np.save(tmp_path / "t.npy", cube)
    result = manyway("triadic", tmp_path / "t.npy", *UNLIKE, "--starts", 1)
    i, j, k = np.indices(cube.shape)
    distinct = (i < j) & (j < k)
    ours, planted = (
        stress(cube[distinct], triadic_distances(x)[distinct], formula=2)
        for x in (numbers(result), points)
    )
    assert result.statistics["loss"] == pytest.approx(ours)
    assert ours < planted
