import numpy as np
import pandas as pd
import pytest
from scipy.optimize import nnls

from src.methods.multiway.components.planted import multiply_modes, outer_sum, parafac_array
from src.methods.multiway.components.tests.reading import (
    factors_of,
    fit_of,
    unfold,
    unit,
    worst_congruence,
)
from tests.support import numbers, save


def design(factors, mode):
    """What one level's cells are regressed on."""
    others = factors[:mode] + factors[mode + 1 :]
    return unfold(outer_sum([np.eye(factors[0].shape[1]), *others]), 0).T


def assert_no_mode_can_improve(array, factors, nonnegative=()):
    fit = fit_of(array, outer_sum(factors))
    for mode in range(array.ndim):
        patterns, rows = design(factors, mode), []
        for cells in unfold(array, mode):
            seen = ~np.isnan(cells)
            if mode in nonnegative:
                rows.append(nnls(patterns[seen], cells[seen])[0])
            else:
                rows.append(np.linalg.lstsq(patterns[seen], cells[seen], rcond=None)[0])
        assert fit_of(unfold(array, mode), np.array(rows) @ patterns.T) < fit + 1e-9


@pytest.mark.parametrize(
    ("shape", "rank", "planting"),
    [
        ((6, 5, 4), 2, {}),
        ((40, 31, 23), 9, {}),
        ((30, 30, 30), 4, {"congruence": 0.9, "noise": 0.02}),
        ((25, 2, 3, 21), 4, {}),
        ((4, 5, 6, 3, 7), 3, {"missing": 0.2}),
        ((35, 30, 25), 3, {"missing": 0.3}),
        ((20, 18, 16), 3, {"missing": 0.8}),
        ((3, 4, 300), 3, {"missing": 0.05, "noise": 0.03}),
    ],
)
def test_planted_components_are_found(manyway, tmp_path, shape, rank, planting):
    array, truth = parafac_array(shape, rank, **planting)
    result = manyway("parafac", save(tmp_path, array), "--rank", rank)
    factors = factors_of(result, len(shape))
    assert result.statistics["fit"] == pytest.approx(fit_of(array, outer_sum(factors)), abs=1e-12)
    assert result.statistics["fit"] > fit_of(array, outer_sum(truth))
    assert result.table("starts").fit.max() == pytest.approx(result.statistics["fit"], abs=1e-8)
    assert worst_congruence(factors, truth) > 0.98
    assert_no_mode_can_improve(array, factors)
    assert np.all(np.diff(np.linalg.norm(factors[0], axis=0)) < 0)
    for factor in factors[1:]:
        np.testing.assert_allclose(np.linalg.norm(factor, axis=0), 1)
        assert np.all((factor * abs(factor)).sum(0) > 0)


@pytest.mark.parametrize("unit_of_data", [1e-60, 1, 1e60])
def test_an_exact_array_in_any_unit(manyway, tmp_path, unit_of_data):
    array, truth = parafac_array((20, 15, 12), 3, noise=0)
    path = save(tmp_path, array * unit_of_data)
    assert worst_congruence(factors_of(manyway("parafac", path, "--rank", 3)), truth) > 1 - 1e-12
    assert manyway("parafac", path, "--rank", "1:5").statistics["rank"] == 3
    assert "rank 3 already fits" in manyway.error("parafac", path, "--rank", 4)


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize(("modes", "constrained"), [("all", (0, 1, 2)), ("1,3", (0, 2))])
def test_nonnegative_modes(manyway, tmp_path, modes, constrained, missing):
    array, truth = parafac_array((32, 28, 24), 4, nonnegative=True, missing=missing)
    path = save(tmp_path, array)
    result = manyway("parafac", path, "--rank", 4, "--nonnegative", modes)
    factors = factors_of(result)
    assert all(factors[mode].min() == 0 for mode in constrained)
    assert worst_congruence(factors, truth) > 0.99
    assert_no_mode_can_improve(array, factors, constrained)
    scores = numbers(manyway("predict", result.folder, path), "predictions")
    np.testing.assert_allclose(scores, factors[0], atol=1e-3)


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize(("modes", "constrained"), [("2", (1,)), ("all", (0, 1, 2))])
def test_orthogonal_modes(manyway, tmp_path, modes, constrained, missing):
    noise = parafac_array((20, 15, 12), 30, missing=missing)[0] / 2000
    truth = [np.linalg.qr(factor)[0] for factor in parafac_array((20, 15, 12), 3)[1]]
    truth[0] *= [3, 2, 1]
    array = outer_sum(truth) + noise
    factors = factors_of(
        manyway("parafac", save(tmp_path, array), "--rank", 3, "--orthogonal", modes)
    )
    for mode in constrained:
        columns = unit(factors[mode])
        np.testing.assert_allclose(columns.T @ columns, np.eye(3), atol=1e-12)
    assert fit_of(array, outer_sum(factors)) > fit_of(array, outer_sum(truth))
    assert worst_congruence(factors, truth) > 0.99


def test_diagnostics_match_their_definitions(manyway, tmp_path):
    array = parafac_array((9, 8, 7), 3, noise=0.5, missing=0.1)[0]
    result = manyway("parafac", save(tmp_path, array), "--rank", 3, "--residuals")
    factors = factors_of(result)
    residuals = array - outer_sum(factors)
    for mode, factor in enumerate(factors):
        table = result.table(f"diagnostics-{mode + 1}")
        np.testing.assert_allclose(table.leverage, np.diag(factor @ np.linalg.pinv(factor)))
        np.testing.assert_allclose(table.residual, np.nansum(unfold(residuals, mode) ** 2, 1))
    np.testing.assert_allclose(result.table("residuals").residual, residuals[~np.isnan(array)])
    share = np.cbrt(np.linalg.norm(factors[0], axis=0))
    inverses = [np.linalg.pinv(unit(factor) * share) for factor in factors]
    excess = multiply_modes(np.nan_to_num(residuals), inverses)
    assert result.statistics["core_consistency"] == pytest.approx(100 - 100 * (excess**2).sum() / 3)


def test_a_range_of_ranks_with_split_halves(manyway, tmp_path):
    path = save(tmp_path, parafac_array((24, 12, 10), 3, noise=0.3)[0])
    result = manyway("parafac", path, "--rank", "1:5", "--split-half")
    selection = result.table("selection").set_index("rank")
    assert result.statistics["rank"] == selection.chosen.idxmax() == 3
    assert selection.split_half[3] > 0.95 > selection.split_half[4]
    assert selection.fit.is_monotonic_increasing
    alone = manyway("parafac", path, "--rank", 3)
    np.testing.assert_array_equal(factors_of(alone)[0], factors_of(result)[0])


def test_halves_that_are_too_small(manyway, tmp_path):
    path = save(tmp_path, parafac_array((1, 6, 5), 1)[0])
    result = manyway("parafac", path, "--rank", 1, "--split-half")
    assert "too little" in result.warnings[0] and "split_half" not in result.statistics


def test_ranks_that_the_data_cannot_support(manyway, tmp_path):
    path = save(tmp_path, -np.random.default_rng(1).random((4, 3, 2)))
    assert "cannot support rank 7" in manyway.error("parafac", path, "--rank", 7)
    assert "mode3 has room for 2" in manyway.error("parafac", path, "--rank", 3, "--orthogonal", 3)
    assert "vanishes" in manyway.error("parafac", path, "--rank", 1, "--nonnegative", "all")


def test_amino_acids(manyway, real_data):
    result = manyway("parafac", real_data("multiway/amino.csv"), "--rank", "1:4")
    assert result.statistics["fit"] == pytest.approx(0.99937257, abs=1e-8)
    concentrations = pd.read_csv(real_data("multiway/amino_concentrations.csv"), index_col=0)
    assert worst_congruence(factors_of(result, 1), [concentrations.to_numpy()]) > 0.997


def test_degenerate_tv_ratings(manyway, real_data):
    words = ("parafac", real_data("multiway/tv_ratings.csv"), "--center", "scale,programme")
    result = manyway(*words, "--rank", 3)
    assert result.statistics["triple_congruence"] < -0.99
    assert "degenerate: components 1 and 2" in result.warnings[0]
    assert not manyway(*words, "--rank", 3, "--orthogonal", "programme").warnings
