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


def test_constraints_and_a_long_mode_left_whole(manyway, tmp_path):
    path = save(tmp_path, parafac_array((4, 14001, 5), 2, congruence=0.3)[0])
    loadings = factors_of(manyway("parafac", path, "--rank", 2, "--orthogonal", 2))[1]
    np.testing.assert_allclose(loadings.T @ loadings, np.eye(2), atol=1e-10)
    assert factors_of(manyway("parafac", path, "--rank", 2, "--nonnegative", 2))[1].min() >= 0
    assert manyway("tucker", path, "--rank", "1:3,0,1:3").statistics["rank"] == "2,0,2"


@pytest.mark.parametrize("method", ["parafac", "tucker"])
def test_exact_data_support_no_more_components(manyway, tmp_path, method):
    path = save(tmp_path, parafac_array((4, 14001, 5), 2, noise=0)[0])
    assert "cannot support rank 3" in manyway.error(method, path, "--rank", 3)


@pytest.mark.parametrize("method", ["parafac", "tucker"])
def test_memory_stays_within_three_times_the_array(manyway, tmp_path, method):
    path = save(tmp_path, parafac_array((4, 300000, 5), 3)[0])
    words = [manyway.path, method, path, "--rank=3", "--quiet", "--out", manyway.new_folder()]
    # A child of this process would inherit its peak.
    script = (
        "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    kilobytes = subprocess.check_output([sys.executable, "-c", script, *words])
    assert 1 < 1024 * int(kilobytes) / path.stat().st_size < 3
