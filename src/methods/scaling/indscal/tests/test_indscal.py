import numpy as np
import pandas as pd
import pytest
from scipy.optimize import nnls

from src.methods.scaling.sources.planted import as_pairs, distances
from tests.support import save

STATES = "examples/state_economies.csv"
UNLIKE = ("--proximity", "dissimilarity")


def matrix(result, name):
    return result.table(name).set_index("label").sort_index().to_numpy()


def scalar_products(stack):
    centring = np.eye(stack.shape[1]) - 1 / stack.shape[1]
    return -centring @ stack**2 @ centring / 2


@pytest.mark.parametrize(
    ("name", "options", "fits"),
    [("helm_colours", UNLIKE, (0.91593, 0.93465)), ("kinship", (), (0.67103, 0.86588))],
)
def test_best_known_fits(manyway, real_data, name, options, fits):
    for dims, fit in zip((2, 3), fits, strict=True):
        result = manyway("indscal", real_data(f"multiway/{name}.csv"), "--dims", dims, *options)
        assert result.statistics["fit"] == pytest.approx(fit, abs=1e-5)


@pytest.mark.parametrize(("n_objects", "missing"), [(12, 0), (45, 0), (14, 0.15)])
def test_recovers_a_planted_space(manyway, tmp_path, n_objects, missing):
    stack, space, weights = distances(n_objects, 6, 3, 0)
    pairs = as_pairs(stack)
    pairs.loc[np.random.default_rng(1).random(len(pairs)) < missing, "value"] = np.nan
    result = manyway("indscal", save(tmp_path, pairs), "--dims", 3, *UNLIKE)
    found = matrix(result, "components-1")
    order = np.abs(space.T @ found).argmax(axis=0)
    assert np.abs(found) == pytest.approx(np.abs(space[:, order]), abs=1e-3)
    assert matrix(result, "components-2") == pytest.approx(weights[:, order], abs=1e-3)


def test_a_range_finds_the_size_and_the_fit_is_that_of_the_tables(manyway, tmp_path):
    stack = distances(30, 8, 3, 0.15)[0]
    result = manyway("indscal", save(tmp_path, as_pairs(stack)), "--dims", "1:4", *UNLIKE)
    space, weights = matrix(result, "components-1"), matrix(result, "components-2")
    products = scalar_products(stack)
    residuals = products - np.einsum("kr,ir,jr->kij", weights, space, space)
    assert result.statistics["dims"] == 3
    assert result.statistics["loss"] == pytest.approx((residuals**2).sum() / (products**2).sum())


@pytest.mark.parametrize("keys", [["judge", "first"], ["first", "judge"], ["first", "second"]])
def test_wide_layouts_of_a_stack(manyway, tmp_path, keys):
    pairs = as_pairs(distances(7, 4, 2, 0.1)[0])
    expected = manyway("indscal", save(tmp_path, pairs), *UNLIKE).statistics["fit"]
    across = "judge" if "second" in keys else "second"
    wide = pairs.pivot(index=keys, columns=across, values="value").reset_index()
    found = manyway("indscal", save(tmp_path, wide), *UNLIKE).statistics["fit"]
    assert found == pytest.approx(expected)


@pytest.fixture
def states(request):
    return pd.read_csv(request.config.rootpath / STATES)


def standardised(states, length):
    means = states.groupby(["state", (states.year - 1970) // length]).mean().drop(columns="year")
    scores = means.unstack()
    return ((scores - scores.mean()) / scores.std(ddof=0)).to_numpy().T


def test_a_panel_is_the_stack_of_its_standardised_differences(manyway, tmp_path, states):
    scores = standardised(states, 5)
    np.save(tmp_path / "stack.npy", np.abs(scores[:, :, None] - scores[:, None]))
    result = manyway("indscal", STATES)
    stacked = manyway("indscal", tmp_path / "stack.npy", *UNLIKE)
    assert result.statistics["fit"] == pytest.approx(stacked.statistics["fit"])
    assert result.table("sources").label[3] == "product 1985\N{EN DASH}1986"

    space = matrix(result, "components-1")
    design = np.einsum("ir,jr->ijr", space, space).reshape(-1, 2)
    expected = [nnls(design, np.outer(z, z).ravel())[0] for z in standardised(states, 1)]
    found = result.table("trajectories")[["dim1", "dim2"]].to_numpy()
    assert found == pytest.approx(np.array(expected), abs=1e-9)


def long(states):
    return states.melt(["state", "year"])


@pytest.mark.parametrize(
    "layout",
    [
        lambda t: long(t).sample(frac=1, random_state=1),
        lambda t: long(t)[["year", "variable", "state", "value"]].iloc[:, [2, 1, 0, 3]],
        lambda t: t[["year", "state", *t.columns[2:]]],
        lambda t: long(t)[["variable", "year", "state", "value"]],
        lambda t: t.iloc[:, ::-1],
        lambda t: t.assign(land="US")[["state", "land", *t.columns[1:]]],
        lambda t: t.assign(year="wave " + (t.year - 1969).astype(str)),
        lambda t: long(t).pivot(index=["state", "variable"], columns="year")["value"].reset_index(),
    ],
)
def test_layouts_of_a_panel(manyway, tmp_path, states, layout):
    expected = manyway("indscal", STATES, "--no-report").statistics["fit"]
    result = manyway("indscal", save(tmp_path, layout(states)), "--no-report")
    assert result.statistics["fit"] == pytest.approx(expected)


def test_doubtful_places_are_asked_about(manyway, tmp_path, states):
    unnamed = long(states).set_axis(["b", "year", "a", "value"], axis=1).iloc[:, [2, 0, 1, 3]]
    assert "--modes 'b,year,a'" in manyway.error("indscal", save(tmp_path, unnamed))


def test_the_source_may_stand_between_the_objects(manyway, tmp_path):
    pairs = as_pairs(distances(7, 4, 2, 0)[0])[["first", "judge", "second", "value"]]
    assert manyway("indscal", save(tmp_path, pairs), *UNLIKE).statistics["fit"] == pytest.approx(1)


def test_ranks_ignore_a_monotone_change_and_gaps_are_named(manyway, tmp_path, states):
    words = ("--ranks", "--period", 1, "--columns", "product,unemployment")
    expected = manyway("indscal", STATES, *words).statistics["fit"]
    states["product"] **= 3
    assert manyway("indscal", save(tmp_path, states), *words).statistics["fit"] == expected
    states.loc[3, "product"] = np.nan
    assert "1 cell is missing" in manyway("indscal", save(tmp_path, states), *words).warnings[0]


def test_faults_are_named(manyway, tmp_path):
    stack = distances(6, 3, 2, 0)[0]
    pairs = as_pairs(stack)
    apart = pairs.assign(value=pairs.value.mask((pairs["first"] > "o03") & (pairs.second <= "o03")))
    assert "disconnected" in manyway.error("indscal", save(tmp_path, apart), *UNLIKE)
    negative = pairs.assign(value=pairs.value - 1)
    assert "negative dissimilarity" in manyway.error("indscal", save(tmp_path, negative), *UNLIKE)
    renamed = pairs.assign(second=pairs.second + "x")
    assert "row labels differ" in manyway.error("indscal", save(tmp_path, renamed), *UNLIKE)
    stack[0, 1, 2] += 1
    np.save(tmp_path / "stack.npy", stack)
    assert "--symmetrise" in manyway.error("indscal", tmp_path / "stack.npy", *UNLIKE)
    assert manyway("indscal", tmp_path / "stack.npy", "--symmetrise", *UNLIKE).statistics["fit"] < 1


def test_a_numbered_source_is_no_column_of_values(manyway, tmp_path):
    pairs = as_pairs(distances(6, 1, 2, 0)[0]).assign(judge=3)
    assert manyway("indscal", save(tmp_path, pairs), *UNLIKE).statistics["sources"] == 1


def test_one_source_does_not_fix_the_axes(manyway):
    result = manyway("indscal", "examples/eurodist.csv", *UNLIKE)
    assert "do not fix the directions" in result.warnings[0]


def test_many_objects_recover_their_space(manyway, tmp_path):
    stack, space, _ = distances(420, 4, 3, 0.05)
    np.save(tmp_path / "stack.npy", stack)
    result = manyway("indscal", tmp_path / "stack.npy", *UNLIKE, "--dims", 3, "--no-report")
    found = result.table("components-1").filter(like="dim")
    assert np.abs(np.corrcoef(space.T, found.T)[:3, 3:]).max(axis=1).min() > 0.99
