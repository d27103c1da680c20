import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal

from src.methods.multiway.hidden_parafac2.simulate import SEPARATED, simulate
from src.methods.multiway.parafac2.simulate import mean_congruence
from tests.support import numbers


@pytest.mark.parametrize("four_way", [False, True])
def test_finds_separate_classes_and_their_number_blind(manyway, tmp_path, four_way):
    design = simulate(1, 100, four_way=four_way, weights=SEPARATED)
    path = design.save(tmp_path)
    result = manyway("hidden-parafac2", path, "--rank", "2:4", "--k", "1:4")
    memberships = numbers(result, "memberships")
    assert (result.statistics["rank"], result.statistics["k"]) == (3, 3)
    assert len(result.table("selection")) == 12
    assert result.statistics["identification"] == "clear"
    ceiling = mean_congruence(design.ceiling, design.truth)
    assert mean_congruence(memberships, design.truth) > 0.97 * ceiling
    assert list(result.table("clusters")["cluster"]) == list(memberships.argmax(axis=1) + 1)
    assert numbers(manyway("predict", result.folder, path), "memberships") == pytest.approx(
        memberships
    )


def test_the_tables_give_the_likelihood_and_the_memberships(manyway, tmp_path):
    design = simulate(3, 60, four_way=False, weights=SEPARATED)
    result = manyway("hidden-parafac2", design.save(tmp_path), "--rank", 3, "--k", 3)
    centred = design.values - design.values.mean(axis=0)
    loadings, phi = numbers(result, "components-2"), numbers(result, "correlations")
    noise = result.statistics["noise_variance"] * np.eye(13)
    shares = np.load(result.folder / "model/shares.npy")[0]
    joint = np.log(shares) + np.transpose(
        [
            multivariate_normal.logpdf(centred, cov=loadings * w @ phi @ (loadings * w).T + noise)
            for w in numbers(result, "weights")
        ]
    )
    assert result.statistics["log_likelihood"] == pytest.approx(logsumexp(joint, axis=1).sum())
    assert numbers(result, "memberships") == pytest.approx(softmax(joint, axis=1))
    residual = np.sum((centred - numbers(result, "components-1") @ loadings.T) ** 2)
    assert residual == pytest.approx(np.sum(np.linalg.svd(centred)[1][3:] ** 2))
    assert result.statistics["fit"] == pytest.approx(1 - residual / np.sum(centred**2))


def test_says_when_classes_are_absent_or_weak(manyway, tmp_path):
    none = simulate(2, 100, four_way=False, weights=np.ones((3, 3))).save(tmp_path)
    assert "absent" in manyway("hidden-parafac2", none, "--rank", 3, "--k", 3).warnings[0]
    assert "absent" in manyway("hidden-parafac2", none, "--rank", 3, "--k", "1:3").stdout
    overlapping = simulate(0, 50, four_way=False).save(tmp_path)
    result = manyway("hidden-parafac2", overlapping, "--rank", 3, "--k", 5)
    assert "only weakly identified" in result.warnings[0]


@pytest.mark.parametrize(("four_way", "printed_fit"), [(False, 0.77), (True, 0.74)])
def test_wals_gives_the_printed_fits(manyway, tmp_path, four_way, printed_fit):
    design = simulate(4, 50, four_way=four_way)
    start = design.truth + np.random.default_rng(4).random(design.truth.shape)
    np.save(tmp_path / "start.npy", start)
    command = (
        "hidden-parafac2",
        design.save(tmp_path),
        "--rank",
        3,
        "--k",
        5,
        "--estimator",
        "wals",
    )
    result = manyway(*command, "--fuzziness", 1.3, "--memberships", tmp_path / "start.npy")
    assert result.statistics["fit"] == pytest.approx(printed_fit, abs=0.02)
    assert 0.6 < mean_congruence(numbers(result, "memberships"), design.truth) < 0.9


def test_wals_starts_from_labelled_classes_in_any_order(manyway, tmp_path):
    design = simulate(5, 30, four_way=False, weights=SEPARATED, noise=0)
    classes = pd.DataFrame({"label": range(1, 91), "cluster": design.truth.argmax(axis=1)})
    classes.sample(frac=1, random_state=5).to_csv(tmp_path / "start.csv", index=False)
    command = (
        "hidden-parafac2",
        design.save(tmp_path),
        "--rank",
        3,
        "--memberships",
        tmp_path / "start.csv",
    )
    result = manyway(*command, "--k", 3, "--estimator", "wals")
    assert result.statistics["fit"] > 0.999
    assert mean_congruence(numbers(result, "memberships"), design.truth) > 0.95
    assert "3 classes, but --k is 4" in manyway.error(*command, "--k", 4, "--estimator", "wals")
    assert "--estimator wals" in manyway.error(*command, "--k", 3, status=2)


def test_errors_name_their_cause(manyway, tmp_path):
    exact = simulate(6, 10, four_way=False, noise=0).save(tmp_path)
    assert "span only 3" in manyway.error("hidden-parafac2", exact, "--rank", 4, "--k", 2)
    assert "only 13 variables" in manyway.error("hidden-parafac2", exact, "--rank", 14, "--k", 2)
    assert "needs at least 80" in manyway.error("hidden-parafac2", exact, "--rank", 3, "--k", 20)
    np.save(tmp_path / "zeros.npy", np.zeros((20, 3, 3)))
    assert "zero" in manyway.error("hidden-parafac2", tmp_path / "zeros.npy", "--rank", 1, "--k", 2)
