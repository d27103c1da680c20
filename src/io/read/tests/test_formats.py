"""Files written by pandas, openpyxl, haven, NumPy and SciPy."""

import datetime
import gzip
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

FILES = Path(__file__).parent / "files"
SURVEY = {
    "id": ["007", "1e5", "NA", "Zoë", "東京", "f"],
    "region": ["North", "South", "North", "West", "South", "West"],
    "height": [1.5, None, 1.75, 1.234, -2, 1e-7],
    "day": [f"2024-02-0{day}" for day in range(1, 7)],
    "q1": [1, 2, None, 4, 3, 1],
    "q2": [4, 3, 2, 1, 1, 2],
}
STATISTICAL = ["survey.sav", "survey.zsav", "survey.dta", "survey.sas7bdat.gz"]


def survey_frame():
    return pd.DataFrame(SURVEY).assign(day=pd.to_datetime(SURVEY["day"]))


@pytest.mark.parametrize("name", STATISTICAL)
def test_statistical_files(read, name):
    assert read(FILES / name).cells == SURVEY
    whole = (FILES / name).read_bytes()
    assert "truncated" in read.complaint(whole[: len(whole) * 3 // 4])


def test_stata_from_pandas(read, tmp_path):
    frame = survey_frame().astype({"region": "category"})
    frame.to_stata(tmp_path / "a.dta", write_index=False, version=118)
    assert read(tmp_path / "a.dta").cells == SURVEY
    assert read(tmp_path / "a.dta", "--columns", "region").cells["region"] == [0, 1, 0, 2, 1, 2]


@pytest.mark.parametrize("place", [{}, {"startrow": 3, "startcol": 2}])
def test_workbook_from_pandas(read, tmp_path, place):
    survey_frame().to_excel(tmp_path / "a.xlsx", index=False, **place)
    assert read(tmp_path / "a.xlsx").cells == SURVEY
    assert "truncated" in read.complaint((tmp_path / "a.xlsx").read_bytes()[:-30])


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def with_cells(path, rows):
    """A workbook whose sheet has these rows of raw XML."""
    with zipfile.ZipFile(workbook(path, a=[])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = f'<x:worksheet xmlns:x="u"><x:sheetData>{rows}</x:sheetData></x:worksheet>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {**parts, "xl/worksheets/sheet1.xml": sheet}.items():
            archive.writestr(name, content)
    return path


def test_inline_strings_gaps_and_formulas(read, tmp_path):
    rows = (
        '<row><c t="inlineStr"><is><r><t>na</t></r><r><t>me</t></r><rPh><t>ナ</t></rPh></is></c>'
        '<c t="str"><f>"x"</f><v>x</v></c><c t="inlineStr"><is><t>y</t></is></c></row>'
        '<row r="5"><c r="A5" t="str"><v>a_x000A_b &amp; c</v></c><c r="C5"><f>1+1</f><v>2</v></c>'
        '</row><row><c t="b"><v>1</v></c><c><v>1.5E-3</v></c><c t="e"><v>#N/A</v></c></row>'
    )
    cells = {"name": ["a\nb & c", "TRUE"], "x": [None, 0.0015], "y": [2, None]}
    assert read(with_cells(tmp_path / "a.xlsx", rows)).cells == cells
    uncached = workbook(tmp_path / "b.xlsx", a=[["x", "y"], [1, "=A2"]])
    assert "line 2: the formula in column 2 was saved without" in read.complaint(uncached)
    assert "nested deeper" in read.complaint(with_cells(tmp_path / "c.xlsx", "<a>" * 99))


def test_dates_from_1904_and_times(read, tmp_path):
    book = openpyxl.Workbook()
    book.epoch = datetime.datetime.fromisoformat("1904-01-01")
    book.active.append(["when", "time", "x"])
    book.active.append([datetime.datetime.fromisoformat("2024-01-31 09:30"), datetime.time(7), 1])
    book.save(tmp_path / "a.xlsx")
    cells = {"when": ["2024-01-31 09:30:00"], "time": ["07:00:00"], "x": [1]}
    assert read(tmp_path / "a.xlsx").cells == cells


def test_stored_numbers_among_typed_ones(read, tmp_path):
    path = workbook(tmp_path / "a.xlsx", a=[["id", "x"], [1, 1.234], ["b", "2,5"], ["c", "3"]])
    assert read(path).cells == {"id": ["1", "b", "c"], "x": [1.234, 2.5, 3]}


def test_choice_of_sheet(read, tmp_path):
    table, other = [["id", "x"], ["a", 1], ["b", 2]], [["item", "key"], ["q", 5], ["r", 6]]
    path = workbook(tmp_path / "a.xlsx", notes=[["Read me"]], data=table, codes=other)
    assert read(path).cells["x"] == [1, 2]
    assert "only the first was read" in read(path).found["warnings"][0]
    assert read(path, "--sheet", "CODES").cells == read(path, "--sheet", 3).cells
    assert 'Did you mean "codes"' in read.complaint(path, "--sheet", "cods", status=2)


def long_array():
    index = pd.MultiIndex.from_product(
        [["p1", "p2", "p3"], ["angry", "sad"], ["S1", "S2"]], names=["person", "column", "sheet"]
    )
    return pd.Series(np.arange(12) + 0.5, index, name="value")


def as_series(reading):
    frame = pd.DataFrame(reading.cells)
    return frame.set_index(list(frame.columns[:3]))["value"].sort_index()


def test_stacks_are_matched_by_label(read, tmp_path):
    array = long_array()
    layers = {"S1": array[:, :, "S1"].unstack(), "S2": array[:, :, "S2"].unstack().iloc[::-1, ::-1]}
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/README.txt").write_text("Two situations")
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        for name, layer in layers.items():
            layer.to_excel(book, sheet_name=name)
            layer.to_csv(tmp_path / f"folder/{name}.csv.gz")
    array.to_excel(tmp_path / "merged.xlsx")
    for name in ["a.xlsx", "folder", "merged.xlsx"]:
        assert as_series(read(tmp_path / name)).to_dict() == array.to_dict()


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_two_header_rows(read, tmp_path, name):
    wide = long_array().unstack(["sheet", "column"]).sort_index(axis=1)
    (wide.to_csv if name == "a.csv" else wide.to_excel)(tmp_path / name)
    reading = read(tmp_path / name, "--split-columns", "situation,response")
    assert list(reading.cells) == ["person", "S1_angry", "S1_sad", "S2_angry", "S2_sad"]
    assert reading.cells["S2_angry"] == [1.5, 5.5, 9.5]
    assert "3 (person) x 2 (situation) x 2 (response)" in reading.found["readings"][0]


@pytest.mark.parametrize(
    "kind", ["<f8", ">f8", "<f4", "<f2", "i1", ">i2", "<i4", "<i8", "<u2", "?"]
)
@pytest.mark.parametrize("order", "CF")
def test_npy(read, tmp_path, kind, order):
    matrix = np.array([[0, -1.5, 3], [100, 0.25, -7]]).astype(kind, order=order)
    np.save(tmp_path / "a.npy", matrix)
    assert list(read(tmp_path / "a.npy").cells.values()) == matrix.T.astype(float).tolist()


def test_missing_codes_in_an_array(read, tmp_path):
    np.save(tmp_path / "a.npy", np.array([[1, 2], [99, 3]]))
    assert '"99" stands far outside' in read.complaint(tmp_path / "a.npy")
    assert read(tmp_path / "a.npy", "--na", 99).cells == {"1": [1, None], "2": [2, 3]}


def test_npy_that_cannot_be_read(read, tmp_path):
    path = tmp_path / "a.npy"
    for array, cause in [(np.array(["a"]), "text"), (np.zeros([1] * 9), "limit of 8")]:
        np.save(path, array)
        assert cause in read.complaint(path)
    np.save(path, np.ones((4, 4)))
    assert "truncated" in read.complaint(path.read_bytes()[:-1])
    assert "truncated" in read.complaint(gzip.compress(path.read_bytes()[:-1]))


@pytest.mark.parametrize("compressed", [False, True])
def test_matlab(read, tmp_path, compressed):
    path, matrix = tmp_path / "a.mat", np.array([[1, 0, 3], [4, 5, 0]])
    variables = {
        "a": np.int16(matrix),
        "s": {"b": matrix / 2},
        "t": scipy.sparse.csc_matrix(matrix / 4),
    }
    scipy.io.savemat(path, {**variables, "nm": [250, 260, 270]}, do_compression=compressed)
    assert "a, s.b, t and nm. Choose one with --variable" in read.complaint(path)
    for name, scale in [("a", 1), ("s.b", 2), ("t", 4)]:
        expected = dict(zip(["250", "260", "270"], (matrix.T / scale).tolist(), strict=True))
        assert read(path, "--variable", name).cells == expected
    assert "truncated" in read.complaint(path.read_bytes()[:-9], "--variable", "a")


def test_matlab_shape_beyond_the_file(read, tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"x": np.ones((2, 77))})
    whole = (tmp_path / "a.mat").read_bytes()
    assert "damaged" in read.complaint(whole.replace(b"M\0\0\0", b"M\0\1\0"))


def test_amino(read, real_data):
    readings = read(real_data("multiway/amino.mat")).found["readings"]
    assert readings == ["an array of 5 (mode1) x 201 (EmAx) x 61 (ExAx), with 0 missing cells"]
