import itertools

import numpy as np
import pandas as pd
import pytest

from src.methods.scaling.ca.planted import correspondence, draw_counts
from tests.support import save

HEUER = "examples/heuer_suicides.csv"


def matrix(result, name):
    return result.table(name).set_index("label")


def save_labelled(folder, counts):
    return save(folder, pd.DataFrame(counts).add_prefix("c").rename(index="r{}".format), index=True)


@pytest.mark.parametrize(
    ("options", "cells", "quartile"),
    [
        ((), [1.150959, 0.986801, 0.752768], 0.575975),
        (("--cross-term", "sqrt-rho"), [1.211384, 0.900527, 0.789188], 0.571499),
    ],
)
def test_heuer(manyway, options, cells, quartile):
    result = manyway("filters", HEUER, *options)
    distances = matrix(result, "distances")
    found = [distances.loc[at] for at in (("M10", "sm"), ("M10", "hng"), ("F90+", "oth"))]
    np.testing.assert_allclose(found, cells, atol=6e-7)
    assert result.statistics["threshold"] == pytest.approx(quartile, abs=6e-7)
    assert len(result.table("links")) == 77
    np.testing.assert_allclose(
        result.table("dimensions")["angle"][:2], [71.7971, 74.4727], atol=6e-5
    )


def test_table_5(manyway, real_data):
    printed = pd.read_csv(real_data("papers/heuer-between-set-distances.csv"), index_col=0)
    result = manyway("filters", HEUER, "--cross-term", "sqrt-rho", "--percentile", 50)
    assert np.sum(np.abs(matrix(result, "distances") - printed).to_numpy() <= 0.005) == 293
    assert result.statistics["threshold"] == pytest.approx(0.696946, abs=6e-7)


@pytest.mark.parametrize("shape", [(12, 5), (4, 9)])
def test_distances_minima_and_conditional_filter(manyway, tmp_path, shape):
    counts = draw_counts(*shape, 0.4)
    result = manyway("filters", save_labelled(tmp_path, counts), "--nearest", 2)
    f, g, rho = correspondence(counts)
    between = np.sqrt(np.sum(f[:, None] ** 2 + g**2 - 2 * rho * f[:, None] * g, axis=2))
    np.testing.assert_allclose(matrix(result, "distances"), between)
    for name, points in (("within-rows", f), ("within-columns", g)):
        np.testing.assert_allclose(
            matrix(result, name), np.linalg.norm(points[:, None] - points, axis=2)
        )
    nearest = [f"c{j}" for j in between.argmin(axis=1)] + [f"r{i}" for i in between.argmin(axis=0)]
    assert list(result.table("minima")["nearest"]) == nearest
    ranks = [between.argsort(axis=axis).argsort(axis=axis) for axis in (0, 1)]
    np.testing.assert_array_equal(matrix(result, "filtered").notna(), np.minimum(*ranks) < 2)


def test_planted_blocks_are_found(manyway, tmp_path):
    means = np.kron(2 + 60 * np.eye(3), np.ones((5, 3)))
    path = save_labelled(tmp_path, np.random.default_rng(1).poisson(means))
    planted = np.concatenate([np.repeat([1, 2, 3], 5), np.repeat([1, 2, 3], 3)])
    for options in (("--percentile", 33), ("--nearest", 3), ("--k", 3)):
        clusters = manyway("filters", path, *options).table("clusters")
        np.testing.assert_array_equal(clusters["cluster"], planted)


def test_kmeans_is_best_on_the_super_distance_matrix(manyway, tmp_path):
    result = manyway("filters", save_labelled(tmp_path, draw_counts(6, 4, 0.4)), "--k", 2)
    rows, between, columns = (
        matrix(result, x).to_numpy() for x in ("within-rows", "distances", "within-columns")
    )
    squares = np.block([[rows, between], [between.T, columns]]) ** 2
    splits = [np.array((False, *rest)) for rest in itertools.product((False, True), repeat=9)][1:]
    losses = [
        sum(squares[part][:, part].sum() / 2 / part.sum() for part in (x, ~x)) for x in splits
    ]
    assert result.statistics["loss"] == pytest.approx(min(losses))


def test_one_filter_at_a_time(manyway):
    assert "two different" in manyway.error(
        "filters", HEUER, "--nearest", 2, "--percentile", 9, status=2
    )
