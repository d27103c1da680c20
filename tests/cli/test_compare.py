import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import procrustes

from src.methods.clustering.cases.planted import adjusted_rand


def compare(manyway, first, second):
    process = manyway.run("compare", first.folder, second.folder, "--json")
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)["statistics"]


def test_partitions_are_compared_on_shared_labels_in_any_order(manyway, tmp_path):
    flowers = pd.read_csv("examples/iris.csv").select_dtypes("number").iloc[:, -4:]
    flowers.index = [f"flower {number}" for number in flowers.index]
    flowers.to_csv(tmp_path / "all.csv")
    flowers.sample(100, random_state=1).to_csv(tmp_path / "some.csv")
    first = manyway("kmeans", tmp_path / "all.csv", "--k", 3)
    second = manyway("ward", tmp_path / "some.csv", "--k", 4)
    both = first.table("clusters").merge(second.table("clusters"), on="label")
    expected = adjusted_rand(both.cluster_x.to_numpy(), both.cluster_y.to_numpy())
    assert compare(manyway, first, second) == {"adjusted_rand": pytest.approx(expected)}
    assert "share 100 rows" in manyway.run("compare", first.folder, second.folder).stdout


def test_components_are_matched_whatever_their_order_and_sign(manyway, tmp_path):
    rng = np.random.default_rng(1)
    factors = [rng.normal(size=(size, 3)) for size in (6, 7, 8)]
    results = []
    for weights in ([9, 3, 1], [1, -9, 0]):
        np.save(tmp_path / "array.npy", np.einsum("r,ir,jr,kr->ijk", weights, *factors))
        rank = np.count_nonzero(weights)
        results.append(manyway("parafac", tmp_path / "array.npy", "--rank", rank))
    assert compare(manyway, *results)["congruence"] == pytest.approx(1, abs=1e-6)
    assert "(1 with 2)" in manyway.run("compare", *(result.folder for result in results)).stdout


def test_modes_of_unlike_rank_are_matched_one_by_one(manyway, tmp_path):
    np.save(tmp_path / "array.npy", np.random.default_rng(1).normal(size=(6, 7, 8)))
    result = manyway("tucker", tmp_path / "array.npy", "--rank", "2,4,3")
    assert compare(manyway, result, result)["congruence"] == pytest.approx(1)
    assert manyway.run("compare", result.folder, result.folder).stdout.count("1.000 (") == 9


def test_maps_have_the_disparity_of_scipy(manyway):
    results = [manyway("tsom", "examples/zoo.csv", "--seed", seed) for seed in (1, 2)]
    disparities = [
        procrustes(*(result.table(name)[["x", "y"]] for result in results))[2]
        for name in ("members", "items")
    ]
    assert compare(manyway, *results)["procrustes"] == pytest.approx(np.mean(disparities))


def test_results_with_nothing_in_common_are_refused(manyway):
    first = manyway("kmeans", "examples/iris.csv", "--k", 3)
    second = manyway("ward", "examples/fleets.csv", "--k", 3)
    process = manyway.run("compare", first.folder, second.folder)
    assert process.returncode == 1 and "in common" in process.stderr


def test_modes_are_matched_in_any_order(manyway, tmp_path):
    cells = pd.read_csv("examples/fluorescence.csv")
    cells.iloc[:, [2, 0, 1, 3]].to_csv(tmp_path / "turned.csv", index=False)
    first = manyway("parafac", "examples/fluorescence.csv", "--rank", 2)
    second = manyway("parafac", tmp_path / "turned.csv", "--rank", 2)
    assert compare(manyway, first, second)["congruence"] == pytest.approx(1, abs=1e-5)
    assert manyway.run("compare", first.folder, second.folder).stdout.count("Congruence in") == 3


def test_a_mode_whose_labels_repeat_is_left_out(manyway):
    results = [
        manyway(m, "examples/shifting_peaks.csv", "--rank", 2) for m in ("parafac", "parafac2")
    ]
    printed = manyway.run("compare", *(result.folder for result in results)).stdout
    assert printed.count("Congruence in") == 2 and "components-2.csv was left out" in printed


def test_predicted_classes_are_a_partition(manyway):
    first = manyway("kmeans", "examples/iris.csv", "--k", 3)
    second = manyway("lda", "examples/iris.csv", "--target", "species")
    classes = pd.factorize(second.table("predictions").prediction)[0]
    expected = adjusted_rand(first.table("clusters").cluster.to_numpy(), classes)
    assert compare(manyway, first, second) == {"adjusted_rand": pytest.approx(expected)}


def test_numbered_rows_of_two_files_get_a_warning(manyway):
    flowers, notes = (
        manyway("kmeans", f"examples/{n}.csv", "--k", 2) for n in ("iris", "banknotes")
    )
    report = flowers.folder / "report.html"
    assert "two files" in manyway.run("compare", report, notes.folder).stdout
    assert "Warning" not in manyway.run("compare", report, flowers.folder).stdout
