import itertools
import json
import shlex

import numpy as np
import pandas as pd
import pytest

RNG = np.random.default_rng(1)


@pytest.fixture
def suggest(manyway, tmp_path):
    def run(table, *options, **saving):
        path = tmp_path / "my data.csv"
        table.to_csv(path, index=False, **saving)
        process = manyway.run("suggest", path, "--json", *options)
        assert process.returncode == 0, process.stderr
        return json.loads(process.stdout)

    return run


def words_of(advice, method):
    return shlex.split(advice["suggestions"][method]["command"])[1:]


def measurements(n_rows=40):
    return pd.DataFrame(RNG.normal(size=(n_rows, 4)), columns=["a", "b", "c, d", "e"])


def test_a_long_array_with_gaps_gets_a_command_that_runs(manyway, suggest):
    cells = pd.DataFrame(itertools.product("abcde", [10, 20, 30], "wxyz"), columns=[*"pqr"])
    advice = suggest(cells.assign(value=RNG.normal(size=len(cells)))[3:])
    assert "kmeans" not in advice["suggestions"]
    assert manyway(*words_of(advice, "tucker")).summary["options"]["absent"] == "missing"


def test_a_list_of_frequencies_is_a_cross_tabulation(suggest):
    assert words_of(suggest(pd.read_csv("examples/hair_eye_sex.csv")), "ca")[0] == "ca"


def test_names_and_reading_options_survive_the_shell(manyway, suggest):
    table = measurements().assign(**{"it's $HOME": RNG.normal(size=40), "wgt": 1.0})
    advice = suggest(table, "--target", "it's $HOME", "--sep", "|", sep="|")
    result = manyway(*words_of(advice, "clusterwise"))
    assert result.summary["options"]["target"] == "it's $HOME"
    assert "wgt" not in list(result.table("coefficients").label)


def test_a_method_that_refuses_the_file_is_listed_with_its_reason(suggest):
    advice = suggest(measurements().mask(np.eye(40, 4) > 0))
    assert "ward" not in advice["suggestions"] and "missing" in advice["refusals"]["ward"]


@pytest.mark.parametrize("seed", range(30))
def test_any_small_table_gets_an_answer(suggest, seed):
    rng = np.random.default_rng(seed)
    n_rows = rng.choice([1, 2, 9, 30])
    kinds = [["x"], [*"abc"], [0, 1], range(6), [0.5, np.nan], [np.nan], rng.normal(size=50)]
    chosen = rng.integers(len(kinds), size=rng.integers(1, 5))
    table = pd.DataFrame({f"v{j}": rng.choice(kinds[k], n_rows) for j, k in enumerate(chosen)})
    advice = suggest(table.assign(last=rng.integers(3, size=n_rows)))
    assert not advice["suggestions"].keys() & advice["refusals"].keys()


def test_a_folder_of_pages_is_told_from_one_of_matrices(manyway, tmp_path):
    def methods():
        return json.loads(manyway.run("suggest", tmp_path, "--json").stdout)["suggestions"]

    for name in "abcd":
        np.savetxt(tmp_path / f"{name}.txt", RNG.normal(size=(5, 3)), delimiter="\t")
    assert "parafac" in methods()
    for name in "abcd":
        (tmp_path / f"{name}.txt").write_text(f"A sentence about {name}.")
    (tmp_path / "labels.csv").write_text("page,kind\na,1\nb,1\nc,0\nd,0\n")
    assert "--target kind" in methods()["documents"]["command"]


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("iris", "lda"),
        ("spi_survey", "tsom"),
        ("fluorescence", "parafac"),
        ("judged_pairs", "indscal"),
        ("hair_eye_sex", "ca"),
        ("hidden_classes", "kmeans"),
        ("state_economies", "series"),
    ],
)
def test_the_natural_method_comes_first(manyway, name, method):
    advice = json.loads(manyway.run("suggest", f"examples/{name}.csv", "--json").stdout)
    assert next(iter(advice["suggestions"])) == method and not advice["refusals"]


def test_the_points_of_a_curve_are_not_taken_for_cases(suggest):
    advice = suggest(pd.read_csv("examples/vessels.csv"))
    assert [*advice["suggestions"]] == ["lda"] and "--centre-line" in words_of(advice, "lda")
