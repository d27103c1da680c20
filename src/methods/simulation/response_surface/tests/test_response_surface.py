import itertools
import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from scipy.spatial import Delaunay

from src.methods.simulation.response_surface.planted import experiment

PEER = Path(__file__).parents[1] / "peer.R"
PAPER = "depth=5:10,speed=525:1275,diameter=50|80|110|130"


@pytest.fixture
def fit(manyway, tmp_path):
    def run(table, *options, target="y", fails=False):
        table.to_csv(tmp_path / "runs.csv", index=False)
        call = manyway.error if fails else manyway
        return call("response-surface", tmp_path / "runs.csv", "--target", target, *options)

    return run


def coefficients(result):
    return result.table("coefficients").set_index("label")


def columns_of(table, terms):
    table = table.assign(**{"(intercept)": 1.0})
    factors = [2 * [term[:-2]] if term.endswith("^2") else term.split(":") for term in terms]
    return np.column_stack([table[names].to_numpy().prod(axis=1) for names in factors])


def mixed_model(table, terms, restricted):
    """The criterion, estimates, their covariance and V, from the dense covariance matrix."""
    x, y = columns_of(table, terms), table.y.to_numpy()
    together = np.equal.outer(table.group.to_numpy(), table.group.to_numpy())
    df = len(y) - restricted * len(terms)

    def at(theta):
        v = np.eye(len(y)) + theta**2 * together
        root = np.linalg.cholesky(v)
        whitened = np.linalg.solve(root, np.column_stack([x, y]))
        r = np.linalg.qr(whitened, mode="r")
        variance = r[-1, -1] ** 2 / df
        criterion = df * (1 + np.log(2 * np.pi * variance)) + 2 * np.log(root.diagonal()).sum()
        criterion += restricted * 2 * np.log(abs(r.diagonal()[:-1])).sum()
        inverse = np.linalg.inv(r[:-1, :-1])
        return criterion, inverse @ r[:-1, -1], variance * inverse @ inverse.T, v

    search = minimize_scalar(
        lambda t: at(t)[0], bounds=(0, 20), method="bounded", options={"xatol": 1e-8}
    )
    return at(search.x)


@pytest.mark.parametrize("seed", range(3))
def test_stepwise_models_equal_those_of_r(fit, tmp_path, seed):
    ours = coefficients(fit(experiment(seed, 40, 4)))
    printed = subprocess.check_output(["Rscript", PEER, tmp_path / "runs.csv", "step"], text=True)
    theirs = json.loads(printed)
    for kind in ("estimate", "standard_error"):
        expected = {name.split()[1]: theirs[name] for name in theirs if name.startswith(kind)}
        assert ours[kind].to_dict() == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("seed", range(4))
def test_mixed_models_equal_the_dense_computation(fit, seed):
    table = experiment(seed, 36, 2, 6)
    result = fit(table, "--group", "group", "--hierarchy", "none")
    ours = coefficients(result)
    criterion, estimates, covariance, v = mixed_model(table, ours.index, restricted=True)
    assert result.statistics["loss"] == pytest.approx(criterion, abs=1e-7)
    assert ours.estimate.to_numpy() == pytest.approx(estimates, rel=1e-5)
    assert ours.standard_error.to_numpy() == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-5)

    def aic(terms):
        return mixed_model(table, terms, restricted=False)[0] + 2 * len(terms) + 4

    assert result.statistics["aic"] == pytest.approx(aic(ours.index), abs=1e-6)
    for term in ("x1", "x2", "x1^2", "x2^2", "x1:x2"):
        assert aic(set(ours.index) ^ {term}) > result.statistics["aic"]

    x, y = columns_of(table, ours.index), table.y.to_numpy()
    weights = np.linalg.inv(v[1:, 1:])
    slopes = np.linalg.solve(x[1:].T @ weights @ x[1:], x[1:].T @ weights @ y[1:])
    first = x[0] @ slopes + v[0, 1:] @ weights @ (y[1:] - x[1:] @ slopes)
    assert result.table("fitted").leave_one_out[0] == pytest.approx(first, rel=1e-5)


def test_leave_one_out_and_ceiling_equal_brute_force(fit):
    table = experiment(5, 50, 2)
    result = fit(table, "--select", "forward")
    x, y = columns_of(table, coefficients(result).index), table.y.to_numpy()
    errors = [
        y[i] - x[i] @ np.linalg.lstsq(np.delete(x, i, 0), np.delete(y, i), rcond=None)[0]
        for i in range(len(y))
    ]
    pure = table.y - table.groupby(["x1", "x2"]).y.transform("mean")
    assert result.statistics["loo_r2"] == pytest.approx(1 - np.mean(np.square(errors)) / y.var())
    assert result.statistics["ceiling"] == pytest.approx(1 - np.mean(pure**2) / y.var())


@pytest.mark.parametrize("seed", range(8))
def test_no_point_inside_the_design_beats_the_optima(fit, seed):
    table = experiment(seed, 25, 3)
    result = fit(table, "--select", "none")
    factors = ["x1", "x2", "x3"]
    hull = Delaunay(table[factors])
    mixtures = np.random.default_rng(seed).dirichlet(np.full(len(table), 0.05), 20_000)
    points = pd.DataFrame(mixtures @ table[factors].to_numpy(), columns=factors)
    model = coefficients(result).estimate
    values = columns_of(points, model.index) @ model.to_numpy()
    optima = result.table("optimum").set_index("label")
    assert (hull.find_simplex(optima[factors], tol=1e-9) >= 0).all()
    assert optima.y["lowest y"] <= values.min() + 1e-9
    assert optima.y["highest y"] >= values.max() - 1e-9


def test_a_design_and_an_exact_surface_give_back_its_terms_and_peak(manyway, fit):
    runs = manyway("response-surface", "--factors", "year=2000:2010,dose=0.1:0.2").table("design")
    assert sorted(set(runs.dose))[1:4] == [0.1, 0.15, 0.2]
    runs["y"] = 9 - (runs.year - 2003) ** 2 / 10 - 500 * (runs.dose - 0.17) ** 2
    result = fit(runs, "--maximise", "y")
    assert result.statistics["terms"] == "year + dose + year^2 + dose^2"
    best = result.table("optimum").iloc[0]
    assert [best.year, best.dose, best.y] == pytest.approx([2003, 0.17, 9])
    assert best.place == "inside"


def test_the_compromise_lies_between_two_bowls(fit):
    runs = pd.DataFrame({"x": np.arange(-4.0, 5)})
    runs = runs.assign(a=(runs.x - 1) ** 2, b=np.exp(-((runs.x + 1) ** 2) / 9))
    result = fit(runs, "--columns", "x", "--log", "b", "--maximise", "b", target="a,b")
    best = result.table("optimum").iloc[0]
    assert [best.x, best.a, best.b] == pytest.approx([0, 1, np.exp(-1 / 9)], abs=1e-9)


def test_the_design_of_the_paper(manyway):
    options = ("--replicates", 2, "--centres", 7, "--alpha", 1.5)
    runs = manyway("response-surface", "--factors", PAPER, *options).table("design")
    assert len(runs) == 92
    assert sorted(set(runs.depth)) == [3.75, 5, 7.5, 10, 11.25]
    assert runs.groupby(["diameter", "depth", "speed"]).size().value_counts().to_dict() == {
        2: 32,
        7: 4,
    }


def test_factorial_designs_are_orthogonal(manyway):
    factors = ",".join(f"{name}=-1:1" for name in "abcde")
    half = manyway("response-surface", "--factors", factors, "--design", "factorial", "--half")
    terms = [*"abcde", *map(":".join, itertools.combinations("abcde", 2))]
    x = columns_of(half.table("design"), terms)
    assert (x.T @ x == 16 * np.eye(15)).all()
    options = ("--factors", "a=0:1,rock=basalt|cement", "--design", "factorial", "--levels", 3)
    runs = manyway("response-surface", *options).table("design")
    assert sorted(zip(runs.a, runs.rock, strict=True)) == [
        *itertools.product([0, 0.5, 1], ["basalt", "cement"])
    ]


def test_prediction_intervals_cover_new_runs(manyway, fit, tmp_path):
    table = experiment(2, 2000, 3)
    result = fit(table[:500])
    table[500:].to_csv(tmp_path / "new.csv", index=False)
    predicted = manyway("predict", result.folder, tmp_path / "new.csv").table("predictions")
    covered = table.y[500:].reset_index(drop=True).between(predicted.low, predicted.high)
    assert 0.92 < covered.mean() < 0.98


def test_a_run_that_lacks_one_response_still_serves_the_other(fit):
    table = experiment(3, 40, 2).assign(z=lambda runs: runs.y.where(runs.index % 5 > 0))
    both = coefficients(fit(table, target="y,z"))
    alone = coefficients(fit(table.dropna().drop(columns="z")))
    assert both[both.target == "z"].estimate.to_dict() == pytest.approx(alone.estimate.to_dict())


def test_what_cannot_be_estimated_is_named(fit):
    cube = pd.DataFrame([*itertools.product([-1, 1], repeat=2), (0, 0)] * 2, columns=["a", "b"])
    cube["y"] = np.arange(10.0) ** 2
    assert "cannot estimate the term b^2" in fit(cube, fails=True)
    assert "5 runs" in fit(cube[:5], fails=True)
    assert "two or more groups" in fit(cube.assign(g="one"), "--group", "g", fails=True)
    assert "looks measured" in fit(cube.assign(z=cube.y + 1)[["a", "b", "z", "y"]], fails=True)
    assert "no logarithm" in fit(cube, "--log", "y", fails=True)
    assert "a:b" in fit(cube, "--model", "interactions", "--select", "none").statistics["terms"]


def with_bit(seed):
    """The best depth is 0.5 with carbide, and -0.5 with steel, which is better by 1."""
    table = pd.DataFrame(
        itertools.product(["steel", "carbide"], [-1, 0, 1], [-1, 0, 1]), columns=["bit", "a", "b"]
    )
    is_steel = table.bit == "steel"
    noise = np.random.default_rng(seed).normal(0, 0.01, len(table))
    return table.assign(y=(table.a - 0.5 + is_steel) ** 2 + table.b**2 - is_steel + noise)


def test_a_text_factor_is_fitted_as_0_and_1_and_keeps_its_labels(fit, manyway, tmp_path):
    table = with_bit(1)
    coded = coefficients(fit(table.assign(bit=1 * (table.bit == "steel"))))
    result = fit(table)
    assert coefficients(result).estimate.to_numpy() == pytest.approx(coded.estimate)
    assert {"bit=steel", "bit=steel:a"} <= set(coefficients(result).index)
    best = result.table("optimum").iloc[0]
    assert (best.bit, best.place) == ("steel", "inside")
    assert [best.a, best.b, best.y] == pytest.approx([-0.5, 0, -1], abs=0.03)

    new = tmp_path / "new.csv"
    new.write_text("a,b,bit\n-0.5,0,Steel\n")
    predicted = manyway("predict", result.folder, new).table("predictions").prediction
    assert list(predicted) == pytest.approx([-1], abs=0.03)
    new.write_text("a,b,bit\n-0.5,0,brass\n")
    assert '"carbide" or "steel"' in manyway.error("predict", result.folder, new)


def test_the_optimum_mixes_no_levels(fit):
    table = with_bit(2).query("bit == 'carbide' or a >= 0")
    best = fit(table, "--select", "none").table("optimum").iloc[0]
    assert best.bit == "steel" and best.a == pytest.approx(0)


def test_text_of_more_levels_is_not_dropped_silently(fit):
    result = fit(with_bit(3).assign(stone=6 * ["granite", "basalt", "flint"]))
    assert any('"stone" has 3 levels' in warning for warning in result.warnings)


def test_folds_choose_their_own_terms(fit):
    table = experiment(0, 14, 2)
    errors = []
    for row in table.index:
        kept = coefficients(fit(table.drop(row), "--no-report", "--columns", "x1,x2"))
        errors.append(table.y[row] - columns_of(table, kept.index)[row] @ kept.estimate)
    statistics = fit(table, "--cv", len(table), "--columns", "x1,x2").statistics
    assert statistics["cv_rmse"] == pytest.approx(np.sqrt(np.mean(np.square(errors))))
    assert statistics["cv_r2"] < statistics["loo_r2"]


def test_a_setting_of_9_is_no_code_for_a_missing_cell(fit):
    table = with_bit(4)
    assert fit(table.assign(a=6 + 3 * table.a)).statistics["runs"] == len(table)
