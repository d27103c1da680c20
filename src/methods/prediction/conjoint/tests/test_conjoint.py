import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal

from src.methods.prediction.conjoint.planted import paper_study
from tests.support import numbers, save

COFFEE = "examples/coffee_machines.csv"
ATTRIBUTES = ["brand", "brewing", "frother", "price"]
ROLES = ("--id", "respondent", "--target", "rating")
QUICK = ("--burn-in", 40, "--no-report")


def fit(manyway, tmp_path, table, *options, draws=30):
    return manyway("conjoint", save(tmp_path, table), *ROLES, *QUICK, "--draws", draws, *options)


def add_up(partworths, table):
    """Ratings from partworths.csv, as a user would compute them."""
    own = partworths.set_index("label").loc[table["respondent"].astype(str)]
    total = own["intercept"].to_numpy().copy()
    for name in ATTRIBUTES:
        if name in own:
            total += own[name].to_numpy() * table[name].to_numpy()
        else:
            columns = own.columns.get_indexer([f"{name}: {level}" for level in table[name]])
            total += own.to_numpy()[np.arange(len(own)), columns]
    return total


@pytest.fixture
def coffee(request):
    return pd.read_csv(request.config.rootpath / COFFEE)


@pytest.mark.parametrize("own", [False, True])
def test_finds_planted_classes_and_beats_least_squares(manyway, tmp_path, own):
    study = paper_study(3, 150, own=own)
    result = fit(manyway, tmp_path, study.table, "--k", 3, "--cv", 0, draws=80)
    assert np.mean(result.table("clusters")["cluster"] == study.classes + 1) > 0.96
    assert result.statistics["chain_agreement"] > 0.96
    assert result.statistics["r_hat"] < 1.3  # far more if labels were not aligned
    assert result.statistics["error_sd"] == pytest.approx(1, abs=0.06)
    alone = [
        np.linalg.lstsq(np.c_[rows.filter(regex="^x"), np.ones(16)], rows["rating"], rcond=None)[0]
        for _, rows in study.table.groupby("respondent")
    ]
    error = np.std(result.table("partworths").filter(regex="^x").to_numpy() - study.slopes)
    assert error < 0.8 * np.std(np.array(alone)[:, :8] - study.slopes)


def test_individuals_follow_from_the_saved_draws_by_the_plain_formulas(manyway, tmp_path):
    table = paper_study(4, 13, own=True).table.drop(index=range(5, 30))
    result = fit(manyway, tmp_path, table, "--k", 2, "--cv", 0, draws=4)
    standard = (table - table.mean()) / table.std(ddof=0)
    draws = np.load(result.folder / "model/populations.npy")
    coefficients = np.load(result.folder / "model/coefficients.npy")
    for i, (_, rows) in enumerate(standard.groupby("respondent")):
        x, y = np.c_[np.ones(len(rows)), rows.filter(regex="^x")], rows["rating"].to_numpy()
        logs, means = np.zeros((len(draws), 2)), np.zeros((len(draws), 2, 9))
        for d, t in np.ndindex(logs.shape):
            share, _, variance = draws[d, t, :3]
            mu, h = draws[d, t, 3:12], np.linalg.inv(draws[d, t, 12:].reshape(9, 9))
            v = x @ h @ x.T + variance * np.eye(len(x))
            logs[d, t] = np.log(share) + multivariate_normal.logpdf(y, x @ mu, v)
            means[d, t] = mu + h @ x.T @ np.linalg.solve(v, y - x @ mu)
        weights = softmax(logs, axis=1) / len(draws)
        assert numbers(result, "memberships")[i] == pytest.approx(weights.sum(axis=0))
        assert coefficients[i] == pytest.approx(np.einsum("dt,dtj->j", weights, means))


@pytest.mark.parametrize("k", [1, 3])
def test_held_out_ratings_choose_k(manyway, tmp_path, k):
    result = fit(manyway, tmp_path, paper_study(5, 120, k).table, "--k", "1:4", draws=150)
    assert result.statistics["k"] == k
    assert 1.05 < result.statistics["holdout_rmse"] < 1.4


def test_priors_follow_the_scale_and_holdouts_leave_the_estimate(manyway, tmp_path, coffee):
    plain = fit(manyway, tmp_path, coffee, "--k", 3, "--cv", 0)
    rescaled = fit(manyway, tmp_path, coffee.assign(rating=1000 * coffee["rating"] + 7), "--k", 3)
    expected = 1000 * numbers(plain, "partworths")
    expected[:, 0] += 7
    assert numbers(rescaled, "partworths") == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("linear", [(), ("--linear", "price")])
def test_tables_add_up(manyway, tmp_path, coffee, linear):
    result = fit(manyway, tmp_path, coffee, "--k", 3, *linear)
    partworths, people = result.table("partworths"), result.table("respondents")
    squares = (coffee["rating"] - add_up(partworths, coffee)) ** 2
    assert result.statistics["rmse"] == pytest.approx(squares.mean() ** 0.5)
    spread = coffee.groupby("respondent")["rating"].var(ddof=0)
    fits = 1 - squares.groupby(coffee["respondent"]).mean() / spread
    assert people["fit"].to_numpy() == pytest.approx(fits.clip(lower=0).to_numpy())
    ranges = np.array([np.ptp(partworths.filter(like=a).to_numpy(), axis=1) for a in ATTRIBUTES])
    if linear:
        ranges[3] = 200 * partworths["price"].abs()
    shares = ranges / ranges.sum(axis=0)
    assert result.table("importances")["importance"].to_numpy() == pytest.approx(
        shares.mean(axis=1)
    )


def test_holdout_column_and_predict_agree(manyway, tmp_path, coffee):
    is_held = coffee.index % 12 < 3
    marked = coffee.assign(test=np.where(is_held, "yes", "no"))
    result = fit(manyway, tmp_path, marked, "--k", 3, "--holdout", "test")
    held = coffee[is_held].copy()
    held["guess"] = add_up(result.table("partworths"), held)
    new = manyway("predict", result.folder, save(tmp_path, held), "--no-report")
    assert new.table("predictions")["prediction"].to_numpy() == pytest.approx(held["guess"])
    hits = [
        rows.loc[rows["guess"].idxmax(), "rating"] == rows["rating"].max()
        for _, rows in held.groupby("respondent")
        if rows["rating"].nunique() > 1
    ]
    for statistics in (result.statistics, new.statistics):
        assert statistics["holdout_hit_rate"] == pytest.approx(np.mean(hits))
        squares = (held["guess"] - held["rating"]) ** 2
        assert statistics["holdout_rmse"] == pytest.approx(squares.mean() ** 0.5)


def test_new_respondents_get_what_the_same_ratings_gave_in_the_fit(manyway, tmp_path, coffee):
    result = fit(manyway, tmp_path, coffee, "--k", 3, "--cv", 0)
    twins = coffee.assign(respondent="twin " + coffee["respondent"].astype(str))
    new = manyway("predict", result.folder, save(tmp_path, twins), "--no-report")
    for name in ("partworths", "memberships"):
        assert numbers(new, name) == pytest.approx(numbers(result, name))
    assert set(new.table("predictions")["basis"]) == {"own ratings"}
    unseen = save(tmp_path, twins.replace("Alba", "Albo"))
    assert 'Did you mean "Alba"' in manyway.error("predict", result.folder, unseen)


def test_shares_of_products(manyway, tmp_path, coffee):
    result = fit(manyway, tmp_path, coffee, "--linear", "price", "--cv", 0)
    products = coffee.loc[[0, 0, 1, 2], ATTRIBUTES]
    new = manyway("predict", result.folder, save(tmp_path, products), "--no-report")
    everyone = coffee[["respondent"]].drop_duplicates().merge(products, how="cross")
    ratings = add_up(result.table("partworths"), everyone).reshape(-1, 4)
    best = ratings == ratings.max(axis=1, keepdims=True)
    logit = softmax(ratings * np.pi / np.sqrt(6) / result.statistics["error_sd"], axis=1)
    found = new.table("predictions")
    assert found["prediction"].to_numpy() == pytest.approx(ratings.mean(axis=0))
    assert found["share"].to_numpy() == pytest.approx(np.mean(best.T / best.sum(axis=1), axis=1))
    assert found["logit_share"].to_numpy() == pytest.approx(logit.mean(axis=0))


def test_passes_over_profile_numbers_and_traits(manyway, tmp_path, coffee):
    numbers = coffee.groupby(ATTRIBUTES).ngroup() + 1
    table = coffee.assign(nr=numbers, age=coffee["respondent"] % 50)
    table.loc[3, "rating"] = np.nan
    result = fit(manyway, tmp_path, table, "--cv", 0)
    assert list(result.table("importances")["label"]) == ATTRIBUTES
    assert result.statistics["ratings"] == len(table) - 1


def test_designs_that_cannot_identify_an_attribute(manyway, tmp_path, coffee):
    def error(table, *options):
        return manyway.error("conjoint", save(tmp_path, table), *ROLES, *options)

    assert '"brand" and "colour"' in error(coffee.assign(colour=coffee["brand"] == "Alba"))
    assert 'two levels of "size"' in error(coffee.assign(size="big"), "--columns", "brand,size")
    unrated = coffee.assign(rating=coffee["rating"].mask(coffee["price"] == 99))
    assert 'cannot identify "price"' in error(unrated)
    assert "no preferences" in error(coffee.assign(rating=5))


def test_remarks_and_card_numbers_are_no_attributes(manyway, tmp_path):
    table = pd.read_csv(COFFEE)[["respondent", *ATTRIBUTES, "rating"]]
    extras = {"remark": pd.Series(["dear", "ugly"] * 9), "Profile ID": table.index % 7 + 1}
    plain, result = (fit(manyway, tmp_path, t, "--cv", 0) for t in (table, table.assign(**extras)))
    pd.testing.assert_frame_equal(result.table("partworths"), plain.table("partworths"))
    assert "mostly empty" in result.warnings[0]


def test_the_time_limit_shortens_the_chains(manyway):
    result = manyway("conjoint", COFFEE, *ROLES, *QUICK, "--k", 3, "--time-limit", 1e-9)
    assert len(result.table("trace")) == 20 and result.statistics["fit"] > 0.5
    assert "time limit" in " ".join(result.warnings).replace("-", " ")


def test_journey(manyway, real_data):
    result = manyway("conjoint", real_data("tables/conjoint_journey.csv"), *ROLES, *QUICK)
    assert result.table("partworths").shape == (306, 14)
    assert result.table("importances").set_index("label")["importance"].idxmax() == "purpose"
