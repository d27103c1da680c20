"""On small random cases every model reaches the optimum, and its tables say what it found."""

import os

import numpy as np
import pytest

from src.methods.multiway.hiclas.tests.oracle import (
    all_arrays,
    fitted_by,
    identity_core,
    least_loss,
    model_of,
    quasi_order,
    stated_order,
)
from tests.support import save

SEEDS = range(int(os.environ.get("MANYWAY_TEST_SEEDS", "1")))


def random_cells(seed, shape, top=1):
    random = np.random.default_rng(seed)
    cells = random.integers(0, top + 1, shape).astype(float)
    cells.flat[:2] = 0, top
    cells.flat[random.integers(2, cells.size)] = np.nan
    return cells


def fit(manyway, cells, words, power=1):
    result = manyway("hiclas", save(manyway.folder, cells), *words.split(), "--no-report")
    fitted = fitted_by(result, cells.shape)
    loss = result.statistics["loss"]
    assert np.nansum(np.abs(fitted - cells) ** power) == pytest.approx(loss)
    if result.statistics.get("closed"):
        for mode in range(cells.ndim):
            assert (stated_order(result, mode) == quasi_order(fitted, mode)).all()
    return result


def capped(cores, most):
    return np.array([core for core in cores if len(set(core.flat) - {0}) <= most])


RATING_CORES = all_arrays((2, 2), range(4))

BINARY = [
    ("--rank 3", (9, 4), identity_core(3, 2)),
    ("--rank 2", (5, 6), identity_core(2, 2)),
    ("--rank 2", (6, 3, 3), identity_core(2, 3)),
    ("--rank 2", (4, 2, 2, 2), identity_core(2, 4)),
    ("--rank 2,2,2 --model tucker3", (5, 2, 3), all_arrays((2, 2, 2))),
    ("--rank 2,1 --model tucker2", (5, 3, 2), all_arrays((2, 1, 2))),
]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("words", "shape", "cores"), BINARY, ids=[case[0] for case in BINARY])
def test_binary_models_in_both_forms(manyway, seed, words, shape, cores):
    cells = random_cells(seed, shape)
    least = least_loss(cells, cores)
    assert fit(manyway, cells, words).statistics["loss"] == least
    assert fit(manyway, 1 - cells, f"{words} --conjunctive").statistics["loss"] == least


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("words", "cores", "power", "operator"),
    [
        ("--model rating", RATING_CORES, 1, "max"),
        ("--model rating --loss l2", RATING_CORES, 2, "max"),
        ("--model rating --core-values 1", capped(RATING_CORES, 1), 1, "max"),
        ("--model rating --operator sum", RATING_CORES, 1, "sum"),
        ("--model real --loss l1", RATING_CORES, 1, "max"),  # medians are values of the data
    ],
    ids=range(5),
)
def test_rating_models(manyway, seed, words, cores, power, operator):
    cells = random_cells(seed, (6, 4), top=3)
    result = fit(manyway, cells, f"--rank 2 {words}", power)
    assert result.statistics["loss"] == pytest.approx(least_loss(cells, cores, power, operator))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("operator", ["max", "sum"])
@pytest.mark.parametrize("power", [1, 2])
def test_real_cores_beat_every_core_on_a_grid(manyway, seed, operator, power):
    cells = np.random.default_rng(seed).random((5, 3)) * 2
    result = fit(
        manyway, cells, f"--rank 2 --model real --operator {operator} --loss l{power}", power
    )
    cores = all_arrays((2, 2), np.linspace(0, 2, 5))
    assert result.statistics["loss"] <= least_loss(cells, cores, power, operator)


def is_guttman(matrix):
    return (np.diff(matrix, axis=1) <= 0).all()


def is_partition(matrix):
    return (matrix.sum(axis=1) == 1).all()


def is_consecutive(matrix):
    return ((np.diff(matrix, axis=0, prepend=0) == 1).sum(axis=0) <= 1).all()


def has_ones(least):
    return lambda matrix: (matrix.sum(axis=0) >= least).all()


def both(first, second):
    return lambda matrix: first(matrix) and second(matrix)


CONSTRAINTS = {
    "1:guttman": {0: is_guttman},
    "2:partition": {1: is_partition},
    "1:partition,2:guttman": {0: is_partition, 1: is_guttman},
    "1:consecutive,2:consecutive": {0: is_consecutive, 1: is_consecutive},
    "2:min-ones=3": {1: has_ones(3)},
    "1:min-ones=4:2": {0: lambda matrix: matrix[:, 1].sum() >= 4},
    "1:partition,1:min-ones=2": {0: both(is_partition, has_ones(2))},
    "1:partition,1:consecutive": {0: both(is_partition, is_consecutive)},
    "1:guttman,1:consecutive,1:min-ones=2": {
        0: both(is_guttman, both(is_consecutive, has_ones(2)))
    },
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("text", CONSTRAINTS)
@pytest.mark.parametrize("conjunctive", [False, True])
def test_constrained_components(manyway, seed, text, conjunctive):
    cells, tests = random_cells(seed, (5, 4)), CONSTRAINTS[text]
    result = fit(manyway, cells, f"--rank 2 --constrain {text}" + " --conjunctive" * conjunctive)
    components, _ = model_of(result, cells.shape)
    assert all(test(components[mode]) for mode, test in tests.items())
    if conjunctive:
        cells = 1 - cells
        tests = {**tests, 0: lambda matrix: CONSTRAINTS[text].get(0, len)(1 - matrix)}
    assert result.statistics["loss"] == least_loss(cells, identity_core(2, 2), allowed=tests)


def is_decomposable(core):
    return all(np.linalg.matrix_rank(core[..., k]) <= 1 for k in range(core.shape[-1]))


CORE_CONSTRAINTS = {
    "decomposable": is_decomposable,
    "guttman": lambda core: is_guttman(core.reshape(-1, 2)),
    "partition": lambda core: is_partition(core.reshape(-1, 2)),
    "min-ones=3": lambda core: has_ones(3)(core.reshape(-1, 2)),
    "diagonal": lambda core: (core <= identity_core(2, 3)).all(),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("text", CORE_CONSTRAINTS)
def test_constrained_cores(manyway, seed, text):
    cells, test = random_cells(seed, (5, 2, 3)), CORE_CONSTRAINTS[text]
    result = fit(manyway, cells, f"--rank 2 --model tucker3 --constrain core:{text}")
    assert test(model_of(result, cells.shape)[1])
    cores = np.array([core for core in all_arrays((2, 2, 2)) if test(core)])
    assert result.statistics["loss"] == least_loss(cells, cores)


@pytest.mark.parametrize("seed", SEEDS)
def test_fixed_values(manyway, tmp_path, seed):
    cells = random_cells(seed, (5, 4))
    (tmp_path / "rows.csv").write_text("label,bundle2\n3,1\n1,0\n")
    (tmp_path / "columns.csv").write_text("label,bundle1,bundle2\n1,1,\n4,,yes\n2,0,0\n")
    words = f"--rank 2 --fix-1 {tmp_path}/rows.csv --fix-2 {tmp_path}/columns.csv"
    result = fit(manyway, cells, words)
    tests = {
        0: lambda m: m[2, 1] and not m[0, 1],
        1: lambda m: m[0, 0] and m[3, 1] and not m[1].any(),
    }
    components, _ = model_of(result, cells.shape)
    assert all(test(components[mode]) for mode, test in tests.items())
    assert result.statistics["loss"] == least_loss(cells, identity_core(2, 2), allowed=tests)


@pytest.mark.parametrize("top", [5, 20, 21])
def test_planted_ratings_are_found_on_short_and_long_scales(manyway, top):
    """Up to 20 the search reads layers of bits, which here straddle words."""
    random = np.random.default_rng(top)
    rows, columns = (random.random((count, 2)) < 0.5 for count in (70, 27))
    core = np.array([[top, 1], [0, top - 2]])
    cells = np.einsum("ip,jq,pq->ijpq", rows, columns, core).max(axis=(2, 3)).astype(float)
    cells[random.random(cells.shape) < 0.1] = np.nan
    assert fit(manyway, cells, "--rank 2 --model rating").statistics["loss"] == 0


def test_unequal_ranks_mean_tucker3(manyway):
    result = fit(manyway, random_cells(0, (5, 3, 3)), "--rank 2,2,1 --starts 1")
    assert result.statistics["model"] == "tucker3"
