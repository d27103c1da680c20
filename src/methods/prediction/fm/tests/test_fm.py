"""fm through the command, against planted truths and libFM's recorded errors."""

import numpy as np
import pandas as pd
import pytest
from scipy import spatial, stats

NOISE = 0.5
QUICK = ("--epochs", 40)


def planted(rows, users=120, items=60, seed=0):
    """Ratings of rank 3, with `truth`, and with a `kind` and `tags` that belong to the item."""
    rng = np.random.default_rng(seed)
    user, item = rng.integers(users, size=rows), rng.integers(items, size=rows)
    taste, traits = rng.normal(0, 0.7, (users, 3)), rng.normal(0, 0.7, (items, 3))
    truth = 3 + rng.normal(0, 0.4, users)[user] + rng.normal(0, 0.4, items)[item]
    truth += (taste[user] * traits[item]).sum(1)
    return pd.DataFrame(
        {
            "user": user,
            "item": [f"i{j}" for j in item],
            "kind": item % 4,
            "tags": np.array(["a", "a|b", "b|c", "c|a|d", ""])[item % 5],
            "truth": truth,
            "rating": truth + rng.normal(0, NOISE, rows),
        }
    )


@pytest.fixture
def save(tmp_path):
    def write(table):
        path = tmp_path / f"table-{len(list(tmp_path.glob('table-*')))}.csv"
        table.to_csv(path, index=False)
        return path

    return write


@pytest.fixture
def fit(manyway, save):
    def call(table, *options):
        table = table.drop(columns="truth", errors="ignore")
        return manyway("fm", save(table), "--target", "rating", "--no-report", *options)

    return call


@pytest.fixture
def predict(manyway, save):
    return lambda model, table, *options: manyway(
        "predict", model.folder, save(table), "--no-report", *options
    )


@pytest.fixture(scope="module")
def split():
    table = planted(8000)
    return table[:5000], table[5000:]


def pairs(table):
    return table[["user", "item", "rating"]]


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--grouping", "one", "--equal-noise"],
        ["--grouping", "factor", "--rank", 11],
        ["--solver", "sgd"],
        ["--solver", "sgda"],
        ["--solver", "sgda", "--grouping", "column", "--penalty", "elastic-net"],
        ["--solver", "sgda", "--penalty", "l1"],
    ],
)
def test_solvers_come_near_the_noise(fit, predict, split, options):
    train, test = split
    result = predict(fit(pairs(train), *options), test)
    errors = result.table("predictions").prediction - test.rating.to_numpy()
    assert result.statistics["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert result.statistics["rmse"] < 1.2 * NOISE


def test_insteval_is_as_accurate_as_libfm(manyway):
    options = ["--target", "rating", "--columns", "user,item", "--no-report"]
    for solver, limit in ("mcmc", 1.1986 + 0.002), ("sgda", 1.2152):
        model = manyway("fm", "examples/insteval-train.csv", *options, "--solver", solver)
        result = manyway("predict", model.folder, "examples/insteval-test.csv", "--no-report")
        assert result.statistics["rmse"] <= limit
        assert result.statistics["rows_with_unseen"] == 4


def test_intervals_cover_known_and_unseen_users(fit, predict):
    table = planted(16000, users=500)
    is_new = table.user >= 300
    model = fit(pairs(table[~is_new][:6000]))
    for rows, slack in (table[~is_new][6000:], 0.02), (table[is_new], 0.03):
        made = predict(model, rows).table("predictions")
        inside = (made.lower <= rows.rating.to_numpy()) & (rows.rating.to_numpy() <= made.upper)
        assert inside.mean() == pytest.approx(0.9, abs=slack)
    assert predict(model, rows, "--level", 0.5).statistics["coverage"] == pytest.approx(
        0.5, abs=0.05
    )


def test_erratic_users_get_wider_intervals(fit, predict, split):
    train = split[0].copy()
    train["rating"] += (train.rating - train.truth) * np.where(train.user % 2, 1.5, 0)
    made = predict(fit(pairs(train), "--epochs", 80), train).table("predictions")
    widths = (made.upper - made.lower).groupby(train.user % 2).mean()
    assert widths[1] > 1.7 * widths[0]


@pytest.mark.parametrize(("solver", "classes"), [("mcmc", ["no", "yes"]), ("sgda", [-1, 1])])
def test_classes_get_calibrated_probabilities(fit, predict, split, solver, classes):
    train, test = (t.assign(rating=np.array(classes)[(t.rating > 3.3) * 1]) for t in split)
    result = predict(fit(pairs(train), "--solver", solver), test)
    made, actual = result.table("predictions"), (test.rating == classes[1]).to_numpy()
    chance = made[f"probability_{classes[1]}"]
    assert np.allclose(chance + made[f"probability_{classes[0]}"], 1)
    assert (made.prediction == np.array(classes)[(chance > 0.5) * 1]).all()
    u = stats.mannwhitneyu(chance[actual], chance[~actual]).statistic
    assert result.statistics["auc"] == pytest.approx(u / actual.sum() / (~actual).sum())
    assert result.statistics["auc"] > 0.88
    for rows in chance < 0.3, chance.between(0.3, 0.7), chance > 0.7:
        assert chance[rows].mean() == pytest.approx(actual[rows].mean(), abs=0.05)


def test_a_row_is_predicted_alike_in_any_file(fit, predict, split):
    model = fit(split[0], "--sets", "tags", *QUICK)
    rows = split[1].astype({"user": str})
    rows.iloc[:3, 0] = ["stranger", "", "7"]
    whole = predict(model, rows).table("predictions").drop(columns="label")
    backwards = predict(model, rows.iloc[::-1, ::-1]).table("predictions").drop(columns="label")
    assert np.array_equal(backwards[::-1], whole)
    respelled = rows[2:3].assign(user="7.0", tags="|".join(rows.tags.iloc[2].split("|")[::-1]))
    alone = predict(model, respelled.drop(columns="rating")).table("predictions")
    assert np.array_equal(alone.drop(columns="label"), whole[2:3])


@pytest.mark.parametrize("solver", ["mcmc", "sgda"])
def test_unseen_and_missing_users_get_the_average(fit, predict, split, solver):
    model = fit(pairs(split[0]), "--solver", solver)
    users = [*map(str, range(120)), "stranger", ""]
    made = predict(model, pd.DataFrame({"user": users, "item": "i5"})).table("predictions")
    assert made.prediction[120] == made.prediction[121]
    assert made.prediction[120] == pytest.approx(made.prediction[:120].mean(), abs=0.15)


def test_quantities_interact_whatever_their_units(fit, predict):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(900, 8))).add_prefix("x")
    table["count"] = rng.integers(1000, size=900)
    table["rating"] = table["count"] / 300 + table.x0 * table.x1 + rng.normal(0, 0.3, 900)
    rescaled = table.assign(x0=table.x0 * 1e-9 + 1, rating=table.rating * 1e6)
    for rows, unit in (table, 1), (rescaled, 1e6):
        model = fit(rows[:600], "--numeric", "count", "--epochs", 100)
        assert predict(model, rows[600:]).statistics["rmse"] < 0.34 * unit


def test_long_rows_do_not_start_the_chain_overfitted(fit, predict):
    rng = np.random.default_rng(3)
    table = pd.DataFrame(rng.integers(40, size=(3000, 30))).add_prefix("c")
    table["rating"] = (rng.normal(size=40)[table.to_numpy()].sum(1) + rng.normal(size=3000) > 0) * 1
    linear, full = (
        predict(fit(table[:1500], "--rank", rank, *QUICK), table[1500:]).statistics["auc"]
        for rank in (0, 8)
    )
    assert full > linear - 0.03


def test_columns_get_their_kinds(fit, split):
    table = split[0].assign(
        time=np.arange(5000) * 7, half=split[0].kind / 2, name=lambda t: t.time + 1
    )
    options = ["--sets", "tags", "--categorical", "half", "--id", "name", "--epochs", 4]
    model = fit(table, *options)
    sizes = model.table("weights").groupby("column").size().to_dict()
    assert sizes == {"user": 120, "item": 60, "kind": 4, "tags": 4, "half": 4}
    assert "time" in model.warnings[0]
    assert len(model.table("learning")) == model.statistics["epochs"] == 4
    assert fit(table, "--columns", "time", "--epochs", 1).statistics["features"] == 5000


def test_rows_without_a_target_are_left_out(fit, split):
    table = pairs(split[0]).assign(rating=lambda t: t.rating.where(t.user != 3))
    model = fit(table, *QUICK)
    assert model.statistics["rows"] == table.rating.count()
    assert "empty" in model.warnings[0]


@pytest.mark.parametrize("solver", ["mcmc", "sgda"])
def test_a_useless_column_is_regularised_most(fit, split, solver):
    table = pairs(split[0]).assign(junk=np.random.default_rng(2).integers(300, size=5000))
    values = fit(table, "--solver", solver, "--grouping", "column").table("regularisation")
    assert values.set_index("label").weight.idxmax() == "junk"
    assert (values.drop(columns="label").nunique(axis=1) == 1).all()


def test_l1_gives_exact_zeros(fit, split):
    weights = fit(pairs(split[0]), "--solver", "sgd", "--penalty", "l1", "--l1", 50).table(
        "weights"
    )
    assert (weights.weight == 0).all()


def test_a_diverging_step_is_recovered_from(fit, predict, split):
    model = fit(pairs(split[0]), "--solver", "sgda", "--step", 50)
    assert "diverged" in model.warnings[0]
    assert predict(model, split[1]).statistics["rmse"] < 1.4 * NOISE


def test_the_draws_fit_their_bound(fit, split):
    model = fit(pairs(split[0]), "--model-size", 0.05, *QUICK)
    assert model.statistics["draws"] == 7
    size = sum((model.folder / "model" / f"{n}.npy").stat().st_size for n in ("weights", "factors"))
    assert size <= model.statistics["model_megabytes"] * 1e6 <= 50_000
    assert "--model-size" in model.warnings[0]


def test_a_range_of_ranks_keeps_the_best(fit, split):
    model = fit(pairs(split[0]), "--rank", "0:3", "--epochs", 100)
    assert list(model.table("selection")["rank"]) == [0, 1, 2, 3]
    assert model.statistics["rank"] == 3


def test_halves_of_one_item_lie_together_on_the_map(fit, split):
    halves = split[0].assign(item=lambda t: t.item + np.where(t.index % 2, "a", "b"))
    items = fit(pairs(halves)).table("items").set_index("label")
    a, b = (items.filter(like="dim").loc[[f"i{j}{half}" for j in range(60)]] for half in "ab")
    gaps = spatial.distance.cdist(a, b)
    assert gaps.diagonal().mean() < 0.4 * gaps.mean()
    assert items.rows.is_monotonic_decreasing


def test_top_lists_the_best_unseen_items(fit, predict, split):
    train = split[0][:2500]
    model = fit(train, "--sets", "tags", *QUICK)
    users = pd.DataFrame({"user": ["5", "stranger", "11"]})
    top = predict(model, users, "--top", 4).table("top")
    every = users.merge(train[["item", "kind", "tags"]].drop_duplicates(), how="cross")
    every["score"] = predict(model, every).table("predictions").prediction
    seen = set(zip(train.user.astype(str), train.item, strict=True))
    for user, rows in every.groupby("user"):
        best = rows[[(user, item) not in seen for item in rows.item]].nlargest(4, "score")
        assert list(top[top.user == user].item) == list(best.item)
        assert np.allclose(top[top.user == user].score, best.score, atol=1e-5)
    everything = predict(model, users[:1], "--top", 1000).table("top")
    assert len(everything) == 60 - train[train.user == 5].item.nunique()


def test_libfm_text_gives_the_same_accuracy(manyway, split, tmp_path):
    for name, table in zip(("train", "test"), split, strict=True):
        lines = [f"{r.rating} {r.user}:1 {200 + int(r.item[1:])}:1" for r in table.itertuples()]
        (tmp_path / name).write_text("\n".join(lines) + ("\n3 9999:1" if name == "test" else ""))
    model = manyway("fm", tmp_path / "train", "--no-report")
    assert list(model.table("regularisation").label) == ["0 to 119", "200 to 259"]
    result = manyway("predict", model.folder, tmp_path / "test", "--no-report")
    assert result.statistics["rmse"] < 1.2 * NOISE
    assert result.statistics["rows_with_unseen"] == 1


@pytest.mark.parametrize("solver", ["mcmc", "sgda"])
def test_threads_do_not_change_a_large_fit(manyway, save, solver):
    path = save(pairs(planted(200_000, users=3000, items=8)).round(2))
    options = ["--target", "rating", "--solver", solver, "--epochs", 4, "--no-report"]
    one, two = (manyway("fm", path, *options, "--threads", count) for count in (1, 2))
    assert len({(r.folder / "model/factors.npy").read_bytes() for r in (one, two)}) == 1
    assert one.statistics["fit"] > 0.3


@pytest.mark.parametrize("solver", ["mcmc", "sgda"])
def test_more_quantities_than_rows_fit_and_are_judged_fairly(manyway, save, solver):
    """Nothing predicts this target, so the held-out error must be about its spread of 1."""
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(300, 1001)).round(1)).add_prefix("x")
    options = ["--target", "x0", "--solver", solver, "--epochs", 40, "--holdout", 0.25]
    result = manyway("fm", save(table), *options, "--no-report")
    assert 0.85 < result.statistics["holdout_rmse"] < 1.5


def test_threads_share_the_rows_of_common_features(manyway, save):
    """Few levels, a quantity, and a column that has both common and rare levels."""
    random = np.random.default_rng(1)
    n = 20_000
    table = pd.DataFrame(random.integers(0, 3, (n, 4)), columns=list("abcd"))
    table["skewed"] = np.minimum(random.geometric(0.2, n), 30)
    table["dose"] = random.normal(size=n).round(2)
    signal = (table.a == table.b) + table.dose * (table.c - 1) + (table.skewed % 2) * table.d
    table["y"] = (signal + random.normal(0, 0.1, n)).round(3)
    options = [save(table), "--target", "y", "--epochs", 60, "--equal-noise", "--no-report"]
    one, three = (manyway("fm", *options, "--threads", count) for count in (1, 3))
    assert len({(r.folder / "model/factors.npy").read_bytes() for r in (one, three)}) == 1
    assert one.statistics["fit"] == pytest.approx(1 - 0.01 / table.y.var(), abs=0.002)


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ([], 2, "needs --target"),
        (["--target", "item"], 1, "60 classes"),
        (["--target", "rating", "--user", "rating"], 2, "not a predictor"),
        (["--target", "user", "--where", "user=3"], 1, "only one"),
        (["--target", "rating", "--numeric", "item"], 1, "line 2"),
        (["--target", "rating", "--numeric", "user", "--sets", "user"], 2, "both"),
        (["--target", "rating", "--penalty", "l1"], 2, "--solver"),
        (["--target", "rating", "--solver", "sgd", "--step", 1e12], 1, "diverged"),
    ],
)
def test_mistakes_are_named(manyway, save, split, options, status, words):
    assert words in manyway.error("fm", save(pairs(split[0])), *options, status=status)


def test_classes_in_any_letter_case_and_with_gaps(fit, predict, split):
    clean = pairs(split[0][:600]).assign(rating=lambda t: np.where(t.rating > 3, "yes", "no"))
    clean.loc[20:24, "rating"] = ""
    typed = clean.replace("", "NA")
    typed.loc[100:200, "rating"] = typed.rating.str.upper()
    first, second = (predict(fit(table, *QUICK), table) for table in (clean, typed))
    assert first.table("predictions").equals(second.table("predictions"))
    assert first.statistics == second.statistics
