import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import norm

from tests.support import numbers

LINES = np.array([[1.0, 2, -1], [4, -1, 0.5], [-3, 0, 3]])
SIGMAS = np.array([0.3, 0.6, 0.4])


def mixture(seed, n_rows, rows_per_unit=1):
    rng = np.random.default_rng(seed)
    classes = np.repeat(rng.choice(3, n_rows // rows_per_unit, p=[0.5, 0.3, 0.2]), rows_per_unit)
    table = pd.DataFrame(rng.normal(size=(n_rows, 2)), columns=["a", "b"])
    table["y"] = np.sum(terms(table) * LINES[classes], axis=1) + rng.normal(0, SIGMAS[classes])
    return table, classes


def terms(table):
    return np.c_[np.ones(len(table)), table[["a", "b"]]]


def fit(manyway, tmp_path, table, *options):
    table.to_csv(tmp_path / "data.csv", index=False)
    return manyway("clusterwise", tmp_path / "data.csv", "--target", "y", *options)


def weighted_lines(table, weights):
    x, y = terms(table), table["y"].to_numpy()
    return np.transpose([np.linalg.solve(x.T * w @ x, x.T * w @ y) for w in weights.T])


@pytest.mark.parametrize("n_rows", [403, 9001])
def test_mixture_is_the_planted_fixed_point_of_em(manyway, tmp_path, n_rows):
    table, _ = mixture(1, n_rows)
    result = fit(manyway, tmp_path, table, "--k", "1:4")
    lines, classes = numbers(result, "coefficients"), result.table("classes")
    assert lines == pytest.approx(LINES.T, abs=0.2)
    residuals = table[["y"]].to_numpy() - terms(table) @ lines
    joint = norm.logpdf(residuals, scale=classes["sigma"]) + np.log(classes["share"].to_numpy())
    memberships = numbers(result, "memberships")
    log_likelihood = logsumexp(joint, axis=1).sum()
    assert result.statistics["log_likelihood"] == pytest.approx(log_likelihood)
    assert result.statistics["bic"] == pytest.approx(14 * np.log(n_rows) - 2 * log_likelihood)
    assert np.allclose(memberships, softmax(joint, axis=1), atol=1e-5)
    assert lines == pytest.approx(weighted_lines(table, memberships), abs=1e-5)


def test_units_and_offsets_change_nothing(manyway, tmp_path):
    table, _ = mixture(2, 300)
    moved = table.assign(a=table["a"] * 1e-6 + 5, b=table["b"] * 1e7, y=table["y"] * 1e5 + 1e9)
    plain, other = (fit(manyway, tmp_path, data, "--k", 3) for data in (table, moved))
    assert numbers(other, "memberships") == pytest.approx(numbers(plain, "memberships"), abs=1e-4)


def test_fuzzy_lines_meet_both_of_bezdeks_conditions(manyway, tmp_path):
    table, _ = mixture(3, 300)
    result = fit(manyway, tmp_path, table, "--k", 3, "--model", "fuzzy", "--fuzziness", 1.5)
    lines, memberships = numbers(result, "coefficients"), numbers(result, "memberships")
    squares = (table[["y"]].to_numpy() - terms(table) @ lines) ** 2
    assert memberships == pytest.approx(squares**-2 / np.sum(squares**-2, axis=1, keepdims=True))
    assert lines == pytest.approx(weighted_lines(table, memberships**1.5), abs=1e-5)
    assert result.statistics["loss"] == pytest.approx(np.sum(memberships**1.5 * squares))


@pytest.mark.parametrize("seed", range(3))
def test_crisp_partition_is_the_best_of_all(manyway, tmp_path, seed):
    x, y = np.random.default_rng(seed).normal(size=(2, 11))

    def loss(rows):
        spread = np.cov(x[rows], y[rows], bias=True) if rows.sum() > 2 else np.diag([1, 0])
        return rows.sum() * np.linalg.det(spread) / spread[0, 0]

    splits = np.array([(True, *rest) for rest in itertools.product([False, True], repeat=10)])
    result = fit(manyway, tmp_path, pd.DataFrame({"x": x, "y": y}), "--k", 2, "--model", "crisp")
    assert result.statistics["loss"] == pytest.approx(min(loss(s) + loss(~s) for s in splits))


def test_groups_factors_and_gaps(manyway, tmp_path):
    table, classes = mixture(4, 480, rows_per_unit=8)
    table["person"] = [f"p{i // 8}" for i in table.index]
    table["pack"] = np.tile(["tin", "bag"], 240)
    table["y"] += 2 * (table["pack"] == "tin")
    table.loc[3, "a"] = table.loc[9, "y"] = np.nan
    table = table.sample(frac=1, random_state=4)
    result = fit(manyway, tmp_path, table, "--k", 3, "--group", "person", "--factors", "pack")
    clusters = result.table("clusters")
    planted = classes[clusters["label"].str[1:].astype(int) * 8]
    assert np.count_nonzero(pd.crosstab(clusters["cluster"], planted)) == 3
    assert result.table("coefficients")["label"][3] == "pack: tin"
    assert numbers(result, "coefficients")[3] == pytest.approx(2, abs=0.3)
    assert list(result.table("fitted")["observed"]) == list(table.dropna()["y"])
    assert "2 of the 480 rows" in result.warnings[0]


def test_predict_needs_the_target_only_for_the_classes(manyway, tmp_path):
    table, _ = mixture(5, 200)
    result = fit(manyway, tmp_path, table, "--k", 3)
    again = manyway("predict", result.folder, tmp_path / "data.csv")
    assert numbers(again, "memberships") == pytest.approx(numbers(result, "memberships"))
    table[["b", "a"]].to_csv(tmp_path / "new.csv", index=False)
    predicted = manyway("predict", result.folder, tmp_path / "new.csv").table("predictions")
    expected = terms(table) @ numbers(result, "coefficients") @ result.table("classes")["share"]
    assert predicted["prediction"].to_numpy() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_a_few_rows_in_line_are_no_class(manyway, tmp_path, seed):
    table = pd.DataFrame(np.random.default_rng(seed).normal(size=(60, 3)), columns=["a", "b", "y"])
    assert fit(manyway, tmp_path, table, "--k", "1:3").statistics["k"] == 1


def test_exact_lines_are_found_and_flagged(manyway, tmp_path):
    x = np.linspace(1, 5, 60)
    table = pd.DataFrame({"x": x, "y": np.where(np.arange(60) % 3, 2 * x, 20 - x)})
    result = fit(manyway, tmp_path, table, "--k", 2)
    assert numbers(result, "coefficients") == pytest.approx(np.array([[0, 20], [2, -1]]), abs=1e-6)
    assert "exactly on its line" in result.warnings[0]


def test_one_exact_regression_is_one_class(manyway, tmp_path):
    table, _ = mixture(6, 40)
    exact = table.assign(y=1 + 2 * table["a"])
    for k in ("1:3", 2):
        result = fit(manyway, tmp_path, exact, "--k", k)
        for coefficients in numbers(result, "coefficients").T:
            assert coefficients == pytest.approx([1, 2, 0], abs=1e-6)
        assert any("exactly on its line" in warning for warning in result.warnings)
        assert result.statistics["k"] == (2 if k == 2 else 1)


def test_a_range_ends_where_the_rows_run_out(manyway, tmp_path):
    result = fit(manyway, tmp_path, mixture(6, 40)[0][:9], "--k", "1:5")
    assert len(result.table("selection")) == 2 and "too few" in result.warnings[0]


def test_errors_name_their_cause(manyway, tmp_path):
    table, _ = mixture(6, 40)
    cases = (
        (table.assign(c=table["a"] - table["b"]), '"c" is a linear combination'),
        (table.assign(c=7), '"c" is the same in every'),
        (table.assign(y=3), '"y" is the same in every'),
        (table[:7], "needs at least 8"),
    )
    for data, cause in cases:
        data.to_csv(tmp_path / "bad.csv", index=False)
        assert cause in manyway.error(
            "clusterwise", tmp_path / "bad.csv", "--target", "y", "--k", 2
        )
