"""Arrays with one mode far longer than the others."""

import subprocess
import sys

import numpy as np
import pytest

from src.methods.multiway.components.planted import multiply_modes, outer_sum, parafac_array
from src.methods.multiway.components.tests.reading import factors_of, fit_of, unit, worst_congruence
from tests.support import save


@pytest.mark.parametrize("shape", [(14001, 4, 5), (4, 14001, 5), (4, 5, 14001)])
def test_the_tables_rebuild_the_best_model(manyway, tmp_path, shape):
    array, truth = parafac_array(shape, 3, congruence=0.3)
    path = save(tmp_path, array)
    parafac = manyway("parafac", path, "--rank", 3, "--no-report")
    assert worst_congruence(factors_of(parafac), truth) > 0.97
    assert fit_of(array, outer_sum(factors_of(parafac))) == pytest.approx(parafac.statistics["fit"])
    assert parafac.table("starts").fit.max() == pytest.approx(parafac.statistics["fit"], abs=1e-9)

    tucker = manyway("tucker", path, "--rank", "2:4", "--no-report")
    factors = factors_of(tucker)
    model = multiply_modes(tucker.table("core").value.to_numpy().reshape(3, 3, 3), factors)
    assert fit_of(array, model) == pytest.approx(tucker.statistics["fit"])
    assert tucker.statistics["fit"] >= parafac.statistics["fit"]
    for factor in map(unit, factors):
        np.testing.assert_allclose(factor.T @ factor, np.eye(3), atol=1e-10)


def loss_of_best_scores(array, patterns, mode):
    """Of the least-squares fit of each level's observed cells by the patterns."""
    levels = np.moveaxis(array, mode, 0).reshape(array.shape[mode], -1)
    designs = ~np.isnan(levels)[:, :, None] * patterns
    values = np.nan_to_num(levels)[:, :, None]
    return np.sum((values - designs @ (np.linalg.pinv(designs) @ values)) ** 2)


@pytest.mark.parametrize(("mode", "missing"), [(0, 0.2), (1, 0.55), (2, 0.2)])
def test_gaps_leave_a_least_squares_optimum(manyway, tmp_path, mode, missing):
    array, truth = parafac_array(np.roll([1501, 6, 5], mode), 2, missing=missing, congruence=0.3)
    path = save(tmp_path, array)
    parafac = manyway("parafac", path, "--rank", 2, "--residuals", "--no-report")
    loss, factors = parafac.statistics["loss"], factors_of(parafac)
    residuals = array - outer_sum(factors)
    assert loss == pytest.approx(np.nansum(residuals**2))
    np.testing.assert_allclose(
        parafac.table("residuals").residual, residuals[~np.isnan(array)], atol=1e-12
    )
    for n in range(3):
        by_level = np.nansum(np.moveaxis(residuals, n, 0) ** 2, axis=(1, 2))
        np.testing.assert_allclose(parafac.table(f"diagnostics-{n + 1}").residual, by_level)
        a, b = factors[:n] + factors[n + 1 :]
        assert loss_of_best_scores(array, (a[:, None] * b).reshape(-1, 2), n) == pytest.approx(loss)
    assert worst_congruence(factors, truth) > 0.95

    tucker = manyway("tucker", path, "--rank", 2, "--no-report")
    factors = factors_of(tucker)
    model = multiply_modes(tucker.table("core").value.to_numpy().reshape(2, 2, 2), factors)
    assert np.nansum((array - model) ** 2) == pytest.approx(tucker.statistics["loss"])
    assert tucker.statistics["loss"] <= loss * (1 + 1e-8)
    for factor in map(unit, factors):
        np.testing.assert_allclose(factor.T @ factor, np.eye(2), atol=1e-8)


def test_a_long_mode_with_gaps_left_whole_on_any_threads(manyway, tmp_path):
    array = parafac_array((4, 4001, 5), 2, missing=0.2)[0]
    words = ("tucker", save(tmp_path, array), "--rank", "1:3,0,2", "--no-report", "--threads")
    one, three = manyway(*words, 1), manyway(*words, 3)
    assert one.statistics == three.statistics
    assert one.statistics["rank"] == "2,0,2"
    first, last = (one.table(f"components-{n}").filter(like="component") for n in (1, 3))
    best = loss_of_best_scores(array, np.kron(first, last), 1)
    assert one.statistics["loss"] == pytest.approx(best)


def test_a_non_negative_component_that_few_levels_have_is_found(manyway, tmp_path):
    random = np.random.default_rng(1)
    truth = [random.random((extent, 3)) ** 2 for extent in (5000, 12, 12)]
    truth[0][:, 2] = 0
    truth[0][[17, 2001, 4444], 2] = 30
    array = outer_sum(truth) + random.normal(0, 0.01, (5000, 12, 12))
    result = manyway(
        "parafac", save(tmp_path, array), "--rank=3", "--nonnegative=all", "--no-report"
    )
    assert worst_congruence(factors_of(result), truth) > 0.99


def test_a_slow_fit_moves_to_the_basis_of_a_fairly_long_mode(manyway, tmp_path):
    array = parafac_array((12, 900, 12), 2)[0]
    result = manyway("parafac", save(tmp_path, array), "--rank=4", "--starts=2", "--no-report")
    assert fit_of(array, outer_sum(factors_of(result))) == pytest.approx(result.statistics["fit"])
    assert result.table("starts").fit.max() == pytest.approx(result.statistics["fit"], abs=1e-9)


def test_constraints_and_a_long_mode_left_whole(manyway, tmp_path):
    path = save(tmp_path, parafac_array((4, 14001, 5), 2, congruence=0.3)[0])
    loadings = factors_of(manyway("parafac", path, "--rank", 2, "--orthogonal", 2))[1]
    np.testing.assert_allclose(loadings.T @ loadings, np.eye(2), atol=1e-10)
    assert factors_of(manyway("parafac", path, "--rank", 2, "--nonnegative", 2))[1].min() >= 0
    assert manyway("tucker", path, "--rank", "1:3,0,1:3").statistics["rank"] == "2,0,2"


@pytest.mark.parametrize("method", ["parafac", "tucker"])
@pytest.mark.parametrize("missing", [0, 0.1])
def test_exact_data_support_no_more_components(manyway, tmp_path, method, missing):
    path = save(tmp_path, parafac_array((4, 2001, 5), 2, noise=0, missing=missing)[0])
    assert "cannot support rank 3" in manyway.error(method, path, "--rank", 3)


@pytest.mark.parametrize(("method", "missing"), [("parafac", 0.2), ("tucker", 0)])
def test_memory_stays_within_three_times_the_array(manyway, tmp_path, method, missing):
    path = save(tmp_path, parafac_array((4, 300000, 5), 3, missing=missing)[0])
    words = [manyway.path, method, path, "--rank=3", "--quiet", "--out", manyway.new_folder()]
    # A child of this process would inherit its peak.
    script = (
        "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    kilobytes = subprocess.check_output([sys.executable, "-c", script, *words])
    assert 1 < 1024 * int(kilobytes) / path.stat().st_size < 3
