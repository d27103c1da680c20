"""Against a plain refit for every case and subset."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from tests.support import save

EXAMPLES = Path(__file__).parents[5] / "examples"


def draw(sizes, n_variables, seed=0, gap=0.7):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    x = rng.normal(size=(len(y), n_variables)) + gap * rng.normal(size=(len(sizes), n_variables))[y]
    return x @ (np.eye(n_variables) + 0.3), y


def as_table(x, y):
    return pd.DataFrame(x).add_prefix("v").assign(group=np.array([*"abc"])[y])


def log_densities(x, y, new, priors=None):
    means = np.array([x[y == k].mean(0) for k in range(y.max() + 1)])
    residuals = x - means[y]
    precision = np.linalg.pinv(residuals.T @ residuals / (len(y) - len(means)), hermitian=True)
    priors = np.bincount(y) / len(y) if priors is None else priors
    apart = new[:, None] - means
    return np.log(priors) - np.sum(apart @ precision * apart, axis=2) / 2


def left_out(x, y):
    priors = np.bincount(y) / len(y)
    others = (np.arange(len(y)) != i for i in range(len(y)))
    return np.vstack([log_densities(x[kept], y[kept], x[~kept], priors) for kept in others])


def wrong(x, y):
    return left_out(x, y).argmax(1) != y


def probabilities(result, name="predictions"):
    return result.table(name).filter(like="probability_").to_numpy()


@pytest.fixture
def fit(manyway, tmp_path):
    def run(table, *options, fails=0):
        table.to_csv(tmp_path / "input.csv", index=False)
        words = ("lda", tmp_path / "input.csv", "--target", "group", "--no-report", *options)
        return manyway.error(*words, status=fails) if fails else manyway(*words)

    return run


@pytest.fixture
def predict(manyway, tmp_path):
    def run(result, table):
        table.to_csv(tmp_path / "new.csv", index=False)
        return manyway("predict", result.folder, tmp_path / "new.csv", "--no-report")

    return run


@pytest.mark.parametrize("sizes", [(11, 17), (9, 4, 12)])
@pytest.mark.parametrize("has_lone_value", [False, True])
def test_posteriors_and_influence_match_refitting(fit, sizes, has_lone_value):
    x, y = draw(sizes, 4)
    if has_lone_value:
        x[:, 3] = np.arange(len(y)) == 5
    result = fit(as_table(x, y))
    assert np.allclose(probabilities(result), special.softmax(log_densities(x, y, x), 1))
    assert np.allclose(probabilities(result, "leave-one-out"), special.softmax(left_out(x, y), 1))
    assert result.statistics["loo_error"] == pytest.approx(wrong(x, y).mean())
    functions = result.table("functions").iloc[:, 1:].to_numpy()
    assert np.allclose(probabilities(result), special.softmax(functions[0] + x @ functions[1:], 1))

    def mean_scores(kept):
        densities = log_densities(x[kept], y[kept], x)
        odds = (len(sizes) * densities[np.arange(len(y)), y] - densities.sum(1)) / (len(sizes) - 1)
        return np.bincount(y, odds) / sizes

    changes = [mean_scores(np.arange(len(y)) != i) - mean_scores(y >= 0) for i in range(len(y))]
    expected = -(np.array(sizes)[y, None] - 1) * np.array(changes)
    influence = result.table("influence")
    assert np.allclose(influence.filter(like="influence_"), expected)
    assert (influence.flagged == (expected < 0).any(1)).all()


def test_iris_gives_the_known_discriminants(manyway):
    result = manyway("lda", EXAMPLES / "iris.csv", "--target", "species")
    first = [-0.8293776, -1.5344731, 2.2012117, 2.8104603]
    assert np.allclose(result.table("coefficients").ld1, first)
    assert result.table("scores").ld1[0] == pytest.approx(-8.0618, abs=1e-4)
    assert result.table("confusion").iloc[:, 1:].values.tolist() == [
        [50, 0, 0],
        [0, 48, 2],
        [0, 1, 49],
    ]
    welch = result.table("welch").iloc[0]  # as R's oneway.test
    assert (welch.f, welch.df) == pytest.approx((138.91, 92.211), abs=0.005)


def test_all_subsets_and_stepwise(fit):
    x, y = draw((13, 11), 5, seed=4)
    errors = {
        subset: wrong(x[:, subset], y).mean()
        for size in range(1, 6)
        for subset in combinations(range(5), size)
    }
    by_size = pd.Series(errors.values()).groupby([len(subset) for subset in errors])
    result = fit(as_table(x, y), "--select", "all")
    assert np.allclose(result.table("selection").error, by_size.min())
    assert np.allclose(result.table("selection").mean_error, by_size.mean())
    assert result.statistics["variables"] == by_size.min().idxmin()
    assert result.statistics["nested_error"] == 1 - result.statistics["cv_accuracy"]

    stepped = fit(as_table(x, y), "--select", "stepwise")
    kept = tuple(int(name[1:]) for name in stepped.table("coefficients").label)
    assert stepped.statistics["loo_error"] == pytest.approx(errors[kept])
    assert errors[kept] <= min(e for s, e in errors.items() if len(set(s) ^ set(kept)) == 1)


@pytest.mark.parametrize("favour", [[], ["--favour", "b"]])
def test_deletions_match_brute_force(fit, favour):
    x, y = draw((13, 12), 3, seed=5, gap=0.4)
    result = fit(as_table(x, y), "--delete", 4, *favour)
    harm = result.table("influence").filter(like="influence_").min(axis=1)
    losses = {}
    for k in range(2):
        flagged = harm[(y == k) & (harm < 0)].nsmallest(4).index
        for deleted in (c for size in range(5) for c in combinations(sorted(flagged), size)):
            kept = ~np.isin(np.arange(len(y)), deleted)
            errors = wrong(x[kept], y[kept])
            losses[deleted] = [errors.mean(), *(errors[y[kept] == g].mean() for g in range(2))]
    allowed = {d: e for d, e in losses.items() if not favour or e[1] <= losses[()][1]}
    ranks = {d: (e[2 if favour else 0], len(d)) for d, e in allowed.items()}
    deleted = tuple(np.flatnonzero(result.table("influence").deleted))
    assert deleted and ranks[deleted] == min(ranks.values())
    assert result.statistics["loo_error"] == pytest.approx(losses[deleted][0])
    kept = ~np.isin(np.arange(len(y)), deleted)
    for suffix, rows in (("", y >= 0), ("_after_deletion", kept)):
        test = stats.ttest_ind(x[rows & (y == 0)], x[rows & (y == 1)], equal_var=False)
        assert np.allclose(result.table("welch")[["t" + suffix, "p_value" + suffix]].T, test)


def test_favouring_a_class_in_the_choice_of_variables(fit):
    table = as_table(*draw((30, 14), 6, seed=3, gap=0.4))

    def recalls(*options):
        made = fit(table, "--select", "all", *options).table("leave-one-out")
        return (made.prediction == made["class"]).groupby(made["class"]).mean()

    plain, favoured = recalls(), recalls("--favour", "a")
    assert favoured.b >= plain.b and favoured.a >= plain.a


def test_shuffled_labels_fool_only_the_optimistic_error(fit):
    x, y = draw((20, 20), 30)
    rng = np.random.default_rng(1)
    options = ("--select", "stepwise", "--delete", 3)
    runs = pd.DataFrame(
        fit(as_table(x, rng.permutation(y)), *options).statistics for _ in range(20)
    )
    assert runs.cv_accuracy.mean() <= 0.5 + 2 * runs.cv_accuracy.sem()
    assert runs.loo_accuracy.mean() > 0.7


def test_collinear_and_separating_variables(fit):
    x, y = draw((12, 12), 3)
    table = as_table(x, y)
    result = fit(table.assign(total=x.sum(1), same=4.0))
    assert "total and same" in result.warnings[0]
    assert np.allclose(probabilities(result), probabilities(fit(table)))
    result = fit(table.assign(code=y))
    assert "separate classes perfectly" in result.warnings[0]
    assert result.statistics["loo_error"] == 0


def test_more_variables_than_cases(fit):
    x, y = draw((10, 10), 60, gap=0)
    x[:, 17] += 30 * y
    assert "--select stepwise" in fit(as_table(x, y), fails=1)
    assert list(fit(as_table(x, y), "--select", "stepwise").table("welch").label) == ["v17"]


def test_only_variables_that_vary_need_cases_and_folds_need_them_too(fit, predict):
    x, y = draw((10, 10), 15)
    table = as_table(x, y)
    wider = table.assign(**{f"zero{j}": 0 for j in range(5)})
    padded = fit(wider.assign(empty=np.nan))
    assert "being empty: empty" in padded.warnings[0]
    assert np.allclose(probabilities(padded), special.softmax(log_densities(x, y, x), 1))
    assert np.allclose(probabilities(predict(padded, wider)), probabilities(padded))
    assert "Raise --cv to 7" in fit(table, "--cv", 6, fails=1)
    assert 'most often in "v3"' in fit(table.assign(v3=table.v3[:12]), fails=1)


def test_replicates_are_pointed_out(fit):
    table = as_table(*draw((10, 10), 2)).rename(index="s{}".format).reset_index()
    assert not fit(table).warnings
    assert "recur in 20 of the rows" in fit(pd.concat([table, table])).warnings[0]


def test_missing_values_are_marginalised(fit, predict):
    x, y = draw((15, 15), 3)
    table = as_table(x, y)
    result = fit(pd.concat([table, table[:2].assign(v0=np.nan)]), "--prior", "equal")
    expected = special.softmax(log_densities(x[:, 1:], y, x[:, 1:]), 1)
    assert np.allclose(probabilities(result)[30:], expected[:2])
    new = predict(result, table.assign(v0=np.nan))
    assert np.allclose(probabilities(new), expected)
    assert new.statistics["accuracy"] == np.mean(expected.argmax(1) == y)


def test_curves_of_unequal_length_in_long_and_wide_form(fit, predict):
    rng = np.random.default_rng(0)
    heights, y = rng.normal(size=(20, 2)), np.arange(20) % 2
    shares = [np.linspace(0, 1, rng.integers(9, 30)) for _ in y]
    curves = [h[0] + (h[1] + 4 * k) * s**2 for h, k, s in zip(heights, y, shares, strict=True)]
    wide = pd.DataFrame(curves).add_prefix("p").assign(group=y, age=rng.normal(size=20))
    long = (
        wide.reset_index().melt(["index", "group", "age"]).dropna().sample(frac=1, random_state=1)
    )
    long = long.assign(variable=long.variable.str[1:].astype(int)).sort_values("index")
    options = ("--sections", 2, "--summary", "mean")
    result = fit(long, "--id", "index", "--curves", "value", "--along", "variable", *options)
    squares = np.linspace(0, 1, 22).reshape(2, 11) ** 2
    expected = heights[:, :1] + np.outer(heights[:, 1] + 4 * y, squares.mean(1))
    assert np.allclose(result.table("sections").value, expected.ravel())
    assert list(result.table("coefficients").label) == ["value_1", "value_2", "age"]
    assert np.allclose(probabilities(fit(wide, "--curves", "p*", *options)), probabilities(result))
    assert np.allclose(probabilities(predict(result, long)), probabilities(result))


def test_the_curvature_of_a_helix(fit):
    helices = []
    for i, radius in enumerate(np.linspace(1, 4, 12)):
        angle = np.linspace(0, 3, 40 + 3 * i)
        line = {"x": radius * np.cos(angle), "y": radius * np.sin(angle), "z": angle}
        helices.append(pd.DataFrame({"name": f"h{i}", "group": i % 2, "radius": radius, **line}))
    table = pd.concat(helices)
    result = fit(table, "--centre-line", "x,y,z", "--sections", 3, "--intervals", 12)
    radii = np.repeat(table.radius.unique(), 3)
    assert np.allclose(result.table("sections").value, radii / (radii**2 + 1), rtol=0.02)


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--where", "group=a"], 1, "only one class"),
        (["--where", "v0<10"], 1, '"c" of "group" has only 1 case'),
        (["--favour", "a"], 2, "--select or --delete"),
        (["--curves", "v0"], 1, "--id"),
        (["--centre-line", "v0"], 2, "two or three"),
    ],
)
def test_errors_name_their_cause(fit, options, status, cause):
    x, y = draw((9, 9, 2), 2)
    x[np.flatnonzero(y == 2)[0], 0] = 99
    assert cause in fit(as_table(x, y), *options, fails=status)


def test_a_wide_stepwise_search_is_the_same_on_any_threads(manyway, tmp_path):
    x, y = draw([15, 15], 150, gap=0.3)
    options = save(tmp_path, as_table(x, y)), "--target", "group", "--select", "stepwise"
    one, three = (manyway("lda", *options, "--cv", 2, "--threads", n) for n in (1, 3))
    assert one.table("selection").equals(three.table("selection"))
    assert one.statistics["variable_subsets"] >= 150
