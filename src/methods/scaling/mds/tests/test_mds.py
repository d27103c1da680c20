"""Scaling against the definition of stress, planted maps and the best known values."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform

from src.methods.scaling.stress.reference import noisy_distances, stress, write_pairs

UNLIKE = ("--proximity", "dissimilarity")


def coordinates(result):
    return result.table("components-1").set_index("label").to_numpy()


@pytest.mark.parametrize(
    ("level", "ties", "formula"),
    [
        ("ordinal", "primary", 1),
        ("ordinal", "secondary", 1),
        ("ordinal", "primary", 2),
        ("interval", "primary", 1),
        ("ratio", "primary", 2),
    ],
)
def test_the_map_is_a_minimum_of_the_defined_stress(manyway, tmp_path, level, ties, formula):
    random = np.random.default_rng(2)
    data = np.round(1.5 * noisy_distances(15, 2, 0.3)[1])
    data[::11] = np.nan
    weights = random.integers(0, 4, len(data)).astype(float)
    assert (data == 0).any()
    result = manyway(
        "mds",
        write_pairs(tmp_path / "data.csv", data),
        *UNLIKE,
        *("--pair-weights", write_pairs(tmp_path / "weights.csv", weights)),
        *("--level", level, "--ties", ties, "--stress", formula, "--starts", 3),
    )

    def stress_of(points, formula):
        return stress(data, pdist(points), weights, level=level, ties=ties, formula=formula)

    points = coordinates(result)
    assert result.statistics["loss"] == pytest.approx(stress_of(points, 1), rel=1e-9)
    assert result.statistics["stress_2"] == pytest.approx(stress_of(points, 2), rel=1e-9)
    nudged = [points + 1e-3 * random.normal(size=points.shape) for _ in range(20)]
    assert min(stress_of(p, formula) for p in nudged) > stress_of(points, formula)

    shepard = result.table("shepard")
    squares = shepard.weight * (shepard.distance - shepard.disparity) ** 2
    own = squares[(shepard["first"] == "p3") | (shepard.second == "p3")].sum()
    assert result.table("points").share[3] == pytest.approx(own / squares.sum() / 2)


def test_a_planted_map_is_recovered_and_its_size_chosen(manyway, tmp_path):
    points, distances = noisy_distances(40, 3, 0)
    result = manyway(
        "mds",
        write_pairs(tmp_path / "d.csv", distances**3),
        *UNLIKE,
        "--dims",
        "2:4",
        "--starts",
        2,
    )
    assert result.table("selection").chosen.tolist() == ["no", "yes", "no"]
    assert procrustes(points, coordinates(result))[2] < 1e-4
    assert not result.warnings


def test_near_pairs_alone_give_the_map(manyway, tmp_path):
    points, distances = noisy_distances(60, 2, 0)
    is_near = np.argsort(np.argsort(squareform(distances))) < 12
    distances[~squareform(is_near | is_near.T, checks=False)] = np.nan
    path = write_pairs(tmp_path / "d.csv", distances)
    result = manyway("mds", path, *UNLIKE, "--level", "ratio", "--starts", 1)
    assert procrustes(points, coordinates(result))[2] < 1e-6


def test_distant_clusters_that_fit_a_plane_do_not_collapse(manyway, tmp_path):
    points = noisy_distances(30, 2, 0)[0] + 30 * (np.arange(30) % 2)[:, None]
    result = manyway("mds", write_pairs(tmp_path / "d.csv", pdist(points)), *UNLIKE)
    assert procrustes(points, coordinates(result))[2] < 1e-8


def test_a_ratio_map_keeps_the_units(manyway, tmp_path):
    distances = 1000 * noisy_distances(12, 2, 0)[1]
    result = manyway("mds", write_pairs(tmp_path / "d.csv", distances), *UNLIKE, "--level", "ratio")
    assert pdist(coordinates(result)) == pytest.approx(distances)


@pytest.mark.parametrize(
    ("name", "best"),
    [
        ("ekman_colours", 0.02310),
        ("morse_confusions", 0.19062),
        ("guttman1965_correlations", 0.12767),
        ("guttman1991_correlations", 0.08803),
        ("intelligence_circumplex", 0.01499),
    ],
)
def test_the_defaults_reach_the_best_known_stress(manyway, real_data, name, best):
    result = manyway("mds", real_data(f"tables/{name}.csv"), "--symmetrise", "--no-report")
    assert result.statistics["loss"] == pytest.approx(best, abs=5e-6)


def test_a_list_takes_a_column_of_weights(manyway, tmp_path):
    data = noisy_distances(9, 2, 0.3)[1]
    weights = np.arange(len(data)) % 4 + 0.5
    first, second = np.triu_indices(9, 1)
    pairs = pd.DataFrame({"a": first, "b": second, "d": data, "w": weights})
    pairs.to_csv(tmp_path / "pairs.csv", index=False)
    result = manyway("mds", tmp_path / "pairs.csv", *UNLIKE, "--weights", "w")
    assert result.statistics["loss"] == pytest.approx(
        stress(data, pdist(coordinates(result)), weights)
    )


@pytest.mark.parametrize(
    ("options", "metric"),
    [
        ((), "euclidean"),
        (("--standardise",), "seuclidean"),
        (("--distance", "manhattan"), "cityblock"),
        (("--distance", "bray-curtis"), "braycurtis"),
    ],
)
def test_a_table_of_cases_gives_its_distances(manyway, tmp_path, options, metric):
    values = np.random.default_rng(1).uniform(size=(12, 3))
    pd.DataFrame(values, columns=list("xyz")).to_csv(tmp_path / "cases.csv", index=False)
    result = manyway("mds", tmp_path / "cases.csv", *options, "--starts", 1)
    assert result.table("shepard").proximity.to_numpy() == pytest.approx(
        np.sort(pdist(values, metric))
    )


def test_a_damaged_matrix_is_not_taken_for_cases(manyway, tmp_path):
    path = write_pairs(tmp_path / "d.csv", noisy_distances(9, 2, 0)[1])
    matrix = pd.read_csv(path, index_col=0)
    matrix[:5].to_csv(path)
    assert "not a square matrix" in manyway.error("mds", path)
    matrix[:5].to_csv(path, index=False)
    assert "not a square matrix" in manyway.error("mds", path)


def test_faults_are_named(manyway, tmp_path):
    path = tmp_path / "d.csv"
    matrix = squareform(noisy_distances(10, 2, 0.4)[1])

    def with_block(value):
        changed = matrix.copy()
        changed[:4, 4:] = value
        return write_pairs(path, squareform(changed, checks=False))

    assert "2 disconnected parts" in manyway.error("mds", with_block(np.nan), *UNLIKE)
    assert "negative" in manyway.error("mds", with_block(-1), *UNLIKE, "--level", "ratio")
    assert "same proximity" in manyway.error("mds", write_pairs(path, np.ones(10)), *UNLIKE)
    collapsed = manyway("mds", with_block(100 + matrix[:4, 4:]), *UNLIKE)
    assert collapsed.statistics["degenerate"]
    assert "collapsed" in collapsed.warnings[0]
    table = pd.read_csv(path, index_col=0)
    table.iloc[0, 1] += 1
    table.to_csv(path)
    assert "--symmetrise" in manyway.error("mds", path, *UNLIKE)


@pytest.mark.parametrize(("within", "collapsed"), [(1, True), (0, False)])
def test_tied_groups_collapse_unless_they_are_duplicates(manyway, tmp_path, within, collapsed):
    apart = pdist(np.arange(9)[:, None] % 3) > 0
    result = manyway("mds", write_pairs(tmp_path / "d.csv", np.where(apart, 5, within)), *UNLIKE)
    assert result.statistics["degenerate"] == collapsed
