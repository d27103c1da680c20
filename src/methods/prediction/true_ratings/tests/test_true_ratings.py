import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.stats import betabinom, binom, chi2

from tests.support import save

PAPER = "examples/ratings.csv"
ROLES = ("--group", "item", "--target", "rating")
COUNTED = (*ROLES, "--weights", "count", "--no-report")

# The paper's ten items, recomputed without rounding: beta1, beta2, and the two chi-squares.
REFERENCE = [
    [0.94675, 0.92981, 0.1485, np.nan],
    [0.66373, 0.66373, 3.0309, np.nan],
    [0.76744, 0.32732, 39.5529, np.nan],
    [0.37686, 0.33123, 3.6644, 7.7006],
    [0.25429, 0.61857, 3.2626, 8.6303],
    [0.22725, 0.33743, 4.2545, 7.6280],
    [0.37754, 0.15221, 2.1835, 4.2195],
    [0.59456, 0.83501, 8.4568, 141.234],
    [0.60670, 0.83731, 5.4174, 824.882],
    [0.50503, 0.65467, 3.4995, 117.447],
]


def long_form(counts):
    items, ratings = np.indices(np.shape(counts))
    return pd.DataFrame(
        {"item": items.ravel(), "rating": ratings.ravel(), "count": np.ravel(counts)}
    )


def fit(manyway, tmp_path, counts, *options):
    return manyway("true-ratings", save(tmp_path, long_form(counts)), *COUNTED, *options)


def draw_counts(seed, top, n_items, n_reviews):
    rng = np.random.default_rng(seed)
    chances = betabinom.pmf(np.arange(top + 1), top, *np.exp(rng.normal(0, 1.5, (2, n_items, 1))))
    return np.array([rng.multinomial(n_reviews, row / row.sum()) for row in chances])


def test_the_papers_items(manyway):
    result = manyway("true-ratings", PAPER, *COUNTED)
    items, reference = result.table("items").set_index("label"), np.array(REFERENCE)
    assert items[["beta1", "beta2"]].to_numpy() == pytest.approx(reference[:, :2], abs=6e-6)
    tests = items[["chi_square", "recommendation_chi_square"]].to_numpy()
    assert tests == pytest.approx(reference[:, 2:], abs=5e-4, nan_ok=True)
    assert items["p_value"].to_numpy() == pytest.approx(chi2.sf(items["chi_square"], 2))
    assert result.statistics["rejected"] == 1
    assert items.loc["City 2", "lender"] == "City 1"
    city = result.table("ratings").query("label == 'City 2'")
    rates = np.divide([0, 9, 128, 189, 241], [448, 259, 267, 197, 241])
    assert city["borrowed_recommendations"].to_numpy() == pytest.approx(city["count"] * rates)


@pytest.mark.parametrize(("top", "n_reviews"), [(2, 30), (4, 6), (10, 500), (100, 40)])
def test_no_optimiser_finds_a_higher_likelihood(manyway, tmp_path, top, n_reviews):
    counts, ratings = draw_counts(top, top, 8, n_reviews), np.arange(top + 1)
    items = fit(manyway, tmp_path, counts).table("items")
    for own, item in zip(counts, items.itertuples(), strict=True):

        def loss(logs, own=own):
            return -own @ betabinom.logpmf(ratings, top, *np.exp(logs))

        assert item.log_likelihood > -minimize(loss, [0, 0], bounds=[(-9, 9)] * 2).fun - 1e-7
        if pd.isna(item.flag):
            assert item.log_likelihood == pytest.approx(-loss(np.log([item.beta1, item.beta2])))


def test_moments_match_the_mean_and_variance(manyway, tmp_path):
    counts = [[70, 30, 40, 125, 235]]
    item = fit(manyway, tmp_path, counts, "--estimator", "moments").table("items").iloc[0]
    ratings = np.repeat(range(5), counts[0])
    model = betabinom(4, item["beta1"], item["beta2"])
    assert [model.mean(), model.var()] == pytest.approx([ratings.mean(), ratings.var()])


def test_limiting_models(manyway, tmp_path):
    counts = [[0, 2, 9, 5, 0], [0, 0, 0, 0, 7], [0, 0, 0, 3, 0], [3, 0, 0, 0, 9], [1, 4, 6, 4, 1]]
    result = fit(manyway, tmp_path, counts)
    flags = ["under-dispersed", "unanimous", "unanimous", "polarised", "under-dispersed"]
    assert list(result.table("items")["flag"]) == flags
    ratings = result.table("ratings")
    truth = [[35 / 64] * 5, [1] * 5, [0.75] * 5, np.arange(5) / 4, [0.5] * 5]
    assert ratings["true_rating"].to_numpy() == pytest.approx(np.ravel(truth))
    expected = ratings["expected"].to_numpy().reshape(5, 5)
    assert expected[0] == pytest.approx(16 * binom.pmf(range(5), 4, 35 / 64))
    assert expected[[1, 3, 4]] == pytest.approx(np.array(counts)[[1, 3, 4]])


@pytest.mark.parametrize(("lowest", "step"), [(1, 1), (0.5, 0.5), (-2, 1), (20, 20)])
def test_single_reviews_on_any_scale(manyway, tmp_path, lowest, step):
    table = long_form([[39, 18, 10, 24, 46]])
    reviews = table.loc[table.index.repeat(table["count"]), ["rating"]] * step + lowest
    reviews["Recommended"] = np.where(reviews.index > 2, "yes", "no")
    result = manyway("true-ratings", save(tmp_path, reviews), "--target", "rating", "--no-report")
    item = result.table("items").iloc[0]
    assert item["beta1"] == pytest.approx(0.37686, abs=1e-5)
    assert item["observed_recommendations"] == 70
    assert item["mean"] == pytest.approx(reviews["rating"].mean())


def test_regrouping_and_predict(manyway, tmp_path):
    counts = [[9, 10, 20, 8, 10, 10, 4, 20, 6, 10, 30]]
    result = fit(manyway, tmp_path, counts, "--regroup", "0:2,3:4,5,6:7,8:10")
    new = pd.DataFrame({"item": [0, 0, 0, 77], "rating": [1, 7, None, 10]})
    found = manyway("predict", result.folder, save(tmp_path, new), "--no-report")
    expected = (np.array([0, 3, np.nan, 4]) + 0.37686) / (4 + 0.37686 + 0.33123)
    predictions = found.table("predictions")["prediction"].to_numpy()
    assert predictions == pytest.approx(expected, abs=1e-5, nan_ok=True)
    assert len(found.warnings) == 2


def test_intervals_cover_the_truth(manyway, tmp_path):
    counts = np.random.default_rng(1).multinomial(300, betabinom.pmf(range(5), 4, 1.5, 1), 300)
    items = fit(manyway, tmp_path, counts, "--bootstrap", 199, "--level", 0.8).table("items")
    for name, truth in {"beta1": 1.5, "beta2": 1, "a": 1.5 / 6.5, "b": 1 / 6.5}.items():
        covered = (items[f"{name}_low"] < truth) & (truth < items[f"{name}_high"])
        assert covered.mean() == pytest.approx(0.8, abs=0.07)


def test_lenders_are_the_nearest_other_items(manyway, tmp_path):
    counts = draw_counts(1, 4, 300, 30)
    table = long_form(counts).assign(recommended=counts.ravel() // 2)
    items = manyway("true-ratings", save(tmp_path, table), *COUNTED).table("items")
    ends = np.c_[items["a"], items["a"] + 4 * items["b"]]
    distances = np.linalg.norm(ends[:, None] - ends, axis=2)
    distances[:, counts.min(axis=1) == 0] = np.inf
    np.fill_diagonal(distances, np.inf)
    assert distances[range(300), items["lender"]] == pytest.approx(distances.min(axis=1))


def test_errors_name_the_cause(manyway):
    def error(*options, status=1):
        return manyway.error("true-ratings", PAPER, *options, status=status)

    assert 'line 2, column "rating": "0" is outside the range' in error(*COUNTED, "--range", "1:5")
    assert "--weights count" in error(*ROLES, status=2)
    assert "without gaps" in error(*COUNTED, "--regroup", "0,2,3:4", status=2)
    assert "--range" in error(*COUNTED, "--where", "rating=4")
    assert "lacks answers" in error(*COUNTED, "--borrow", "Example 1")


def test_counts_of_99_are_no_missing_codes(manyway, tmp_path):
    table = long_form([[1, 2, 3, 4, 99], [2, 1, 3, 9, 5], [1, 0, 2, 3, 5]])
    table["recommended"] = [0, 1, 1, 2, 99, 0, 0, 1, 4, 4, 0, 0, 1, 1, 3]
    items = manyway("true-ratings", save(tmp_path, table), *COUNTED).table("items")
    assert list(items.observed_recommendations) == [103, 9, 5]


def test_a_point_that_nobody_posts_casts_doubt_on_the_scale(manyway, tmp_path):
    assert "Nobody posted" in fit(manyway, tmp_path, [[30, 0, 40, 50, 90]]).warnings[0]
    assert not fit(manyway, tmp_path, [[3, 0, 4, 5, 9]]).warnings
