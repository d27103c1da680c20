import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from src.methods.multiway.parafac2.simulate import mean_congruence, plant
from tests.support import save

SIZES = [12, 30, 9, 21, 15, 40, 18, 25]


def planted(seed, noise=0.1, signed=False, n_variables=14, rank=3):
    rng = np.random.default_rng(seed)
    weights = rng.uniform(0.4, 2, (len(SIZES), rank))
    if signed:
        weights *= rng.choice([-1, 1], weights.shape)
    return plant(rng, SIZES, weights, rng.normal(size=(n_variables, rank)), noise)


def components(result, name):
    return result.table(name).filter(like="component").to_numpy()


def rebuild(result):
    weights = result.table("components-1").set_index("label")
    weights = weights.loc[result.table("components-2")["group"].astype(str)].to_numpy()
    return components(result, "components-2") * weights @ components(result, "components-3").T


def plain_als(slices, c, b):
    """Kiers, ten Berge and Bro's algorithm as printed, from the truth. Gives the fit."""
    f, inv = np.eye(b.shape[1]), np.linalg.inv
    for _ in range(300):
        polar = [np.linalg.svd(x @ b * w @ f.T, False) for x, w in zip(slices, c, strict=True)]
        y = np.array([(u @ vt).T @ x for (u, _, vt), x in zip(polar, slices, strict=True)])
        f = np.einsum("kaj,jr,kr->ar", y, b, c) @ inv(b.T @ b * (c.T @ c))
        c = np.einsum("kaj,ar,jr->kr", y, f, b) @ inv(f.T @ f * (b.T @ b))
        b = np.einsum("kaj,ar,kr->jr", y, f, c) @ inv(f.T @ f * (c.T @ c))
    return np.sum((f * c[:, None] @ b.T) ** 2) / np.sum(np.vstack(slices) ** 2)


@pytest.mark.parametrize("signed", [False, True])
def test_fits_as_well_as_the_printed_algorithm_started_at_the_truth(manyway, tmp_path, signed):
    truth = planted(1, signed=signed)
    table = truth.table().sample(frac=1, random_state=1)
    result = manyway("parafac2", save(tmp_path, table), "--group", "group", "--rank", 3)
    assert result.statistics["fit"] > plain_als(truth.slices, truth.weights, truth.loadings) - 1e-8
    assert mean_congruence(components(result, "components-3"), truth.loadings) > 0.98
    assert (result.statistics["groups_with_negative_weights"] > 0) == signed

    values, scores = table.filter(like="v").to_numpy(), result.table("components-2")
    assert list(scores["label"]) == list(table["id"])
    assert np.sum((values - rebuild(result)) ** 2) == pytest.approx(result.statistics["loss"])
    for _, rows in scores.groupby("group"):
        rows = rows.filter(like="component").to_numpy()
        assert rows.T @ rows == pytest.approx(components(result, "correlations"))


@pytest.mark.parametrize("seed", range(4))
def test_exact_data_are_recovered_with_positive_weights_and_the_right_rank(manyway, tmp_path, seed):
    truth = planted(seed, noise=0, rank=2 + seed % 2)
    ranks = f"1:{truth.weights.shape[1]}"
    result = manyway("parafac2", save(tmp_path, truth.table()), "--group", "group", "--rank", ranks)
    weights = components(result, "components-1")
    assert result.statistics["fit"] > 1 - 1e-9
    assert weights.shape == truth.weights.shape and weights.min() > 0
    assert mean_congruence(weights, truth.weights) > 1 - 1e-6


def test_uncorrelated_scores_get_no_chance_signs(manyway, tmp_path):
    rng = np.random.default_rng(2)
    bases = np.linalg.qr(rng.normal(size=(40, 20, 3)))[0]
    signal = bases * rng.uniform(0.5, 2, (40, 1, 3)) @ rng.normal(size=(3, 12))
    result = manyway("parafac2", save(tmp_path, rng.normal(signal, 0.03)), "--rank", 3)
    assert components(result, "components-1").min() > 0


def test_wide_and_long_forms_agree(manyway, tmp_path):
    table = planted(3).table()
    wide = manyway("parafac2", save(tmp_path, table), "--group", "group", "--rank", 3)
    nested = table.melt(["group", "id"])
    crossed = table.assign(id=table.groupby("group").cumcount()).melt(["group", "id"])
    for long in (nested, crossed, crossed[["id", "group", "variable", "value"]]):
        result = manyway("parafac2", save(tmp_path, long), "--group", "group", "--rank", 3)
        assert rebuild(result) == pytest.approx(rebuild(wide), abs=1e-3)
    gap = save(tmp_path, crossed.drop(index=5))
    assert "--absent" in manyway.error("parafac2", gap, "--rank", 3)


def test_missing_cells_are_predicted(manyway, tmp_path):
    table = planted(4, noise=0).table().set_index(["id", "group"])
    is_missing = np.random.default_rng(4).random(table.shape) < 0.2
    path = save(tmp_path, table.mask(is_missing).reset_index())
    result = manyway("parafac2", path, "--group", "group", "--rank", 3)
    assert result.statistics["missing_cells"] == is_missing.sum()
    assert rebuild(result) == pytest.approx(table.to_numpy(), abs=1e-3)


def test_preparation_equals_that_by_hand_and_predict_repeats_it(manyway, tmp_path):
    table = planted(5).table()
    mask = save(tmp_path, pd.DataFrame({"row": ["r20", "r21"], "variable": ["v1", "v5"]}), "mask")
    options = ("--group", "group", "--rank", 3, "--center", "row", "--scale", "variable")
    omissions = ("--exclude", "row=r2;group=g3;variable=v2", "--mask", mask)
    result = manyway("parafac2", save(tmp_path, table), *options, *omissions)
    by_hand = (
        table.query("id != 'r2' and group != 'g3'").drop(columns="v2").set_index(["id", "group"])
    )
    by_hand.loc["r20", "v1"] = by_hand.loc["r21", "v5"] = np.nan
    kept = save(tmp_path, by_hand.reset_index().iloc[:, ::-1].assign(v2=0), "kept")
    by_hand -= by_hand.groupby("group").transform("mean")
    by_hand /= np.sqrt((by_hand**2).mean())
    assert np.nansum((by_hand - rebuild(result)) ** 2) == pytest.approx(result.statistics["loss"])

    again = manyway("predict", result.folder, kept)
    fitted = components(result, "components-1")
    assert components(again, "predictions") == pytest.approx(fitted, rel=1e-3)


def test_predict_scores_groups_of_new_sizes(manyway, tmp_path):
    truth = planted(6, noise=0, signed=True)
    long = truth.table()
    long = long.assign(id=long.groupby("group").cumcount()).melt(["group", "id"])
    result = manyway("parafac2", save(tmp_path, long.query("group != 'g6'")), "--rank", 3)
    new = manyway("predict", result.folder, save(tmp_path, long.query("group == 'g6'"), "new"))
    scores = components(new, "scores") * components(new, "predictions")
    assert scores @ components(result, "components-3").T == pytest.approx(truth.slices[5], abs=1e-3)


def test_indirect_fitting_reaches_the_minimum_of_its_criterion(manyway, tmp_path):
    truth = planted(7, n_variables=5, rank=2)
    products = np.array([x.T @ x for x in truth.slices])

    def criterion(p):
        weighted = p[:10].reshape(5, 2) * p[10:26].reshape(8, 1, 2)
        fitted = weighted @ [[1, p[26]], [p[26], 1]] @ weighted.transpose(0, 2, 1)
        return np.sum((products - fitted) ** 2)

    least = minimize(criterion, np.r_[truth.loadings.ravel(), truth.weights.ravel(), 0.1]).fun
    matrices = manyway("parafac2", save(tmp_path, np.moveaxis(products, 0, 2)), "--rank", 2)
    options = ("--group", "group", "--rank", 2, "--fitting", "indirect")
    raw = manyway("parafac2", save(tmp_path, truth.table()), *options)
    assert matrices.summary["options"]["fitting"] == "indirect"
    weights, loadings = (components(matrices, f"components-{n}").ravel() for n in (1, 3))
    found = np.r_[loadings, weights, components(matrices, "correlations")[0, 1]]
    assert matrices.statistics["loss"] == pytest.approx(criterion(found))
    assert minimize(criterion, found).fun > criterion(found) * (1 - 1e-6)
    assert criterion(found) < least * (1 + 1e-6)
    assert raw.statistics["loss"] == pytest.approx(criterion(found))


@pytest.mark.parametrize("fitting", ["direct", "indirect"])
def test_four_way_with_one_grouping(manyway, tmp_path, fitting):
    rng = np.random.default_rng(8)
    b, c = rng.normal(size=(6, 3)), rng.normal(size=(4, 3))
    truth = plant(rng, [10] * 5, rng.uniform(0.4, 2, (5, 3)), (b[:, None] * c).reshape(24, 3), 0)
    path = save(tmp_path, np.reshape(truth.slices, (5, 10, 6, 4)))
    result = manyway("parafac2", path, "--rank", 3, "--fitting", fitting)
    for mode, factor in ((1, truth.weights), (3, b), (4, c)):
        assert mean_congruence(components(result, f"components-{mode}"), factor) > 0.9999


@pytest.mark.parametrize("fitting", ["direct", "indirect"])
def test_four_way_with_two_groupings_and_an_absent_combination(manyway, tmp_path, fitting):
    rng = np.random.default_rng(9)
    c, d = rng.uniform(0.4, 2, (3, 2)), rng.uniform(0.4, 2, (3, 2))
    truth = plant(rng, SIZES, (c[:, None] * d).reshape(9, 2)[:8], rng.normal(size=(7, 2)), 0)
    table = truth.table()
    number = table.pop("group").str[1:].astype(int) - 1
    path = save(tmp_path, table.assign(site=number // 3, wave=number % 3))
    result = manyway("parafac2", path, "--group", "site,wave", "--rank", 2, "--fitting", fitting)
    for mode, factor in ((1, c), (2, d), (4, truth.loadings)):
        assert mean_congruence(components(result, f"components-{mode}"), factor) > 0.9999
    assert manyway("predict", result.folder, path).statistics["fit"] > 1 - 1e-6


def test_one_huge_group_among_many_small_ones(manyway, tmp_path):
    """Padded to the largest group, these would be 540 million cells."""
    rng = np.random.default_rng(1)
    groups = np.repeat(np.arange(6000), [30000] + [2] * 5999)
    values = np.outer(rng.normal(size=len(groups)), [1, 2, 3])
    table = pd.DataFrame(values, columns=list("xyz")).assign(group=groups)
    words = ("--group=group", "--rank=1", "--center=row", "--starts=1", "--no-report")
    result = manyway("parafac2", save(tmp_path, table), *words)
    centred = table.groupby("group").transform(lambda column: column - column.mean())
    scores = components(result, "components-2") * components(result, "components-1")[groups]
    np.testing.assert_allclose(scores @ components(result, "components-3").T, centred, atol=1e-6)


def test_new_groups_in_another_order_get_their_own_scales(manyway, tmp_path):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(200, 2)) @ rng.normal(size=(2, 4)), columns=list("wxyz"))
    table += rng.normal(0, 0.1, table.shape)
    table["a"], table["b"] = rng.choice(list("pq"), 200), rng.choice(list("rst"), 200)
    table.loc[table.b == "r", list("wxyz")] *= 10
    words = ("--group=a,b", "--rank=2", "--scale=b", "--starts=2", "--no-report")
    fitted = manyway("parafac2", save(tmp_path, table), *words)
    losses = [
        manyway("predict", fitted.folder, save(tmp_path, rows), "--no-report").statistics["loss"]
        for rows in (table, table.sort_values("b"), table.sort_values("b", ascending=False))
    ]
    assert losses == pytest.approx([losses[0]] * 3)


def test_starts_with_missing_cells_are_on_one_footing(manyway, tmp_path):
    table = planted(1).table().set_index(["id", "group"])
    table = table.mask(np.random.default_rng(1).random(table.shape) < 0.2).reset_index()
    result = manyway("parafac2", save(tmp_path, table), "--group=group", "--rank=3", "--no-report")
    assert result.table("starts").fit.max() == pytest.approx(result.statistics["fit"], abs=1e-7)


def test_nonnegative_modes(manyway, tmp_path):
    path = save(tmp_path, planted(10, signed=True).table())
    result = manyway("parafac2", path, "--group", "group", "--rank", 2, "--nonnegative", "all")
    assert components(result, "components-1").min() >= 0
    assert components(result, "components-3").min() >= 0


def test_amino_acids_follow_their_concentrations(manyway, real_data):
    result = manyway("parafac2", real_data("multiway/amino.csv"), "--rank", 3)
    truth = pd.read_csv(real_data("multiway/amino_concentrations.csv"), index_col=0).to_numpy()
    assert result.statistics["fit"] > 0.99937257  # PARAFAC is a special case
    assert mean_congruence(np.abs(components(result, "components-1")), truth) > 0.99


def test_errors_name_their_cause(manyway, tmp_path):
    truth = planted(11, noise=0)
    table = save(tmp_path, truth.table())
    grouped = ("parafac2", table, "--group", "group")
    assert '"g3" has 9 rows, fewer than the rank of 10' in manyway.error(*grouped, "--rank", 10)
    assert "span only 3 dimensions" in manyway.error(*grouped, "--rank", 4)
    assert "only 14 variables" in manyway.error(*grouped, "--rank", 15)
    assert "--center row" in manyway.error(*grouped, "--rank", 2, "--center", "group", status=2)
    assert "--group" in manyway.error("parafac2", table, "--rank", 2, status=2)
    assert "zero" in manyway.error("parafac2", save(tmp_path, np.zeros((4, 5, 3))), "--rank", 2)
    long = truth.table().melt(["group", "id"])
    repeated = save(tmp_path, pd.concat([long, long[:1]]))
    assert "repeated" in manyway.error("parafac2", repeated, "--group", "group", "--rank", 2)
