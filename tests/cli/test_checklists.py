import numpy as np
import pandas as pd
import pytest

SPELLINGS = [("y", "n"), ("Yes", "No"), ("x", ""), ("T", "F"), ("✓", ""), ("○", "×")]


def checklist():
    ticks = np.random.default_rng(1).random((30, 6)) < 0.5
    return pd.DataFrame(ticks.astype(int), columns=[*"abcdef"])


@pytest.fixture
def tables_of(manyway, tmp_path):
    def run(table, method, *options):
        table.to_csv(tmp_path / "list.csv", index=False)
        folder = manyway(method, tmp_path / "list.csv", *options, "--no-report").folder
        return {path.name: path.read_text() for path in folder.glob("*.csv")}

    return run


def with_names(table):
    return table.rename(index="person {}".format).reset_index(names="name")


@pytest.mark.parametrize(
    "command",
    [
        "hiclas --rank 2",
        "kmeans --k 2",
        "ward --k 2",
        "triadic --starts 1",
        "ssa",
        "tsom",
        "communities --bipartite",
    ],
)
def test_every_spelling_gives_the_result_of_ones_and_zeros(tables_of, command):
    expected = tables_of(with_names(checklist()), *command.split())
    for yes, no in SPELLINGS:
        spelt = checklist().replace({1: yes, 0: no})
        assert tables_of(with_names(spelt), *command.split()) == expected, yes


def test_a_checklist_needs_no_labels(tables_of):
    spelt = checklist().replace({1: "y", 0: "n"})
    assert tables_of(spelt, "kmeans", "--k", 2) == tables_of(checklist(), "kmeans", "--k", 2)


@pytest.mark.parametrize("no", ["", "n"])
def test_columns_that_nobody_or_everybody_ticked_count_too(tables_of, no):
    table = checklist().assign(g=0, h=1)
    spelt = table.replace({1: "y" if no else "X", 0: no})
    assert tables_of(spelt, "hiclas", "--rank", 2) == tables_of(table, "hiclas", "--rank", 2)


def test_a_long_checklist_may_be_ticked(tables_of):
    cells = with_names(checklist()).melt("name", var_name="item")
    spelt = cells.replace({"value": {1: "x", 0: ""}})
    assert tables_of(spelt, "hiclas", "--rank", 2) == tables_of(cells, "hiclas", "--rank", 2)


def test_an_array_of_answers_serves_methods_for_measurements(tables_of):
    cells = pd.read_csv("examples/reactions.csv")
    spelt = cells.replace({"value": {1: "yes", 0: "no"}})
    assert tables_of(spelt, "parafac", "--rank", 1) == tables_of(cells, "parafac", "--rank", 1)


def test_letters_that_mean_something_else_stay_labels(manyway, tmp_path):
    table = checklist().assign(sex="F", axis=[*"xyz"] * 10, side=[*"NNS"] * 10)
    table.to_csv(tmp_path / "list.csv", index=False)
    process = manyway.run("hiclas", tmp_path / "list.csv", "--rank", 2, "--out", tmp_path / "r")
    assert "annotations  sex, axis and side" in process.stdout


def test_a_stray_mark_is_named(manyway, tmp_path):
    table = checklist().replace({1: "y", 0: "n"})
    table.loc[3, "c"] = "?"
    table.to_csv(tmp_path / "list.csv", index=False)
    assert 'line 5, column "c": "?"' in manyway.error("hiclas", tmp_path / "list.csv", "--rank", 2)
