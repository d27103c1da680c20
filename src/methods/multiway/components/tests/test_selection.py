"""The choice from a range of ranks, wherever in it the true one lies."""

import numpy as np
import pytest

from src.methods.multiway.components.planted import outer_sum, parafac_array, spoil
from tests.support import save

METHODS = ["parafac", "tucker", "parafac2"]


def choose(manyway, method, path, ranks):
    """The ranks chosen, and whether the fit is said to level off."""
    result = manyway(method, path, "--rank", ranks, "--no-report")
    chosen = {int(rank) for rank in str(result.statistics["rank"]).split(",")}
    return chosen, not any("level off" in warning for warning in result.warnings)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("rank", "ranks"), [(2, "1:2"), (1, "1:2"), (3, "1:3"), (3, "2:3"), (2, "2:3"), (2, "2:4")]
)
def test_the_true_rank_at_either_end(manyway, tmp_path, method, rank, ranks):
    path = save(tmp_path, parafac_array((12, 14, 10), rank)[0])
    assert choose(manyway, method, path, ranks) == ({rank}, True)


@pytest.mark.parametrize("method", METHODS)
def test_replicates_have_one_component(manyway, tmp_path, method):
    random = np.random.default_rng(1)
    signal = outer_sum([np.ones((12, 1)), np.ones((14, 1)), random.random((10, 1))])
    path = save(tmp_path, spoil(signal, 0.1, 0, random))
    assert choose(manyway, method, path, "1:3") == ({1}, True)


@pytest.mark.parametrize("method", METHODS)
def test_a_range_that_stops_short(manyway, tmp_path, method):
    path = save(tmp_path, parafac_array((12, 14, 10), 4, congruence=1e-6)[0])
    assert choose(manyway, method, path, "1:3") == ({3}, False)


@pytest.mark.parametrize("method", METHODS)
def test_a_range_that_ends_next_to_a_saturated_model(manyway, tmp_path, method):
    path = save(tmp_path, parafac_array((4, 4, 4), 2, noise=0.02, congruence=0.1)[0])
    assert choose(manyway, method, path, "1:3")[0] == {2}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("ranks", ["1:2", "1:4"])
def test_a_weak_component_well_above_the_noise(manyway, tmp_path, method, ranks):
    factors = parafac_array((12, 30, 20), 2, congruence=1e-6)[1]
    factors[0] *= [1, 0.07]
    path = save(tmp_path, spoil(outer_sum(factors), 0.08, 0, np.random.default_rng(1)))
    assert choose(manyway, method, path, ranks) == ({2}, True)


@pytest.mark.parametrize("ranks", ["1:2", "1:3"])
def test_a_degenerate_next_rank_counts_for_nothing(manyway, real_data, ranks):
    path = real_data("multiway/tv_ratings.csv")
    assert manyway("parafac", path, "--rank", ranks, "--center", "1,2").statistics["rank"] == 2


@pytest.mark.parametrize(("method", "rank"), [("parafac", 2), ("tucker", "2,2,2")])
def test_a_large_array_with_a_missing_band(manyway, tmp_path, method, rank):
    array = parafac_array((70, 64, 60), 2, nonnegative=True)[0]
    array[:, np.tri(64, 60, -15, dtype=bool)] = np.nan
    words = (method, save(tmp_path, array), "--no-report", "--rank")
    chosen, alone = manyway(*words, "1:3", "--threads=3"), manyway(*words, 2, "--threads=1")
    assert chosen.statistics["rank"] == rank
    assert chosen.statistics["loss"] == pytest.approx(alone.statistics["loss"], rel=1e-7)
