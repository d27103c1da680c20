import numpy as np
import pytest
from scipy.linalg import expm

from src.methods.multiway.components.planted import (
    multiply_modes,
    outer_sum,
    parafac_array,
    tucker_array,
)
from src.methods.multiway.components.tests.reading import fit_of, unfold, unit
from tests.support import numbers, save


def read_model(result, shape):
    factors = [
        numbers(result, f"components-{mode}")
        if (result.folder / f"components-{mode}.csv").exists()
        else np.eye(extent)
        for mode, extent in enumerate(shape, 1)
    ]
    core = result.table("core").value.to_numpy().reshape([factor.shape[1] for factor in factors])
    return core, factors


@pytest.mark.parametrize(
    ("shape", "ranks", "asked", "missing"),
    [
        ((12, 10, 8), (4, 3, 2), "4,3,2", 0),
        ((70, 60, 50), (9, 9, 9), "9", 0),
        ((9, 4, 5, 11), (3, 2, 2, 3), "3,2,2,3", 0),
        ((12, 10, 8), (3, 2, 8), "3,2,0", 0),
        ((12, 10, 8), (12, 2, 2), "12,2,2", 0),
        ((6, 10, 8), (6, 3, 8), "0,3,0", 0),
        ((16, 14, 12), (2, 3, 4), "2,3,4", 0.4),
        ((16, 14, 12), (3, 14, 12), "3,0,0", 0.1),
    ],
)
def test_the_tables_rebuild_an_optimal_model(manyway, tmp_path, shape, ranks, asked, missing):
    array, signal = tucker_array(shape, ranks, noise=0.3, missing=missing)
    result = manyway("tucker", save(tmp_path, array), "--rank", asked)
    core, factors = read_model(result, shape)
    model = multiply_modes(core, factors)
    assert result.statistics["fit"] == pytest.approx(fit_of(array, model), abs=1e-12)
    assert result.statistics["fit"] > fit_of(array, signal)
    np.testing.assert_allclose(
        result.table("diagnostics-2").residual, np.nansum(unfold(array - model, 1) ** 2, 1)
    )
    # Given the other modes, each one's best subspace is that of a singular value decomposition.
    filled = np.where(np.isnan(array), model, array)
    for mode, rank in enumerate(ranks):
        projections = [np.linalg.qr(factor)[0].T for factor in factors]
        projections[mode] = np.eye(shape[mode])
        values = np.linalg.svd(unfold(multiply_modes(filled, projections), mode), compute_uv=False)
        assert (values[:rank] ** 2).sum() == pytest.approx(
            (model**2).sum(), rel=1e-5 * missing + 1e-8
        )


@pytest.mark.parametrize("method", ["tucker", "parafac"])
def test_weak_components_do_not_cling_to_the_first_imputation(manyway, tmp_path, method):
    array, truth = parafac_array((50, 50, 50), 5, congruence=0.9, noise=0.03, missing=0.3)
    result = manyway(method, save(tmp_path, array), "--rank", 5, "--starts", 1, "--iterations", 30)
    assert result.statistics["fit"] > fit_of(array, outer_sum(truth))


def simplicity(core, factors, rotation):
    def kurtosis(values, varimax):
        spread = (values**4).mean() - varimax * ((values**2).mean(0) ** 2).mean()
        return spread / (values**2).mean() ** 2

    of_components = sum(kurtosis(factor, True) for factor in factors)
    return (rotation != "components") * kurtosis(core, False) + (rotation != "core") * of_components


@pytest.mark.parametrize("rotation", ["components", "core", "both"])
def test_rotation_simplifies_and_keeps_the_model(manyway, tmp_path, rotation):
    shape = (12, 10, 8)
    path = save(tmp_path, tucker_array(shape, (3, 3, 2))[0])
    plain = read_model(manyway("tucker", path, "--rank", "3,3,2"), shape)
    result = manyway("tucker", path, "--rank", "3,3,2", "--rotate", rotation)
    core, factors = read_model(result, shape)
    np.testing.assert_allclose(multiply_modes(core, factors), multiply_modes(*plain), atol=1e-10)
    core = result.table("core").weight.to_numpy().reshape(core.shape)
    factors[0] = unit(factors[0])
    random = np.random.default_rng(1)
    for _ in range(20):
        steps = [random.normal(0, 1e-3, (rank, rank)) for rank in core.shape]
        turns = [expm(step - step.T) for step in steps]
        turned = [factor @ turn.T for factor, turn in zip(factors, turns, strict=True)]
        nearby = simplicity(multiply_modes(core, turns), turned, rotation)
        assert nearby < simplicity(core, factors, rotation)


@pytest.mark.parametrize(
    ("shape", "planting"),
    [
        ((14, 12, 10), {}),
        ((50, 40, 30), {}),
        ((14, 12, 10), {"noise": 0}),
        ((9, 9, 9), {"missing": 0.1}),
    ],
)
def test_the_hull_finds_planted_ranks(manyway, tmp_path, shape, planting):
    path = save(tmp_path, tucker_array(shape, (3, 2, 2), **planting)[0])
    result = manyway("tucker", path, "--rank", "1:4,1:3,1:3")
    chosen = result.table("selection").query("chosen == 1").iloc[0]
    assert result.statistics["rank"] == chosen.label == "3,2,2"
    assert chosen.fit == pytest.approx(result.statistics["fit"], abs=1e-6)


def test_ranks_that_the_data_cannot_support(manyway, tmp_path):
    path = save(tmp_path, tucker_array((8, 7, 6), (2, 2, 2), noise=0)[0])
    assert "mode3, which has 6 levels" in manyway.error("tucker", path, "--rank", "3,3,7")
    assert "product of the other ranks, 4" in manyway.error("tucker", path, "--rank", "5,2,2")
    assert "component is empty" in manyway.error("tucker", path, "--rank", "3,2,2")
    assert "has 3 modes" in manyway.error("tucker", path, "--rank", "2,2", status=2)


def test_one_start_suffices_only_if_it_leaves_noise(manyway, tmp_path):
    random = np.random.default_rng(1)
    factors = [np.linalg.qr(random.normal(size=(extent, 5)))[0] for extent in (150, 150, 50)]
    sizes = 0.4 ** np.arange(5)
    core = np.einsum("pqr,p,q,r->pqr", random.normal(size=(5, 5, 5)), sizes, sizes, sizes)
    signal = multiply_modes(core, factors)
    path = save(tmp_path, signal + random.normal(size=signal.shape) * 0.1 * signal.std())
    quick = manyway("tucker", path, "--rank", 5).statistics
    thorough = manyway("tucker", path, "--rank", 5, "--starts", 4).statistics
    assert quick["starts"] == 1 and quick["fit"] == pytest.approx(thorough["fit"], abs=1e-8)
    for too_few in ("3,5,5", "5,5,3"):
        assert manyway("tucker", path, "--rank", too_few).statistics["starts"] > 1


def test_components_of_noise_converge_sooner_than_by_plain_iteration(manyway, tmp_path):
    """Without over-relaxation this optimum takes 153 iterations."""
    array = np.random.default_rng(0).normal(size=60 * 50 * 40 + 36000)[-36000:]
    array = array.reshape(20, 15, 12, 10)
    result = manyway("tucker", save(tmp_path, array), "--rank", 3, "--no-report")
    assert result.statistics["converged"]
    assert result.statistics["iterations"] < 125
    projections = [np.linalg.qr(factor)[0].T for factor in read_model(result, array.shape)[1]]
    rest = unfold(multiply_modes(array, [np.eye(20), *projections[1:]]), 0)
    best = (np.linalg.svd(rest, compute_uv=False)[:3] ** 2).sum()
    assert result.statistics["loss"] == pytest.approx((array**2).sum() - best, rel=1e-8)
