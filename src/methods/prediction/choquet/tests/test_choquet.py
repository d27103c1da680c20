import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

STUDENTS = ["choquet", "examples/students.csv", "--scale", "0:20"]
FLATS = ["choquet", "examples/flats.csv", "--cost", "rent,commute", "--ideal", "size=75"]


def subsets(m):
    return [s for size in range(m + 1) for s in itertools.combinations(range(m), size)]


def conjunctions(x, model, sets):
    """The terms of the paper's equations (5) and (7)."""
    join = np.min if model == "choquet" else np.prod
    return np.column_stack([join(x[:, s], axis=1, initial=1) for s in sets])


def write(path, x, y):
    pd.DataFrame(x).add_prefix("c").assign(y=y).to_csv(path, index=False)
    return path


def test_the_check_values_in_both_forms(manyway, tmp_path):
    given = manyway(*STUDENTS, "--measure", "examples/student_weights.csv")
    assert given.table("shapley")["shapley"].tolist() == pytest.approx([7 / 24, 7 / 24, 5 / 12])
    pairs = given.table("interactions").iloc[:, 1:].to_numpy()[np.triu_indices(3, 1)]
    assert pairs == pytest.approx([-0.45, 0.1, 0.1])
    weights = given.table("weights")
    for column in "weight", "mobius":
        weights[["label", column]].to_csv(tmp_path / "given.csv", index=False)
        for model, utility in ("choquet", 0.695), ("dnf", 0.7185):
            result = manyway(*STUDENTS, "--measure", tmp_path / "given.csv", "--model", model)
            assert result.table("predictions")["prediction"][0] == pytest.approx(utility)
            assert result.table("weights")["weight"].tolist() == pytest.approx(weights["weight"])


def test_subsets_as_people_type_them(manyway, tmp_path):
    path = tmp_path / "given.csv"
    path.write_text('s,Mobius\n{1},.45\nPHYSICS,.45\n3,.3\n12,-.4\n"{1, 3}",.15\n2&3,.15\n123,-.1')
    result = manyway(*STUDENTS, "--measure", path)
    assert result.table("predictions")["utility"][0] == pytest.approx(0.695)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1,.6\n2,.4\n3,.3\n12,.5\n13,.9\n23,.9", "not monotone"),
        ("1,.4\n2,.4\n3,.3", "no weight for maths+physics"),
        ("math,.4", 'Did you mean "maths"'),
        ("1,.4\nmaths,.4", "repeats a subset"),
    ],
)
def test_unfit_weights_are_refused(manyway, tmp_path, rows, cause):
    (tmp_path / "given.csv").write_text(f"subset,weight\n{rows}\n")
    assert cause in manyway.error(*STUDENTS, "--measure", tmp_path / "given.csv")


@pytest.mark.parametrize("k", [1, 2, 4])
@pytest.mark.parametrize("kind", ["choquet", "anchored", "dnf", "monotone"])
def test_the_optimum_of_a_general_solver(manyway, tmp_path, kind, k):
    draw = np.random.default_rng([k, len(kind)])
    x = draw.integers(0, 5, (12 if k == 4 and kind == "dnf" else 60, 4)) / 4
    y = np.clip(x[:, 0] * x[:, 1] + abs(x[:, 2] - x[:, 3]) + draw.normal(0, 0.2, len(x)), 0, 1)
    model = "choquet" if kind in ("choquet", "anchored") else "dnf"
    extra = {"anchored": ["--range", "0:1"], "monotone": ["--monotone"]}.get(kind, [])
    path = write(tmp_path / "x.csv", x, y)
    result = manyway("choquet", path, "--target", "y", "--model", model, "--k", k, *extra)

    every = subsets(4)
    small = [s for s in every if len(s) <= k]
    zeta = np.array([[set(t) <= set(s) for t in small] for s in every], float)
    edges = [(a, b) for a, b in itertools.combinations(range(16), 2) if {*every[a]} < {*every[b]}]
    rises = np.array([zeta[b] - zeta[a] for a, b in edges])
    rules = [] if kind == "dnf" else [{"type": "ineq", "fun": lambda m: rises @ m}]
    if model == "dnf":
        rules.append({"type": "ineq", "fun": lambda m: np.r_[zeta @ m, 1 - zeta @ m]})
    if kind == "anchored":
        rules.append({"type": "eq", "fun": lambda m: [m[0], m.sum() - 1]})
    terms = conjunctions(x, model, small)
    best = minimize(
        lambda m: (np.sum((terms @ m - y) ** 2), 2 * terms.T @ (terms @ m - y)),
        np.full(len(small), 0.01),
        jac=True,
        constraints=rules,
        tol=1e-11,
    )
    assert result.statistics["loss"] == pytest.approx(best.fun, abs=1e-5)
    utility = conjunctions(x, model, every) @ result.table("weights")["mobius"]
    assert result.table("predictions")["utility"].tolist() == pytest.approx(utility, abs=1e-8)


def test_a_planted_capacity_with_a_cost_and_an_ideal(manyway, tmp_path):
    x = np.random.default_rng(1).integers(0, 11, (80, 3))
    near = np.exp(-abs(x[:, 2] - 4) / 2)
    y = 3 + 7 * (0.6 * np.minimum(x[:, 0] / 10, 1 - x[:, 1] / 10) + 0.4 * near)
    words = ["choquet", write(tmp_path / "x.csv", x, y), "--cost", "C1", "--ideal", "c2=4:2"]
    fit = manyway(*words, "--target", "y", "--k", "1:3")
    assert fit.statistics["k"] == 2 and not fit.warnings
    assert fit.table("weights")["mobius"].tolist() == pytest.approx(
        [0, 0, 0, 0.4, 0.6, 0, 0, 0], abs=1e-5
    )
    again = manyway(*words, "--target", "y", "--measure", fit.folder / "weights.csv").statistics
    assert (again["intercept"], again["slope"]) == pytest.approx((3, 7), abs=1e-4)
    new = write(tmp_path / "new.csv", np.array([[99, -5, 4]]), [10])
    assert manyway("predict", fit.folder, new).statistics["rmse"] < 1e-4


def test_only_the_free_dnf_learns_exclusive_or(manyway, tmp_path):
    x = np.random.default_rng(2).integers(0, 2, (60, 2))
    path = write(tmp_path / "x.csv", x, x[:, 0] ^ x[:, 1])
    result = manyway("choquet", path, "--target", "y", "--model", "dnf", "--cv", 5)
    accuracy = result.table("comparison").set_index("label")["cv_accuracy"]
    assert accuracy["dnf"] == result.statistics["cv_accuracy"] == 1
    assert max(accuracy["choquet"], accuracy["additive"]) < 0.9


def test_weights_that_the_data_leave_open_are_additive(manyway, tmp_path):
    x = np.repeat(np.linspace(0, 1, 20)[:, None], 4, axis=1)
    result = manyway("choquet", write(tmp_path / "x.csv", x, 5 * x[:, 0]), "--target", "y")
    weights = result.table("weights")
    assert weights["weight"].tolist() == pytest.approx(weights["size"] / 4, abs=1e-3)


def test_smoothing_leads_to_the_additive_model(manyway):
    words = [*FLATS, "--target", "rating"]
    additive = manyway(*words, "--k", 1).statistics["loss"]
    for k in 2, 4:
        smooth = manyway(*words, "--k", k, "--smoothing", 1000).statistics["loss"]
        assert smooth == pytest.approx(additive, rel=1e-3)


def test_words_find_their_order_and_predict_repeats_the_fit(manyway):
    words = [*FLATS, "--target", "verdict", "--drop", "rating", "--cv", 5]
    found, told = manyway(*words), manyway(*words, "--order", "reject,consider,visit")
    assert "reject, consider and visit" in found.warnings[0] and not told.warnings
    assert found.statistics["cv_accuracy"] > 0.8
    fitted = found.table("predictions")
    assert fitted["prediction"].tolist() == told.table("predictions")["prediction"].tolist()
    again = manyway("predict", found.folder, "examples/flats.csv").table("predictions")
    pd.testing.assert_frame_equal(again, fitted[again.columns])


def test_class_probabilities_match_a_planted_cumulative_logit(manyway, tmp_path):
    draw = np.random.default_rng(3)
    x = draw.random((5000, 1))
    y = np.digitize(10 * x[:, 0] + draw.logistic(size=5000), [3, 8])
    result = manyway("choquet", write(tmp_path / "x.csv", x, y), "--target", "y")
    assert result.table("thresholds")["utility"][1:].tolist() == pytest.approx([0.3, 0.8], abs=0.02)
    top = result.table("predictions")["probability_2"]
    assert top.tolist() == pytest.approx(1 / (1 + np.exp(8 - 10 * x[:, 0])), abs=0.03)


def test_shuffled_labels_teach_nothing(manyway, tmp_path):
    x = np.random.default_rng(4).random((60, 4))
    accuracies = []
    for seed in range(20):
        y = np.random.default_rng(seed).permutation(["a", "b"] * 30)
        words = [write(tmp_path / "x.csv", x, y), "--target", "y", "--cv", 5, "--no-report"]
        accuracies.append(manyway("choquet", *words).statistics["cv_accuracy"])
    assert np.mean(accuracies) <= 0.5 + 2 * np.std(accuracies, ddof=1) / np.sqrt(20)


def test_awkward_targets(manyway, tmp_path):
    x = np.random.default_rng(5).random((30, 2))
    path = tmp_path / "x.csv"
    assert "only one class" in manyway.error("choquet", write(path, x, 1), "--target", "y")
    y = np.r_[3, np.nan, 1 + (x[2:, 0] > 0.5)]
    result = manyway("choquet", write(path, x, y), "--target", "y", "--cv", 3)
    assert result.statistics["cv_accuracy"] > 0.7 and len(result.table("predictions")) == 30
    message = manyway.error("choquet", path, "--target", "y", "--range", "1:2")
    assert "line 2" in message and "outside --range" in message


def test_a_forgotten_cost_is_pointed_out(manyway):
    result = manyway("choquet", "examples/flats.csv", "--target", "rating", "--cost", "commute")
    assert len(result.warnings) == 1 and "as rent rises" in result.warnings[0]
