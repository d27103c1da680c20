"""--append, and what must survive a fit and a prediction whatever the file."""

import resource
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

SURVEY = Path(__file__).parents[2] / "read/tests/files/survey.sav"
QUICK = ["--member-map", "3x3", "--item-map", "2x2", "--epochs", 3, "--no-report"]
TYPED = (
    "Title\nid;land;x;y;q 1\n007;DE;1,50;2;1\n=1+1;AT;2,5;1.000;99\n"
    'a.b[0];DE;0,25;7;2\n"say ""x"", y";DE;4;NA;3\n'
)


@pytest.fixture
def typed(tmp_path):
    path = tmp_path / "typed.csv"
    path.write_text(TYPED)
    return path


def test_csv_keeps_cells_and_excluded_rows(manyway, tmp_path):
    copy = tmp_path / "copy.csv"
    words = ["--where", "land=DE", "--na", 99, "--append", copy]
    members = manyway("tsom", "-", *QUICK, *words, input=TYPED).table("members")
    found = pd.read_csv(copy, dtype=str, keep_default_na=False)
    assert found.iloc[:, :5].to_numpy().tolist() == [
        ["007", "DE", "1.5", "2", "1"],
        ["'=1+1", "AT", "2.5", "1000", "99"],
        ["a.b[0]", "DE", "0.25", "7", "2"],
        ['say "x", y', "DE", "4", "NA", "3"],
    ]
    assert list(found.columns) == ["id", "land", "x", "y", "q 1", "members_x", "members_y"]
    assert found["members_x"][1] == ""
    assert found["members_x"].drop(1).astype(float).tolist() == members["x"].tolist()


def test_csv_to_sav(manyway, read, typed, tmp_path):
    members = manyway("tsom", typed, *QUICK, "--na", 99, "--append", tmp_path / "a.sav")
    cells = read(tmp_path / "a.sav").cells
    assert cells["id"] == ["007", "=1+1", "a.b[0]", 'say "x", y']
    assert (cells["y"], cells["q_1"]) == ([2, 1000, 7, None], [1, None, 2, 3])
    assert cells["members_y"] == members.table("members")["y"].tolist()


def test_sav_keeps_its_codebook(manyway, read, tmp_path):
    for name in ["a.sav", "a.csv"]:
        manyway("tsom", SURVEY, *QUICK, "--append", tmp_path / name)
    original, copy = read(SURVEY), read(tmp_path / "a.sav")
    assert list(copy.cells) == [*original.cells, "x", "y"]
    assert original.cells.items() <= copy.cells.items()
    assert original.labels.items() <= copy.labels.items()
    as_text = pd.read_csv(tmp_path / "a.csv")
    assert (as_text["region"][0], as_text["day"][0], as_text["q1"][2]) == (
        "North",
        "2024-02-01",
        99,
    )


@pytest.fixture
def array():
    index = pd.MultiIndex.from_product([list("pqrs"), ["S1", "S2"], list("abc")], names=list("ijk"))
    return pd.Series(np.random.default_rng(1).random(24), index, name="value")


def test_long_and_split_forms_agree_and_are_appended_to(manyway, array, tmp_path):
    array.sample(frac=1, random_state=1).to_csv(tmp_path / "long.csv")
    array.unstack(["j", "k"]).to_csv(tmp_path / "wide.csv")
    words = ["--rank", 1, "--no-report", "--append", tmp_path / "copy.csv", "--force"]
    long = manyway("parafac", tmp_path / "long.csv", *words)
    scores = long.table("components-1").set_index("label").iloc[:, 0]
    copy = pd.read_csv(tmp_path / "copy.csv", float_precision="round_trip")
    assert copy[f"i_{scores.name}"].tolist() == scores[copy["i"]].tolist()

    wide = manyway("parafac", tmp_path / "wide.csv", "--split-columns", "j,k", *words)
    assert wide.statistics["loss"] == long.statistics["loss"]
    copy = pd.read_csv(tmp_path / "copy.csv", float_precision="round_trip")
    assert copy[scores.name].tolist() == scores.sort_index().tolist()
    again = [manyway("predict", wide.folder, tmp_path / name) for name in ["wide.csv", "long.csv"]]
    first, second = (
        result.table("predictions").set_index("label").sort_index() for result in again
    )
    assert first.equals(second)


def test_predictions_inherit_missing_codes_and_match_columns(manyway, typed, tmp_path):
    fit = manyway("tsom", typed, *QUICK, "--na", "q 1,land=99")
    (tmp_path / "coded.csv").write_text("ID,Q 1,Y,X\nn,99,7,0.25\n")
    (tmp_path / "blank.csv").write_text("id,x,y,q 1\nn,0.25,7,\n")
    coded, blank = (
        manyway("predict", fit.folder, tmp_path / f"{n}.csv") for n in ["coded", "blank"]
    )
    assert coded.statistics == blank.statistics
    assert coded.table("members").equals(blank.table("members"))


def test_nothing_is_overwritten_unasked(manyway, typed, tmp_path):
    assert "an input" in manyway.error("tsom", typed, "--append", typed, "--force", status=2)
    assert ".csv or .sav" in manyway.error("tsom", typed, "--append", "a.xls", status=2)
    (tmp_path / "a.csv").write_text("mine")
    assert "--force" in manyway.error("tsom", typed, "--append", tmp_path / "a.csv", status=2)
    assert (typed.read_text(), (tmp_path / "a.csv").read_text()) == (TYPED, "mine")


def test_a_full_disk_leaves_the_earlier_copy(manyway, tmp_path):
    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    rows = "".join(f"{i % 7},{i % 5},{'long' * 2000}\n" for i in range(20))
    (tmp_path / "in.csv").write_text("a,b,note\n" + rows)
    copy = tmp_path / "copy.csv"
    copy.write_text("earlier")
    words = ["--drop", "note", "--out", tmp_path / "out", "--append", copy, "--force"]
    process = manyway.run("tsom", tmp_path / "in.csv", *QUICK, *words, preexec_fn=little_room)
    assert (process.returncode, copy.read_text()) == (1, "earlier")
    assert "cannot write copy.csv" in process.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy.csv", "in.csv", "out"]
