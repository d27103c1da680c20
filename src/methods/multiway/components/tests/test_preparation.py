"""Preparing an array, and preparing new samples in the same way."""

import numpy as np
import pandas as pd
import pytest

from src.methods.multiway.components.planted import (
    fluorescence,
    outer_sum,
    parafac_array,
    write_long,
)
from src.methods.multiway.components.tests.reading import factors_of, fit_of, worst_congruence
from tests.support import numbers, save

EXAMPLE = "examples/fluorescence.csv"
MODES = {"who": list("gcaebfd"), "nm": [410, 400, 420, 430, 440, 450], "when": list("zyxwv")}


@pytest.fixture
def array():
    return parafac_array((7, 6, 5), 2, missing=0.05)[0] + 3


@pytest.fixture
def table(tmp_path, array):
    return write_long(tmp_path / "long.csv", array, MODES)


def assert_fitted_to(result, array):
    assert result.statistics["fit"] == pytest.approx(fit_of(array, outer_sum(factors_of(result))))
    assert result.statistics["missing_cells"] == np.isnan(array).sum()
    means = np.broadcast_to(
        np.nansum(array, 0) / np.maximum((array == array).sum(0), 1), array.shape
    )
    assert result.statistics["means_fit"] == pytest.approx(fit_of(array, means), abs=1e-12)


def test_data_are_fitted_as_given(manyway, table, array):
    result = manyway("parafac", table, "--rank", 2)
    assert_fitted_to(result, array)
    assert list(result.table("components-1").label) == MODES["who"]


def test_centring_comes_before_scaling(manyway, table, array):
    array -= np.nanmean(array, 0)
    array -= np.nanmean(array, 2, keepdims=True)
    array /= np.sqrt(np.nanmean(array**2, (0, 2), keepdims=True))
    assert_fitted_to(
        manyway("parafac", table, "--rank", 2, "--scale", "NM", "--center", "who,3"), array
    )


def test_scaling_settles_within_several_modes(manyway, table):
    result = manyway("parafac", table, "--rank", 2, "--scale", "1,2", "--residuals")
    cells = result.table("residuals")
    for mode in ("who", "nm"):
        squares = ((cells.fitted + cells.residual) ** 2).groupby(cells[mode]).mean()
        np.testing.assert_allclose(squares, 1, atol=1e-8)


def test_exclusion_takes_labels_and_ranges(manyway, table, array):
    result = manyway("parafac", table, "--rank", 2, "--exclude", "who=c,B;nm=425:440")
    assert_fitted_to(result, np.delete(np.delete(array, [1, 4], 0), [3, 4], 1))


def test_masks_in_every_form(manyway, tmp_path, table, array):
    marks = np.zeros(array.shape)
    marks[:, 1, 3] = marks[:, 4, 0] = 1
    array[marks == 1] = np.nan
    (tmp_path / "list.csv").write_text("When,nm\nw,400.0\nz,440\n")
    for mask in (
        tmp_path / "list.csv",
        save(tmp_path, marks, "whole"),
        save(tmp_path, marks[0].astype(bool), "sample"),
        write_long(tmp_path / "marks.csv", marks, MODES),
    ):
        assert_fitted_to(manyway("parafac", table, "--rank", 2, "--mask", mask), array)


def test_masking_scatter_uncovers_the_fluorophores(manyway):
    array, truth, labels = fluorescence()
    emission, excitation = np.ix_(labels["emission"], labels["excitation"])
    raman = 1e7 / (1e7 / excitation - 3400)
    array[:, (abs(emission - excitation) <= 12) | (abs(emission - raman) <= 9)] = np.nan
    masked = manyway("parafac", EXAMPLE, "--rank", 3, "--scatter", "12,9")
    assert_fitted_to(masked, array)
    assert worst_congruence(factors_of(masked), truth) > 0.999
    assert worst_congruence(factors_of(manyway("parafac", EXAMPLE, "--rank", 3)), truth) < 0.9


@pytest.mark.parametrize("method", ["parafac", "tucker"])
@pytest.mark.parametrize("scale", ["excitation", "1,2"])
def test_predict_repeats_the_preparation(manyway, tmp_path, method, scale):
    (tmp_path / "mask.csv").write_text("sample,emission\ns02,346\ns05,400\n")
    fitted = manyway(
        *(method, EXAMPLE, "--rank", 3, "--scatter", 12, "--center", "1,3", "--scale", scale),
        *("--exclude", "emission=440:460", "--mask", tmp_path / "mask.csv", "--tolerance", 1e-13),
    )
    some = pd.read_csv(EXAMPLE).query("sample in ['s05', 's02', 's09']").iloc[::-1]
    some[["excitation", "sample", "emission", "value"]].to_csv(tmp_path / "new.csv", index=False)
    new = manyway("predict", fitted.folder, tmp_path / "new.csv")
    assert list(new.table("predictions").label) == ["s09", "s05", "s02"]
    assert not new.warnings
    for ours, theirs in (("predictions", "components-1"), ("diagnostics-1", "diagnostics-1")):
        np.testing.assert_allclose(
            numbers(new, ours), numbers(fitted, theirs)[[8, 4, 1]], rtol=1e-4, atol=1e-4
        )


def test_predict_takes_one_bare_sample(manyway, tmp_path, table, array):
    fitted = manyway("parafac", table, "--rank", 2, "--exclude", "nm=400", "--center", 1)
    new = manyway("predict", fitted.folder, save(tmp_path, array[2]))
    np.testing.assert_allclose(numbers(new, "predictions")[0], factors_of(fitted)[0][2], rtol=1e-3)
    assert "same shape" in manyway.error("predict", fitted.folder, save(tmp_path, array[:, :4]))


def test_an_empty_sample_gets_no_scores(manyway, tmp_path, table, array):
    fitted = manyway("parafac", table, "--rank", 2)
    array[1] = np.nan
    new = manyway("predict", fitted.folder, save(tmp_path, array))
    assert list(np.isnan(numbers(new, "predictions")).any(1)) == [i == 1 for i in range(7)]
    assert "left empty" in new.warnings[0]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--center", "where"), 'no mode "where". The modes are who, nm and when'),
        (("--exclude", "who=q"), 'who has no level "q"'),
        (("--exclude", "a"), "does not name a mode"),
        (("--exclude", "who=*"), "every level of who"),
        (("--scatter", 10), "wavelengths"),
    ],
)
def test_mistaken_options(manyway, table, words, message):
    assert message in manyway.error("parafac", table, "--rank", 1, *words, status=2)


@pytest.mark.parametrize("method", ["parafac", "tucker"])
def test_arrays_that_cannot_be_fitted(manyway, tmp_path, method, table, array):
    def error(values, *words):
        return manyway.error(method, save(tmp_path, values), "--rank", 1, *words)

    assert "every cell is zero" in error(np.zeros((3, 4, 5)))
    assert "zero after centring" in error(np.full((3, 4, 5), 0.1), "--center", 1, "--scale", 2)
    assert "too large" in error(array * 1e200)
    array[:, 2] = np.nan
    assert "--exclude 'mode2=3'" in error(array)
    table.write_text(table.read_text() + "g,400,x,1\n")
    assert "line 212" in manyway.error(method, table, "--rank", 1)
