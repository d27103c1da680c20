"""Smallest space analysis against brute force and planted regions."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform

ITEMS = [f"q{i}" for i in range(24)]


def correlations_of(points):
    return pd.DataFrame(np.exp(-squareform(pdist(points))), ITEMS, ITEMS)


def monotonicity(x, y, weights):
    products = np.outer(weights, weights) * np.subtract.outer(x, x) * np.subtract.outer(y, y)
    return products.sum() / np.abs(products).sum()


def pearson(x, y, weights):
    covariances = np.cov(x, y, aweights=weights)
    return covariances[0, 1] / np.sqrt(covariances[0, 0] * covariances[1, 1])


@pytest.mark.parametrize("coefficient", [pearson, monotonicity])
@pytest.mark.parametrize("gaps", [0, 0.2])
def test_coefficients_match_their_definitions(manyway, tmp_path, coefficient, gaps):
    random = np.random.default_rng(1)
    answers = random.normal(size=(60, 6)) + random.normal(size=(60, 1))
    answers[:, :3] = answers[:, :3].round()
    answers[random.uniform(size=answers.shape) < gaps] = np.nan
    weights = random.uniform(size=60)
    survey = pd.DataFrame(answers, columns=ITEMS[:6]).assign(w=weights, constant=3)
    survey.to_csv(tmp_path / "s.csv", index=False)
    result = manyway(
        "ssa", tmp_path / "s.csv", "--weights", "w", "--coefficient", coefficient.__name__
    )
    assert "constant" in result.warnings[0]
    found = result.table("correlations").set_index("label").to_numpy()
    for a, b in np.ndindex(6, 6):
        both = ~np.isnan(answers[:, a] + answers[:, b])
        assert found[a, b] == pytest.approx(coefficient(*answers[both][:, [a, b]].T, weights[both]))


def test_alienation_comes_from_the_rank_images(manyway):
    result = manyway("ssa", "examples/ability_tests.csv", "--starts", 2)
    shepard = result.table("shepard").sort_values(
        ["proximity", "distance"], ascending=[False, True]
    )
    distances = shepard.distance.to_numpy()
    mu = distances @ np.sort(distances) / (distances @ distances)
    assert result.statistics["alienation"] == pytest.approx(np.sqrt(1 - mu**2))


@pytest.fixture
def radex():
    """Three rings of eight items around the origin, and a facet of each shape."""
    random = np.random.default_rng(1)
    ring, spoke = np.divmod(np.arange(24), 8)
    angles = (spoke + random.uniform(-0.2, 0.2, 24)) * np.pi / 4
    points = (ring + 1)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    levels = {
        "axial": np.digitize(points[:, 0], [-1.1, 1.1]),
        "concentric": ring,
        "polar": spoke // 2,
    }
    return points, pd.DataFrame(levels, ITEMS).applymap("level {}".format)


def test_each_planted_shape_is_found(manyway, tmp_path, radex):
    points, facets = radex
    facets.join(correlations_of(points)).to_csv(tmp_path / "r.csv", index_label="item")
    result = manyway("ssa", tmp_path / "r.csv")
    best = result.table("partitions").query("best == 'yes'")
    assert best.facet.tolist() == best.partition.tolist() == list(facets)
    assert (best.correct == 24).all()
    polar = result.table("regions-3").query("partition == 'polar'")
    assert polar.region.tolist() == facets.polar.tolist()


def test_rings_follow_the_gaps(manyway, tmp_path, radex):
    points, _ = radex
    points[0] = 0
    correlations_of(points).to_csv(tmp_path / "r.csv")
    rings = manyway("ssa", tmp_path / "r.csv", "--center-item", "Q0").table("rings")
    assert rings.region.tolist() == np.repeat([1, 2, 3], 8).tolist()
    assert "Did you mean" in manyway.error(
        "ssa", tmp_path / "r.csv", "--center-item", "q230", status=2
    )


def test_groups_are_aligned_and_the_odd_one_stands_out(manyway, tmp_path, radex):
    points, facets = radex
    moved = points.copy()
    moved[20] *= -1.2
    matrices = {
        "A": correlations_of(points),
        "B": correlations_of(points) ** 2,
        "C": correlations_of(moved),
    }
    pd.concat(matrices, names=["country", "item"]).to_csv(tmp_path / "r.csv")
    facets.to_csv(tmp_path / "items.csv", index_label="item")
    result = manyway(
        "ssa",
        tmp_path / "r.csv",
        "--group",
        "country",
        "--item-info",
        tmp_path / "items.csv",
        "--facets",
        "polar",
    )
    maps = result.table("group-maps").set_index("group")
    a, b = (maps.loc[group, ["dim1", "dim2"]].to_numpy() for group in "AB")
    assert a == pytest.approx(b, abs=1e-3)
    assert procrustes(points, a)[2] < 1e-3
    assert maps.loc["C"].set_index("label")["shift"].idxmax() == "q20"
    assert result.table("groups").in_region.tolist() == pytest.approx([1, 1, 23 / 24])


def test_a_group_is_mapped_as_if_alone(manyway):
    survey = ("ssa", "examples/msq_mood_survey.csv", "--columns", "active:calm", "--starts", 8)
    groups = manyway(*survey, "--group", "group").table("groups").set_index("label")
    alone = manyway(*survey, "--where", "group=AGES").statistics
    assert groups.stress["AGES"] == pytest.approx(alone["loss"], abs=1e-5)


@pytest.mark.parametrize("items", [list("abcd"), [1, 2, 3, 4]])
def test_a_long_file_of_answers_is_told_to_spread(manyway, tmp_path, items):
    answers = np.random.default_rng(1).integers(1, 6, 160)
    table = pd.DataFrame({"person": np.arange(160) // 4, "item": items * 40, "answer": answers})
    table.to_csv(tmp_path / "long.csv", index=False)
    assert "a column for each item" in manyway.error("ssa", tmp_path / "long.csv")
