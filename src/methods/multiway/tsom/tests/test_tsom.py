"""The command, on real surveys and on planted structure."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from conftest import ROOT
from src.methods.multiway.tsom.planted import pca_of_means, planted_survey, share_beside_own_kind

SPI, SPI_ITEMS = ROOT / "examples/spi_survey.csv", ROOT / "examples/spi_items.csv"
MSQ = ROOT / "examples/msq_mood_survey.csv"
SMALL_MAPS = ("--member-map", "9x7", "--item-map", "5x6", "--group-map", "6x6")


@pytest.fixture
def tsom(manyway, tmp_path):
    """Fits a data frame or a file or, given a `model`, predicts it."""

    def run(data, *options, model=None):
        if isinstance(data, pd.DataFrame):
            data.to_csv(tmp_path / "data.csv", index=False)
            data = tmp_path / "data.csv"
        command = ("predict", model.folder) if model else ("tsom",)
        return manyway(*command, data, *options, "--no-report", "--threads", 1)

    return run


def positions(result, table):
    return result.table(table).set_index("label")[["x", "y"]]


def kinds_have_own_regions(points, kinds):
    """A map spreads a few points evenly, so kinds border on each other without a gap."""
    distances, same_kind = pdist(points), pdist(np.c_[kinds]) == 0
    return distances[same_kind].mean() < 0.7 * distances[~same_kind].mean()


def plain_rmse(answers, result):
    """Equation 5 at the positions in the tables, with missing cells left out."""
    x = ((answers - answers.mean()) / answers.std(ddof=0)).dropna(how="all").to_numpy()
    members, items = (
        np.exp(-squareform(pdist(positions(result, table).dropna(), "sqeuclidean")) / 0.02)
        for table in ("members", "items")
    )
    w = (members @ np.nan_to_num(x) @ items) / (members @ ~np.isnan(x) @ items)
    return np.sqrt(np.nanmean((x - w) ** 2))


def test_spi_items_lie_beside_their_scales(tsom):
    result = tsom(SPI, "--group", "group", "--item-info", SPI_ITEMS, "--validate")
    statistics, info = result.statistics, result.table("item-info")
    assert statistics["rmse"] <= 0.845
    assert share_beside_own_kind(positions(result, "items"), info.scale) > 0.5
    assert info.set_index("label").text["q_952"] == "Get angry easily."
    assert statistics["rmse"] < statistics["holdout_rmse"] < statistics["holdout_rmse_pca"]
    assert statistics["holdout_rmse_item_means"] == pytest.approx(1, abs=0.02)
    for table, n_rows in ("members", 3946), ("items", 135), ("groups", 18):
        assert list(result.table(table)) == ["label", "x", "y"]
        nodes = (positions(result, table).to_numpy() + 1) * 19 / 2
        assert len(nodes) == n_rows
        assert np.allclose(nodes, nodes.round().clip(0, 19))


def test_msq_items_lie_by_meaning_and_not_by_their_gaps(tsom):
    result = tsom(MSQ, "--group", "group")
    answers = pd.read_csv(MSQ, index_col="member").drop(columns="group")
    members, items = positions(result, "members"), positions(result, "items")
    assert list(members.x.isna()) == list(answers.isna().all(axis=1))
    assert any("5 members have no answers" in warning for warning in result.warnings)
    assert result.statistics["rmse"] == pytest.approx(plain_rmse(answers, result), rel=1e-5)

    rarely_asked = items[answers.isna().mean() > 0.2]
    assert pdist(rarely_asked).mean() > 0.8 * pdist(items).mean()
    for pair in ("anxious", "nervous"), ("cheerful", "happy"), ("tranquil", "serene"):
        assert pdist(items.loc[list(pair)])[0] < 0.4 * pdist(items).mean()


def test_equal_means_with_different_mixes_are_told_apart(tsom):
    survey = planted_survey(np.repeat([[0.5, 0, 0.5], [0.25, 0.5, 0.25], [0, 1, 0]], 6, axis=0))
    kinds = np.repeat(range(3), 6)
    result = tsom(survey, "--group", "team", "--validate")
    assert kinds_have_own_regions(positions(result, "groups"), kinds)
    assert list(result.table("group-info").p_adjusted <= 0.05) == list(kinds != 1)

    assert not kinds_have_own_regions(pca_of_means(survey), kinds)


def test_groups_made_by_chance_give_even_p_values(tsom):
    survey = planted_survey([[0.3, 0.4, 0.3]], size=2000)
    survey["team"] = np.random.default_rng(2).choice(100, 2000, p=np.arange(20, 120) / 6950)
    result = tsom(survey, "--group", "team", "--validate", *SMALL_MAPS, "--epochs", 10)
    tests = result.table("group-info")
    assert np.quantile(tests.p, [0.1, 0.5, 0.9]) == pytest.approx([0.1, 0.5, 0.9], abs=0.12)
    assert (tests.p_adjusted >= tests.p).all()
    assert result.statistics["groups_differing"] == 0


def test_noise_fits_but_does_not_validate(tsom):
    noise = pd.DataFrame(np.random.default_rng(3).normal(size=(300, 30))).add_prefix("q")
    result = tsom(noise, "--validate")
    assert result.statistics["rmse"] == pytest.approx(plain_rmse(noise, result), rel=1e-5)
    assert result.statistics["rmse"] < 0.95 < 1 < result.statistics["holdout_rmse"]
    assert any("may be noise" in warning for warning in result.warnings)


def test_members_count_in_each_of_their_groups(tsom):
    survey = planted_survey([[1, 0, 0], [0, 0, 1]], size=20)
    survey.loc[:19, "team"] = "t0|twin"
    survey.loc[39, "team"] = None
    result = tsom(survey, "--group", "team", *SMALL_MAPS)
    groups = positions(result, "groups")
    assert dict(result.table("group-info").to_numpy()) == {"t0": 20, "twin": 20, "t1": 19}
    assert tuple(groups.loc["t0"]) == tuple(groups.loc["twin"]) != tuple(groups.loc["t1"])


def test_units_and_useless_items_change_nothing(tsom):
    survey = planted_survey([[0.3, 0.4, 0.3]]).drop(columns="team")
    plain = tsom(survey, *SMALL_MAPS)
    survey = survey.assign(q0=survey.q0 * 2.0**600, q1=survey.q1 * 2.0**-600, same=0.1)
    odd = tsom(survey, *SMALL_MAPS)
    assert positions(odd, "members").equals(positions(plain, "members"))
    assert positions(odd, "items").loc["same"].isna().all()
    assert any("same" in warning for warning in odd.warnings)


def test_predicting_repeats_the_fit_and_places_newcomers(tsom):
    mixes = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    everyone = planted_survey(mixes * 2)
    survey, new = everyone[:180], everyone[180:].assign(q3=np.nan, q7=np.nan)
    model = tsom(survey, "--group", "team", *SMALL_MAPS)
    again = tsom(survey.iloc[:, [0, *range(21, 0, -1)]], model=model)
    for table in "members", "groups":
        assert positions(again, table).equals(positions(model, table))

    groups = pd.concat([positions(model, "groups"), positions(tsom(new, model=model), "groups")])
    assert kinds_have_own_regions(groups, [0, 1, 2] * 2)
    assert len(tsom(new[:1], model=model).table("members").dropna()) == 1


def test_a_long_table_gives_the_maps_of_the_wide_one(tsom):
    survey = planted_survey([[0.5, 0, 0.5], [0, 1, 0]]).iloc[:, :12]
    long = survey.melt(["member", "team"], var_name="item").sample(frac=1, random_state=1)
    wide_result = tsom(survey, "--group", "team", *SMALL_MAPS)
    long_result = tsom(long, "--group", "team", "--modes", "member,item", *SMALL_MAPS)
    for table in "members", "items", "groups":
        assert positions(long_result, table).sort_index().equals(positions(wide_result, table))


@pytest.mark.parametrize("numbered", [False, True])
def test_groups_do_not_hide_that_a_table_is_long(tsom, numbered):
    survey = planted_survey([[0.5, 0, 0.5], [0, 1, 0]]).iloc[:, :12]
    if numbered:
        survey["team"] = survey.team.factorize()[0]
    long = survey.melt(["member", "team"], var_name="item")[["member", "item", "value", "team"]]
    wide_result, model = (tsom(table, "--group", "team", *SMALL_MAPS) for table in (survey, long))
    for table in "members", "items", "groups":
        assert positions(model, table).equals(positions(wide_result, table))
    assert positions(tsom(long, model=model), "groups").equals(positions(model, "groups"))
    placed = tsom(long.drop(columns="team"), model=model)
    assert positions(placed, "members").equals(positions(model, "members"))


@pytest.mark.parametrize(
    ("shape", "share_missing"), [((24, 12, 9), 0), ((24, 12, 9), 0.3), ((12, 9, 6, 6), 0)]
)
def test_each_mode_gets_a_map(tsom, shape, share_missing):
    rng = np.random.default_rng(4)
    kinds = [np.arange(n) % 3 for n in shape]
    values = rng.normal(size=[3] * len(shape))[np.ix_(*kinds)] + rng.normal(0, 0.3, shape)
    values[rng.random(shape) < share_missing] = np.nan
    names = list("abcd"[: len(shape)])
    levels = [[f"{name}{i}" for i in range(n)] for name, n in zip(names, shape, strict=True)]
    index = pd.MultiIndex.from_product(levels, names=names)
    long = pd.Series(values.ravel(), index, name="value").reset_index()
    model = tsom(long)
    for mode, kind in enumerate(kinds, 1):
        assert kinds_have_own_regions(positions(model, f"components-{mode}"), kind)
    assert model.statistics["rmse"] < 0.4

    placed = tsom(long[[*names[::-1], "value"]][::-1], model=model)
    members = pd.concat([positions(model, "members"), positions(placed, "members")[::-1]])
    assert kinds_have_own_regions(members, np.tile(kinds[0], 2))
    assert placed.statistics["rmse"] == pytest.approx(model.statistics["rmse"], rel=0.01)


def test_errors_name_the_cause(manyway, tmp_path):
    (tmp_path / "flat.csv").write_text("member,a,b\nx,1,2\ny,1,2\n")
    assert "nothing to map" in manyway.error("tsom", tmp_path / "flat.csv")
    assert "names the items" in manyway.error("tsom", MSQ, "--item-info", SPI_ITEMS)
    assert "narrow" in manyway.error("tsom", MSQ, "--sigma-end", 3, status=2)


def test_predict_remembers_the_columns_of_a_long_table(tsom):
    rng = np.random.default_rng(6)
    long = pd.DataFrame(rng.normal(size=(30, 8))).stack().rename_axis(["person", "question"])
    long = long.reset_index(name="answer")[["answer", "question", "person"]]
    model = tsom(long, "--modes", "person,question", *SMALL_MAPS[:4])
    assert positions(tsom(long, model=model), "members").equals(positions(model, "members"))
