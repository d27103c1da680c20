import numpy as np
import pandas as pd
import pytest

SWITCHING = "examples/switching.csv"


def matrix(result, name):
    return result.table(name).set_index("label")


@pytest.fixture
def flows():
    return pd.read_csv(SWITCHING, index_col=0)


def test_soft_drinks(manyway, real_data):
    result = manyway("asymmetric", real_data("papers/soft-drinks.csv"))
    values = [1.086667, 0.496023, 0.405949, 0.364026, 0.268042, 0.198536, 0.121557, 0.018903]
    np.testing.assert_allclose(result.table("dimensions")["singular_value"], values, atol=6e-7)
    assert result.statistics["dims"] == 4
    assert result.statistics["fit"] == pytest.approx(0.931699, abs=6e-7)
    assert result.statistics["loyalty_correlation"] == pytest.approx(0.937496, abs=6e-7)
    coke = [matrix(result, f"components-{mode}").loc["Coke", "dim1"] for mode in (1, 2)]
    np.testing.assert_allclose(coke, [0.454992, 0.563423], atol=6e-7)
    # The paper's reading of its first two figures.
    pairs = result.table("dominance").set_index(["dominant", "dominated"])
    assert pairs.loc[("7-Up", "Sprite"), "dim1"] > 0
    assert pairs.loc[("Coke", "Pepsi"), "dim2"] > 0


def test_dominance_and_loyalty_follow_the_truncated_matrix(manyway, flows):
    result = manyway("asymmetric", SWITCHING, "--row-shares", "--dims", 3)
    shares = flows.div(flows.sum(axis=1), axis=0)
    u, d, vt = np.linalg.svd(shares)
    fitted = pd.DataFrame((u[:, :3] * d[:3]) @ vt[:3], flows.index, flows.columns)
    gains = fitted.T - fitted
    np.testing.assert_allclose(matrix(result, "net-flows").fillna(0), gains, atol=1e-12)
    np.testing.assert_allclose(result.table("loyalty")["fitted"], np.diag(fitted))
    standings = result.table("standings")
    np.testing.assert_allclose(standings["observed"], shares.sum() - 1)
    np.testing.assert_array_equal(standings["dominates"], (gains > 0).sum(axis=1))
    pairs = result.table("dominance")
    expected = [gains.loc[pair] for pair in zip(pairs["dominant"], pairs["dominated"], strict=True)]
    assert min(expected) > 0
    np.testing.assert_allclose(pairs[["dim1", "dim2", "dim3"]].sum(axis=1), expected)
    points = result.table("tendencies")
    angles = np.degrees(np.arctan2(points["inward"], points["outward"])) % 360
    np.testing.assert_array_equal(points["quadrant"], angles // 90 + 1)


def test_standings_of_many_objects(manyway, tmp_path):
    flows = np.random.default_rng(1).poisson(5.0, (520, 520)).astype(float)
    np.save(tmp_path / "x.npy", flows)
    result = manyway("asymmetric", tmp_path / "x.npy", "--dims", 2, "--no-report")
    u, v = (matrix(result, f"components-{mode}").to_numpy() for mode in (1, 2))
    fitted = u @ (u.T @ flows @ v) @ v.T
    gains, standings = fitted.T - fitted, result.table("standings")
    np.testing.assert_allclose(standings["fitted"], gains.sum(axis=1), atol=1e-8)
    np.testing.assert_array_equal(standings["observed"], (flows.T - flows).sum(axis=1))
    np.testing.assert_array_equal(standings["dominates"], (gains > 0).sum(axis=1))
    skew = np.sum((flows - flows.T) ** 2) / 4
    assert result.statistics["asymmetry"] == pytest.approx(skew / np.sum(flows**2))


def test_layouts_agree(manyway, flows, tmp_path):
    cells = flows.stack().rename_axis(["before", "after"]).rename("n").reset_index()
    moves = cells.loc[cells.index.repeat(cells["n"]), ["before", "after"]]
    expected = matrix(manyway("asymmetric", SWITCHING), "components-2")
    backwards = moves.assign(after=moves["after"].str.upper())[["after", "before"]]
    lists = (cells, moves, cells.iloc[:, [1, 0, 2]], backwards)
    for frame in (flows.iloc[:, ::-1].reset_index(), *lists):
        frame.to_csv(tmp_path / "x.csv", index=False)
        found = matrix(manyway("asymmetric", tmp_path / "x.csv"), "components-2")
        found = found.rename(index=str.upper).loc[expected.index.str.upper()]
        np.testing.assert_allclose(found, expected, atol=1e-12)


def test_coded_moves_and_flows_in_one_direction(manyway, tmp_path):
    path, expected = tmp_path / "x.csv", np.linalg.norm([[0, 2, 1], [0, 0, 1], [0, 0, 0]], 2)
    for text in ("a,b\n1,2\n1,2\n1,3\n2,3\n", "a,b,n\nx,y,2\nx,z,1\ny,z,1\n"):
        path.write_text(text)
        result = manyway("asymmetric", path, "--absent", "zero")
        assert result.statistics["singular_value_1"] == pytest.approx(expected)


def test_blanks_and_a_third_mode(manyway, flows, tmp_path):
    flows.mask(flows < 9).to_csv(tmp_path / "x.csv")
    result = manyway("asymmetric", tmp_path / "x.csv", "--absent", "zero")
    largest = np.linalg.norm(flows.mask(flows < 9, 0), 2)
    assert result.statistics["singular_value_1"] == pytest.approx(largest)
    votes = "examples/swedish-elections.csv"
    table = pd.read_csv(votes).pivot_table("count", "vote1964", "vote1970", aggfunc="sum")
    result = manyway("asymmetric", votes, "--modes", "vote1964,vote1970")
    assert result.statistics["singular_value_1"] == pytest.approx(np.linalg.norm(table, 2))


def test_faults_are_named(manyway, flows, tmp_path):
    path = tmp_path / "x.csv"
    for frame, cause in (
        (flows - 9, "negative count"),
        (flows.rename(columns={"Latte": "Milk"}), "row labels differ"),
    ):
        frame.to_csv(path)
        assert cause in manyway.error("asymmetric", path)
    for frame, cause in ((flows + flows.T, "symmetric"), (flows.mask(np.eye(8) == 1), "diagonal")):
        frame.to_csv(path)
        assert cause in manyway("asymmetric", path).warnings[0]
