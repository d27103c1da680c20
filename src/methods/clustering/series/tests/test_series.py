"""Each model against planted classes, and against its likelihood written out plainly."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import log_softmax, logsumexp
from scipy.stats import multivariate_normal, norm

from src.methods.clustering.series import planted
from src.methods.clustering.series.planted import agreement, long, wide

AS_KMEANS = ("--mean", "free", "--variance", "common", "--partition")


@pytest.fixture
def series(manyway, tmp_path):
    """Fits a data frame or a file or, given a `model`, predicts it; `fails` gives the message."""

    def run(data, *options, model=None, fails=0):
        if isinstance(data, pd.DataFrame):
            data.to_csv(tmp_path / "data.csv", index=False)
            data = tmp_path / "data.csv"
        words = [*(("predict", model.folder) if model else ("series",)), data, *options]
        words += ["--no-report", "--threads", 1]
        return manyway.error(*words, status=fails) if fails else manyway(*words)

    return run


def clusters(result):
    return result.table("clusters").cluster


def coefficients(result):
    return result.table("coefficients").pivot(index="class", columns="term", values="value")


def log_likelihood(result, log_densities):
    """From each class's log density of each series."""
    shares = result.table("classes").share.to_numpy()
    return logsumexp(np.array(log_densities).T + np.log(shares), axis=1).sum()


def with_gaps(values, share=0.15):
    rng = np.random.default_rng(5)
    values = np.where(rng.random(values.shape) < share, np.nan, values)
    values[::3, -values.shape[1] // 4 :] = np.nan
    return values


@pytest.mark.parametrize("form", [(), ("--partition",)])
@pytest.mark.parametrize(
    ("plant", "model"),
    [
        (planted.fanning, "regression --variance linear"),
        (planted.fanning, "regression --mean spline --variance free"),
        (planted.autoregressions, "autoregressive"),
        (planted.autoregressions, "autoregressive --cholesky"),
        (planted.switches, "regimes --regimes 2"),
        (planted.chains, "markov"),
        (planted.shapes_under_levels, "functional"),
        (planted.shapes_under_levels, "functional --basis fourier --terms 3"),
        (planted.subspaces, "functional --variant density"),
    ],
)
def test_finds_what_kmeans_misses_and_predicts_alike(series, plant, model, form):
    values, truth = plant(200)
    fit = series(wide(values), "--k", 2, "--model", *model.split(), *form)
    assert agreement(clusters(fit), truth) > 0.94
    assert agreement(clusters(series(wide(values), "--k", 2, *AS_KMEANS)), truth) < 0.8
    predictions = series(long(values[:9]), model=fit).table("predictions")
    assert list(predictions.prediction) == list(clusters(fit)[:9])
    assert np.allclose(predictions.class1, fit.table("memberships").class1[:9])


@pytest.mark.parametrize("gaps", [False, True])
def test_regression_is_weighted_least_squares_at_its_likelihood(series, gaps):
    values, truth = planted.cubics(300)
    values = 100 + 7 * (with_gaps(values) if gaps else values)
    fit, times = series(wide(values)), np.arange(1, 51)
    assert fit.statistics["k"] == 4 and agreement(clusters(fit), truth) > 0.9
    found = coefficients(fit)
    means = found[["intercept", "power1", "power2", "power3"]] @ np.vander(times, 4, True).T
    densities = [np.nansum(norm.logpdf(values, means.loc[c], found.sd[c]), 1) for c in found.index]
    expected = log_likelihood(fit, densities)
    assert fit.statistics["log_likelihood"] == pytest.approx(expected, abs=1e-4)
    assert fit.statistics["bic"] == pytest.approx(23 * np.log(300) - 2 * expected, abs=1e-3)
    rows, columns = np.nonzero(~np.isnan(values))
    weights = np.sqrt(fit.table("memberships").class1.to_numpy()[rows])
    plain = np.polyval(np.polyfit(times[columns], values[rows, columns], 3, w=weights), times)
    assert np.allclose(plain, means.loc["class1"], atol=0.01)


@pytest.mark.parametrize(
    ("options", "curve"),
    [
        ("--mean constant", lambda t: 0 * t + 3),
        ("--mean fourier --period 16 --terms 5", lambda t: np.cos(2 * np.pi * t / 8)),
        ("--mean spline --terms 5", lambda t: np.maximum(t - 16.5, 0) ** 3 / 500),
        ("--mean wavelet --terms 8", lambda t: 1.0 * (t > 12)),
        ("--mean trigonometric", lambda t: 2 + 3 * np.sin(1 + 0.83 * t)),
    ],
)
def test_each_mean_holds_a_curve_of_its_kind(series, options, curve):
    mean = curve(np.arange(1.0, 33))
    fit = series(wide(mean + np.array([[0.1], [-0.1]])), "--k", 1, *options.split())
    assert np.allclose(fit.table("curves").value, mean, atol=1e-4)
    assert coefficients(fit).sd.item() == pytest.approx(0.1, abs=1e-4)


def test_waves_have_their_own_frequencies(series):
    rng, times = np.random.default_rng(1), np.arange(1, 41)
    frequencies = np.repeat([0.4, 1.1], [40, 20])[:, None]
    values = 2 * np.sin(0.5 + frequencies * times) + rng.normal(size=(60, 40))
    found = coefficients(series(wide(values), "--mean", "trigonometric", "--k", "1:3"))
    assert np.allclose(found.frequency, [0.4, 1.1], atol=0.01)
    assert np.allclose(found[["amplitude", "phase"]], [2, 0.5], atol=0.15)


def test_autoregression_with_a_covariate_skips_gaps(series):
    rng = np.random.default_rng(2)
    price, values = 50 + 5 * rng.normal(size=(2, 80, 40))
    effect = np.repeat([0.5, -0.5], [50, 30])
    for t in range(1, 40):
        values[:, t] = 10 + 0.4 * values[:, t - 1] + effect * price[:, t] + rng.normal(size=80)
    values = with_gaps(values)
    table = long(values).merge(long(price).rename(columns={"value": "price"}))
    fit = series(table, "--model", "autoregressive", "--covariates", "price", "--k", "1:3")
    found = coefficients(fit)
    assert np.allclose(found[["lag1", "price", "sd"]], [[0.4, 0.5, 1], [0.4, -0.5, 1]], atol=0.06)
    densities = [
        norm.logpdf(
            values[:, 1:], c.intercept + c.lag1 * values[:, :-1] + c.price * price[:, 1:], c.sd
        )
        for c in found.itertuples()
    ]
    expected = log_likelihood(fit, np.nansum(densities, axis=2))
    assert fit.statistics["log_likelihood"] == pytest.approx(expected, abs=1e-4)
    assert agreement(series(table, model=fit).table("predictions").prediction, clusters(fit)) == 1


def test_the_full_cholesky_form_is_any_covariance(series):
    values = np.random.default_rng(3).normal(size=(200, 6)).cumsum(axis=1)
    fit = series(wide(values), "--model", "autoregressive", "--cholesky", "--order", 5, "--k", 1)
    normal = multivariate_normal(values.mean(axis=0), np.cov(values.T, bias=True))
    assert fit.statistics["log_likelihood"] == pytest.approx(normal.logpdf(values).sum(), abs=1e-4)
    assert fit.statistics["parameters"] == 6 + 21


@pytest.mark.parametrize("share", [0.15, 0.6])
def test_a_linear_variance_has_its_likelihood_with_few_gaps_or_many(series, share):
    values = with_gaps(planted.fanning(100)[0], share)
    fit = series(wide(values), "--k", 2, "--mean", "constant", "--variance", "linear")
    densities = [
        np.nansum(
            norm.logpdf(values, c.intercept, np.linspace(c.sd_first**2, c.sd_last**2, 60) ** 0.5), 1
        )
        for c in coefficients(fit).itertuples()
    ]
    assert fit.statistics["log_likelihood"] == pytest.approx(log_likelihood(fit, densities))


def test_regimes_follow_equation_7(series):
    values, truth = planted.switches(120)
    values[::2] = with_gaps(values[::2])
    values, times = values[truth == 0], np.arange(1, 61)
    fit = series(wide(values), "--model", "regimes", "--regimes", 2, "--degree", 0, "--k", 1)
    c = coefficients(fit).iloc[0]
    assert [c.regime1_intercept, c.regime2_intercept] == pytest.approx([-2, 2], abs=0.05)
    assert c.regime2_logit_slope == pytest.approx(6 / 59, rel=0.1)
    logits = log_softmax([0 * times, c.regime2_logit_intercept + c.regime2_logit_slope * times], 0)
    low = logits[0] + norm.logpdf(values, c.regime1_intercept, c.regime1_sd)
    high = logits[1] + norm.logpdf(values, c.regime2_intercept, c.regime2_sd)
    assert fit.statistics["log_likelihood"] == pytest.approx(np.nansum(logsumexp([low, high], 0)))


def test_transitions_are_relative_frequencies(series):
    values = with_gaps(planted.chains(60)[0])
    table = wide(values).replace({0: "bus", 1: "car", 2: "foot"})
    fit = series(table, "--k", 2, "--partition")
    members = values[clusters(fit) == 1]
    counts = pd.crosstab(members[:, :-1].ravel(), members[:, 1:].ravel()).to_numpy()
    found = fit.table("transitions").query("`class` == 'class1'")
    assert list(found["count"]) == list(counts.ravel())
    assert np.allclose(found.probability, (counts.T / counts.sum(axis=1)).T.ravel(), atol=1e-4)
    assert "did not meet" in series(table.replace("bus", "tram"), model=fit, fails=1)


@pytest.mark.parametrize(
    "options", [AS_KMEANS, ("--model", "functional", "--variant", "l2", "--partition")]
)
def test_least_squares_partitions_are_kmeans(series, options):
    """The best of all 2,047 splits of twelve series."""
    values = np.random.default_rng(4).normal(size=(12, 5))
    splits = [(code >> np.arange(12)) % 2 for code in range(1, 2**11)]
    best = min(splits, key=lambda s: sum(values[s == k].var(0).sum() * sum(s == k) for k in (0, 1)))
    assert agreement(clusters(series(wide(values), "--k", 2, *options)), best) == 1


def test_many_classes_of_unequal_size_are_all_found(series):
    rng = np.random.default_rng(7)
    truth = np.repeat(range(14), 4 + 4 * np.arange(14))
    means = rng.normal(size=(14, 6)) @ np.cos(np.outer(range(6), np.linspace(0, np.pi, 30)))
    values = means[truth] + rng.uniform(0.2, 1, 14)[truth, None] * rng.normal(size=(len(truth), 30))
    assert agreement(clusters(series(wide(values), "--mean", "spline", "--k", 14)), truth) > 0.99


def test_weights_count_like_copies(series):
    values = planted.cubics(90)[0]
    copies = np.tile([1, 2, 3], 30)
    weighted = series(wide(values).assign(w=copies), "--weights", "w", "--k", 2)
    copied = series(wide(values.repeat(copies, axis=0)), "--k", 2)
    assert 2 * weighted.statistics["loss"] == pytest.approx(copied.statistics["loss"])


def test_every_layout_gives_one_result(series):
    values = with_gaps(planted.cubics(40, 12)[0])
    days = np.cumsum([0, 1, 1, 2, 5, 1, 9, 3, 3, 7, 1, 30])
    dates = (np.datetime64("2024-02-20") + days).astype(str)
    rows = long(values)
    layouts = [
        wide(values).set_axis(["id", *(f"day_{day}" for day in days)], axis=1).assign(age=7),
        wide(values).set_axis(["id", *dates], axis=1).iloc[:, [0, *range(12, 0, -1)]],
        rows.assign(time=days[rows.time - 1]).sample(frac=1, random_state=1),
        rows.assign(time=dates[rows.time - 1]).set_axis(["shop", "Date", "sales"], axis=1),
    ]
    losses = [series(table, "--k", 2).statistics["loss"] for table in layouts]
    assert losses == pytest.approx([losses[0]] * 4)


@pytest.mark.parametrize("model", ["regression", "autoregressive", "functional"])
def test_several_variables_read_alike_in_every_form(series, tmp_path, model):
    x, y = planted.cubics(30, 9, seed=1)[0], 100 * planted.cubics(30, 9, seed=2)[0]
    np.save(tmp_path / "cube.npy", np.stack([x, y], axis=2))
    stacked = pd.concat([long(x).assign(what="x"), long(y).assign(what="y")])
    split = wide(np.c_[x, y]).set_axis(
        ["id", *(f"{t}_{v}" for v in "xy" for t in range(9))], axis=1
    )
    forms = [
        (stacked,),
        (tmp_path / "cube.npy",),
        (long(x).assign(y=long(y).value), "--time", "time", "--columns", "value,y"),
        (split, "--split-columns", "time,what"),
    ]
    fits = [series(*form, "--model", model, "--k", 2) for form in forms]
    losses = [fit.statistics["loss"] for fit in fits]
    assert losses == pytest.approx([losses[0]] * 4)
    for form, fit in zip(forms, fits, strict=True):
        assert list(series(form[0], model=fit).table("predictions").prediction) == list(
            clusters(fit)
        )


def test_a_file_without_a_header_counts_its_times_from_one(series, tmp_path):
    wide(planted.cubics(20, 6)[0]).to_csv(tmp_path / "bare.csv", index=False, header=False)
    assert list(series(tmp_path / "bare.csv", "--k", 1).table("curves").time) == [1, 2, 3, 4, 5, 6]


def test_absent_rows_may_be_zeros_and_predictions_keep_to_the_fitted_columns(series):
    values = planted.cubics(30, 12)[0].clip(0)
    sparse = series(long(values).query("value > 0"), "--absent", "zero", "--k", 2)
    assert sparse.statistics["loss"] == pytest.approx(
        series(wide(values), "--k", 2).statistics["loss"]
    )
    early = series(wide(values), "--columns", "t1:t6", "--k", 2)
    predictions = series(wide(values), model=early).table("predictions")
    assert np.allclose(predictions.class1, early.table("memberships").class1)


@pytest.mark.parametrize("model", ["regression", "regimes", "functional"])
def test_each_series_may_have_its_own_times(series, model):
    rng = np.random.default_rng(6)
    ids = np.repeat(range(60), rng.integers(8, 15, size=60))
    times = rng.random(len(ids))
    values = np.where(ids % 2, times, 1 - times) + 0.1 * rng.normal(size=len(ids))
    fit = series(pd.DataFrame({"id": ids, "t": times, "y": values}), "--k", 2, "--model", model)
    assert agreement(clusters(fit), np.arange(60) % 2) == 1


def test_bootstrap_tells_real_classes_from_forced_ones(series):
    values, truth = planted.autoregressions(80)
    table = wide(values).assign(kind=np.array(["slow", "quick"])[truth])
    real = series(table, "--model", "autoregressive", "--k", 2, "--bootstrap", 10)
    assert real.statistics["stable_clusters"] == 2
    assert real.table("clusters").reliability.mean() > 0.98
    assert "kind" in real.table("effects").to_numpy()
    forced = series(table, "--k", 4, *AS_KMEANS, "--bootstrap", 10, "--resampling", "ordinary")
    assert forced.statistics["stable_clusters"] == 0


def test_a_collapsing_variance_is_bounded(series):
    values = planted.cubics(30)[0]
    values[:10] = 0
    values[29] = np.nan
    fit = series(wide(values), "--k", 2)
    assert list(clusters(fit)) == [2] * 10 + [1] * 19
    assert "s30" in fit.warnings[0] and "variance was held" in fit.warnings[1]


def test_refusals_name_their_cause(series):
    values = planted.cubics(6, 8)[0]
    rows = long(values)
    assert "only 2 distinct" in series(wide(values[[0, 1, 0, 1]]), "--k", 3, fails=1)
    assert "too small" in series(wide(values), "--k", 3, "--variance", "free", fails=1)
    assert "repeats the time of line 2" in series(pd.concat([rows, rows[:1]]), fails=1)
    assert "cannot be read as a time" in series(rows.assign(time="w" + rows.id + "x1"), fails=1)
    assert "--model autoregressive" in series(rows, "--order", 2, fails=2)
    assert "never varies" in series(rows.assign(value=3), fails=1)


def test_real_data(series, real_data):
    growth = real_data("tables/berkeley_growth.csv")
    fit = series(growth, "--model", "functional", "--k", 2)
    assert agreement(clusters(fit), pd.read_csv(growth).sex) >= 0.9
    careers = series(real_data("tables/mvad_sequences.csv"), "--drop", "weight", "--k", 3)
    assert careers.statistics["times"] == 72 and not careers.warnings
    peaks = careers.table("states").groupby(["state", "class"]).share.max()
    assert peaks["HE"].idxmax() != peaks["joblessness"].idxmax()
    assert peaks["HE"].max() > 3 * peaks["HE"].min()
    alcohol = series(real_data("multiway/us_alcohol.csv"), "--k", 3)
    assert alcohol.statistics["series"] == 51
    assert set(alcohol.table("curves").variable) == {"Beer", "Spirits", "Wine"}


def shops(n_times=14):
    """Sales of 12 shops, half of which rise, and the months."""
    rise = np.arange(12)[:, None] % 2 * np.linspace(0, 9, n_times)
    values = rise + np.random.default_rng(2).normal(size=rise.shape)
    return values, pd.date_range("2021-06-01", periods=n_times, freq="MS")


def test_a_trait_in_the_last_column_is_not_the_value_and_months_may_have_names(series):
    values, months = shops()
    table = long(values).rename(columns={"value": "sales"})
    expected = series(table, "--k", 2).statistics["loss"]
    table["region"] = np.where(table.id > "s5", "north", "south")
    table["time"] = months.strftime("%b %Y")[table.time - 1]
    assert series(table, "--k", 2).statistics["loss"] == pytest.approx(expected)


def test_series_may_be_columns(series):
    values, months = shops()
    values[3, 5] = np.nan
    dates = months.strftime("%Y-%m-%d")
    expected = series(pd.DataFrame(values, columns=dates), "--k", 2)
    table = pd.DataFrame(values.T, pd.Index(dates, name="date"), list("ABCDEFGHIJKL"))
    table = table[::-1].reset_index()
    fit = series(table, "--k", 2)
    assert fit.statistics["loss"] == pytest.approx(expected.statistics["loss"])
    predictions = series(table[["date", "B"]], model=fit).table("predictions")
    assert list(predictions.prediction) == [clusters(fit)[1]]
    table.columns = ["date", *(f"shop{i}" for i in range(12))]
    assert "use --time 'date'" in series(table, "--k", 1).summary["warnings"][0]
    assert list(clusters(series(table, "--k", 2, "--time", "date"))) == list(clusters(fit))
    table.columns = ["date", *months[:12].strftime("%b")]
    assert series(table, "--k", 1).statistics["series"] == 14


def test_no_class_is_one_series_that_its_curve_fits_exactly(series):
    fit = series(wide(shops(4)[0]), "--k", "1:3")
    assert fit.table("classes")["size"].min() > 1 and not fit.summary["warnings"]


@pytest.mark.parametrize(
    ("plant", "options"),
    [
        (planted.cubics, "--mean free --weights w"),
        (planted.chains, "--model markov"),
        (planted.switches, "--model regimes --regimes 2"),
    ],
)
def test_many_blocks_give_the_same_bits_on_any_threads(manyway, tmp_path, plant, options):
    values, truth = plant(2500, 16)
    table = planted.wide(values)
    if "--weights" in options:
        table["w"] = 1 + np.arange(len(table)) % 3
    table.to_csv(tmp_path / "many.csv", index=False)
    words = ["series", tmp_path / "many.csv", *options.split(), "--k", truth.max() + 1]
    one, three = (manyway(*words, "--starts", 2, "--no-report", "--threads", n) for n in (1, 3))
    assert one.table("memberships").equals(three.table("memberships"))
    assert planted.agreement(clusters(one), truth) > 0.8
