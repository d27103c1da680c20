"""K-means against the paper's recomputed values, brute force and planted truths."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from src.methods.clustering.cases.planted import adjusted_rand, blobs, within_squares, write_table

IRIS = Path(__file__).resolve().parents[5] / "examples/iris.csv"
ENTROPY, POWER = ("--weighting", "entropy"), ("--weighting", "power")


def clusters(result):
    return result.table("clusters").cluster.to_numpy()


@pytest.mark.parametrize(
    ("options", "loss", "weights", "rand"),
    [
        ((), 78.851441, None, 0.730238),
        ((*ENTROPY, "--lambda", 0.2), 4.385435, [0.001271, 0.095332, 0.00505, 0.898347], 0.868111),
        ((*ENTROPY, "--lambda", 0.1), 1.204901, [0.029544, 0.226148, 0.064192, 0.680116], 0.885697),
        (
            (*ENTROPY, "--lambda", 0.05),
            -9.93035,
            [0.136309, 0.280392, 0.157908, 0.425391],
            0.744526,
        ),
        ((*POWER, "--beta", 2), 3.085406, [0.081783, 0.191196, 0.100088, 0.626933], 0.868111),
        ((*POWER, "--beta", 3), 0.913126, [0.158334, 0.238369, 0.178484, 0.424813], 0.885697),
        ((*POWER, "--beta", 4), 0.240879, [0.187703, 0.24656, 0.203309, 0.362428], 0.885697),
    ],
)
def test_iris_gives_the_best_known_values(manyway, options, loss, weights, rand):
    result = manyway("kmeans", IRIS, "--k", 3, *options)
    assert result.statistics["loss"] == pytest.approx(loss, abs=1e-6)
    assert adjusted_rand(clusters(result), np.repeat(range(3), 50)) == pytest.approx(rand, abs=1e-6)
    if weights:
        assert list(result.table("weights").weight) == pytest.approx(weights, abs=1e-6)
    predicted = manyway("predict", result.folder, IRIS).table("predictions")
    assert list(predicted.prediction) == list(clusters(result))


def test_the_path_runs_from_equal_weights_to_one_variable(manyway):
    path = manyway("kmeans", IRIS, "--k", 3, *ENTROPY, "--lambda", 0.1).table("path")
    weights = path.pivot(index="lambda", columns="variable", values="weight")
    assert weights.iloc[0].max() < 0.27 and weights.petal_width.iloc[-1] > 0.999
    assert path[path["lambda"] == 0.05].loss.iloc[0] == pytest.approx(-9.93035)


def test_small_tables_reach_the_optimum(manyway, tmp_path):
    sides = np.array(list(itertools.product(range(3), repeat=8)))[:, :, None] == range(3)
    for seed in range(4):
        values = blobs(8, 2, 1, 0, seed=seed)[0]
        sums = np.einsum("aik,ij->akj", sides, values)
        between = ((sums**2).sum(2) / np.maximum(1, sides.sum(1))).sum(1)
        result = manyway("kmeans", write_table(tmp_path / "x.csv", values), "--k", 3)
        assert result.statistics["loss"] == pytest.approx(np.sum(values**2) - between.max())


def test_a_range_finds_the_planted_number_and_calls_it_stable(manyway, tmp_path):
    values, planted = blobs(300, 6, 5, 5)
    path = write_table(tmp_path / "x.csv", values + 1e9)
    result = manyway("kmeans", path, "--k", "1:7", "--bootstrap", 10, "--starts", 5)
    assert result.statistics["k"] == result.statistics["stable_clusters"] == 5
    assert adjusted_rand(clusters(result), planted) == 1
    assert result.table("agreement").adjusted_rand.iloc[-1] < 0.99
    centres = pd.DataFrame(values).groupby(clusters(result)).mean().to_numpy()
    assert result.table("centres").iloc[:, 1:].to_numpy() - 1e9 == pytest.approx(centres, abs=1e-5)


def test_default_weights_find_clusters_in_noise_whatever_the_size_and_unit(manyway, tmp_path):
    rng = np.random.default_rng(3)
    planted = np.repeat(range(3), 50)
    signal = np.array([[-5, -3], [0, 5], [5, -3]])[planted] + rng.normal(size=(150, 2))
    values = np.column_stack([signal, rng.uniform(-10, 10, (150, 8))])
    path = write_table(tmp_path / "x.csv", values)
    assert adjusted_rand(clusters(manyway("kmeans", path, "--k", 3)), planted) < 0.7
    result = manyway("kmeans", path, "--k", 3, *ENTROPY)
    weights = result.table("weights").weight.to_numpy()
    assert adjusted_rand(clusters(result), planted) > 0.97 and weights[:2].sum() > 0.9
    other = write_table(tmp_path / "y.csv", 1000 * np.tile(values, (2, 1)))
    again = manyway("kmeans", other, "--k", 3, *ENTROPY).table("weights").weight
    assert again.to_numpy() == pytest.approx(weights)


def test_case_weights_are_repeated_rows(manyway, tmp_path):
    values = blobs(40, 3, 3, 3)[0]
    counts = np.random.default_rng(2).integers(4, size=40)
    weighted = write_table(tmp_path / "w.csv", values, n=counts)
    repeated = write_table(tmp_path / "r.csv", values.repeat(counts, 0))
    for options in (), ENTROPY:
        first = manyway("kmeans", weighted, "--k", 3, "--weights", "n", *options)
        second = manyway("kmeans", repeated, "--k", 3, *options)
        assert first.statistics["loss"] == pytest.approx(second.statistics["loss"])


@pytest.mark.parametrize("options", [(), ENTROPY, POWER, (*POWER, "--beta", -2)])
def test_duplicates_leave_no_cluster_empty(manyway, tmp_path, options):
    values = np.array([[0.1, 0, 7]] * 50 + [[0.1, 1, 7], [0.3, 0, 7], [0.7, 1, 7]] * 3)
    path = write_table(tmp_path / "x.csv", values)
    for k in 2, 4:
        resampling = "--bootstrap", 20, "--resampling", "ordinary"
        result = manyway("kmeans", path, "--k", k, *options, *resampling)
        assert set(clusters(result)) == set(range(1, k + 1))
        assert result.table("starts").iterations.max() < 20
    assert within_squares(values, clusters(result)).sum() == pytest.approx(0)
    assert not options or result.table("weights").weight[2] == 0
    assert "only 4 distinct rows" in manyway.error("kmeans", path, "--k", 5)


def test_options_that_would_do_nothing_are_refused(manyway):
    assert "--weighting entropy" in manyway.error("kmeans", IRIS, "--lambda", 1, status=2)
    assert "above 1" in manyway.error("kmeans", IRIS, *POWER, "--beta", 1, status=2)


@pytest.mark.parametrize("columns", [2, 6])
def test_many_clusters_end_with_every_row_at_its_nearest_centre(manyway, tmp_path, columns):
    values = blobs(7100, columns, 5, 2)[0]  # too many rows for the moves of single ones
    result = manyway("kmeans", write_table(tmp_path / "x.csv", values), "--k", 35, "--starts", 1)
    centres = pd.DataFrame(values).groupby(clusters(result)).mean().to_numpy()
    nearest = ((values[:, None] - centres) ** 2).sum(2).argmin(1)
    assert list(nearest + 1) == list(clusters(result))


def test_a_dominant_column_is_not_said_to_rule_weighted_distances(manyway):
    (warning,) = manyway("kmeans", IRIS, "--k", 3, *ENTROPY).summary["warnings"]
    assert "68% of the variance, and a wide spread lowers" in warning


def test_contrasts_are_the_mean_z_scores_of_the_clusters(manyway):
    result = manyway("kmeans", IRIS, "--k", 3)
    contrasts = result.table("contrasts").set_index("label")
    flowers = pd.read_csv(IRIS)[contrasts.index]
    scores = ((flowers - flowers.mean()) / flowers.std(ddof=0)).groupby(clusters(result))
    assert contrasts.filter(like="cluster").to_numpy() == pytest.approx(scores.mean().T.to_numpy())
    assert list(contrasts.explained) == pytest.approx(list(scores.transform("mean").var(ddof=0)))
    assert contrasts.explained.is_monotonic_decreasing


def test_a_taken_name_gets_a_number_in_a_wide_table(manyway, tmp_path):
    names = [*(f"x{j}" for j in range(100)), "label_2", "label"]
    values = np.random.default_rng(1).normal(size=(10, len(names)))
    pd.DataFrame(values, columns=names).to_csv(tmp_path / "wide.csv", index=False)
    centres = manyway("kmeans", tmp_path / "wide.csv", "--k", 2).table("centres")
    assert list(centres) == ["label", *names[:-1], "label_3"]
