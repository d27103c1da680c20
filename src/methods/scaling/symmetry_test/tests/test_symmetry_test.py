import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.support import save

SWEDISH = "examples/swedish-elections.csv"
WAYS = ["vote1964", "vote1968", "vote1970"]
KEYS = [f"{test}_{part}" for test in ("symmetry", "margins") for part in ("chi2", "df", "p")]


@pytest.fixture
def votes(request):
    return pd.read_csv(request.config.rootpath / SWEDISH)


def figures(result):
    return [result.statistics[key] for key in KEYS]


def people(votes):
    return votes.loc[votes.index.repeat(votes["count"]), WAYS].reset_index(drop=True)


def test_swedish_elections(manyway):
    result = manyway("symmetry-test", SWEDISH)
    chi2, df, p, q, q_df, q_p = figures(result)
    assert (chi2, q) == pytest.approx((187.604077, 92.639421), abs=1e-6)
    assert (df, q_df) == (44, 6)
    assert (p, q_p) == pytest.approx((1.199e-19, 8.567e-18), rel=1e-3, abs=0)
    assert result.statistics["symmetry_g2"] == pytest.approx(187.120238)
    assert result.statistics["symmetry_p_monte_carlo"] == 1 / 5000
    assert result.statistics["treatment"] == "slide"
    assert result.table("cells").chi2.sum() == pytest.approx(chi2)
    assert list(result.table("margins").label) == ["SD", "C", "P", "Con"]
    assert not result.warnings


def coded(votes):
    return votes.replace({"SD": 1, "C": 2, "P": 3, "Con": 4})


def as_printed(votes):
    table = votes.pivot(index=WAYS[:2], columns=WAYS[2], values="count").reset_index()
    return table.assign(vote1964=table.vote1964.mask(table.vote1964.duplicated()))


@pytest.mark.parametrize(
    "layout",
    [
        people,
        as_printed,
        lambda votes: votes[votes["count"] > 0][["count", *WAYS]],
        lambda votes: coded(votes).rename(columns={"count": "voters"}),
        lambda votes: coded(people(votes)),
        lambda votes: coded(people(votes)).rename_axis("id").reset_index(),
        lambda votes: people(votes).assign(sex=lambda t: np.where(t.index % 2, "f", "m")),
    ],
)
def test_every_layout_gives_the_same(manyway, tmp_path, votes, layout):
    result = manyway("symmetry-test", save(tmp_path, layout(votes)))
    assert figures(result)[::3] == pytest.approx([187.604077, 92.639421])


def test_two_ways_are_bowker_and_stuart_maxwell(manyway, tmp_path, votes):
    square = votes.pivot_table("count", WAYS[0], WAYS[1], aggfunc="sum").iloc[:, ::-1]
    for words in ([save(tmp_path, square, index=True)], [SWEDISH, "--modes", "vote1964,vote1968"]):
        chi2, df, _, q, q_df, _ = figures(manyway("symmetry-test", *words))
        assert (chi2, df, q, q_df) == pytest.approx((37.055653, 6, 24.203878, 3))


def by_definition(cube):
    orders = list(itertools.permutations(range(3)))
    mean = sum(cube.transpose(order) for order in orders) / 6
    cells = np.argwhere(mean > 0)
    df = len(cells) - len({tuple(sorted(cell)) for cell in cells})
    chi2 = ((cube - mean)[mean > 0] ** 2 / mean[mean > 0]).sum()
    unit = np.eye(len(cube))
    z = np.hstack([unit[cells[:, 0]] - unit[cells[:, way]] for way in (1, 2)])
    d, v = cube[mean > 0] @ z, z.T * cube[mean > 0] @ z
    q, rank = d @ np.linalg.pinv(v, 1e-10) @ d, np.linalg.matrix_rank(v, 1e-8)
    return [chi2, df, stats.chi2.sf(chi2, df), q, rank, stats.chi2.sf(q, rank)]


@pytest.mark.parametrize(("size", "rate"), [(2, 9), (3, 0.2), (6, 0.04), (7, 3)])
def test_random_cubes_against_the_definitions(manyway, tmp_path, size, rate):
    cube = np.random.default_rng(size).poisson(rate, (size,) * 3).astype(float)
    np.save(tmp_path / "cube.npy", cube)
    result = manyway("symmetry-test", tmp_path / "cube.npy")
    assert figures(result) == pytest.approx(by_definition(cube))


@pytest.mark.parametrize(("there", "back"), [(7, 2), (30, 18)])
def test_monte_carlo_approaches_the_exact_binomial_test(manyway, tmp_path, there, back):
    path = tmp_path / "pairs.csv"
    path.write_text(f",yes,no\nyes,10,{there}\nno,{back},5\n")
    found = manyway("symmetry-test", path, "--monte-carlo", 40000).statistics
    exact = stats.binomtest(there, there + back).pvalue
    assert found["symmetry_p_monte_carlo"] == pytest.approx(exact, abs=0.007)
    assert found["margins_p_monte_carlo"] == found["symmetry_p_monte_carlo"]


def test_a_label_in_one_way_only_is_named(manyway, tmp_path, votes):
    votes.loc[0, "vote1964"] = "S.D."
    assert "S.D." in manyway("symmetry-test", save(tmp_path, votes)).warnings[-1]


def test_treatments(manyway, tmp_path):
    cube = np.full((3, 3, 3), 20.0)
    np.save(tmp_path / "even.npy", cube)
    cube[0, 1, 2] = cube[1, 2, 0] = cube[2, 0, 1] = 80
    np.save(tmp_path / "cycle.npy", cube)
    for name, treatment in (("even", "average"), ("cycle", "rescale")):
        result = manyway("symmetry-test", tmp_path / f"{name}.npy")
        assert result.statistics["treatment"] == treatment


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b,c,count\nx,y,x,3\ny,x,y,-1\n", 'line 3, column "count": "-1" is a negative count'),
        (",x,y\nx,1,-2\ny,3,4\n", "negative count"),
        (",u,v\nx,1,2\ny,3,4\n", "row labels differ from the column labels"),
        ("a,b,count\nx,u,1\ny,v,2\nx,v,3\ny,u,4\n", "row labels differ from the column labels"),
        (",x,y\nx,0.5,0.5\ny,0.2,0.8\n", "proportions"),
        (",x,y,Total\nx,1,2,3\ny,5,4,9\nTotal,6,6,12\n", "total"),
        ("a,b,n\nx,y,1\ny,x,2\nSum,x,2\nSum,y,1\nx,Sum,0\n", "total"),
    ],
)
def test_bad_tables_are_named(manyway, tmp_path, text, words):
    (tmp_path / "bad.csv").write_text(text)
    assert words in manyway.error("symmetry-test", tmp_path / "bad.csv")


@pytest.mark.parametrize(
    "text",
    [
        ",x,y,note\nx,1,2,old\ny,8,4,new\n",
        "from,note,x,y\nx,old,1,2\ny,new,8,4\n",
        "before,after,count\nx,X,1\nx,Y,2\ny,X,8\ny,Y,4\n",
    ],
)
def test_notes_and_letter_case_change_nothing(manyway, tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    result = manyway("symmetry-test", tmp_path / "t.csv")
    assert result.statistics["symmetry_chi2"] == pytest.approx((8 - 2) ** 2 / (8 + 2))


def test_a_rectangular_table_and_measurements_are_refused(manyway, tmp_path):
    table = pd.DataFrame(np.arange(12).reshape(4, 3) ** 2, list("wxyz"), list("abc"))
    table.to_csv(tmp_path / "crossed.csv")
    message = manyway.error("symmetry-test", tmp_path / "crossed.csv")
    assert "4 rows and 3 columns" in message
    assert "manyway ca" in message
    assert "no two columns" in manyway.error("symmetry-test", "examples/iris.csv")
