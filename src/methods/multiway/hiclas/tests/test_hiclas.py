"""`manyway hiclas` as users meet it."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.special import beta, betainc

from src.methods.multiway.hiclas.tests.oracle import (
    all_arrays,
    components_of,
    fitted_by,
    identity_core,
    model_of,
    quasi_order,
    reconstruct,
    stated_order,
)
from tests.support import save

ZOO = "examples/zoo.csv"
REACTIONS = "examples/reactions.csv"

# The features by objects of Van Mechelen, Ceulemans, Leenen and Schepers' two examples.
FEATURES = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1], [1, 1, 0], [1, 1, 0], [1, 1, 1]])
OBJECTS = np.array([[1, 0, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [0, 1, 1]])
RATING_CORE = np.array([[4, 1, 0], [0, 5, 0], [0, 0, 2]])


def hiclas(manyway, path, words):
    return manyway("hiclas", path, *words.split(), "--no-report")


def planted(seed, shape, rank, noise):
    random = np.random.default_rng(seed)
    components = [random.random((extent, rank)) < 0.35 for extent in shape]
    truth = reconstruct(components, identity_core(rank, len(shape))[0])
    return truth, np.abs(truth - (random.random(shape) < noise))


@pytest.mark.parametrize(
    ("model", "core"), [("disjunctive", np.eye(3)), ("rating", RATING_CORE), ("real", RATING_CORE)]
)
def test_the_published_examples(manyway, tmp_path, model, core):
    cells = reconstruct([FEATURES, OBJECTS], core)
    result = hiclas(manyway, save(tmp_path, cells), f"--rank 3 --model {model}")
    assert result.statistics["loss"] == 0
    assert result.statistics["fit"] == result.statistics["jaccard"] == 1
    assert result.statistics.get("unique", True)
    for mode in (0, 1):
        assert (quasi_order(components_of(result, mode)) == quasi_order(cells, mode)).all()
        assert (stated_order(result, mode) == quasi_order(cells, mode)).all()
    assert (stated_order(result, 0) == quasi_order(FEATURES)).all()


def test_overlaps_add_up_under_the_sum_operator(manyway, tmp_path):
    cells = reconstruct([FEATURES[:, :2], OBJECTS[:, :2]], np.diag([2, 3]), "sum")
    result = hiclas(manyway, save(tmp_path, cells), "--rank 2 --operator sum")
    assert fitted_by(result, cells.shape) == pytest.approx(cells)
    assert not (result.folder / "implications.csv").exists()


def test_uniqueness_needs_every_single_bundle_and_distinct_slices(manyway, tmp_path):
    nested = save(tmp_path, np.tril(np.ones((3, 3))))
    assert not hiclas(manyway, nested, "--rank 3").statistics["unique"]
    for core, holds in ((identity_core(2, 3)[0], True), (np.ones((2, 2, 2)), False)):
        cells = save(tmp_path, reconstruct([np.eye(2)] * 3, core))
        for model in ("tucker3 --rank 2", "tucker2 --rank 2,2"):
            assert hiclas(manyway, cells, f"--model {model}").statistics["unique"] == holds


@pytest.mark.parametrize(("rank", "best_known"), [(3, 226), (5, 152)])
def test_zoo(manyway, rank, best_known):
    result = hiclas(manyway, ZOO, f"--rank {rank}")
    cells = pd.read_csv(ZOO, index_col=0).to_numpy()
    fitted = fitted_by(result, cells.shape)
    assert result.statistics["loss"] == (fitted != cells).sum() <= best_known
    both, either = np.minimum(fitted, cells), np.maximum(fitted, cells)
    assert result.statistics["jaccard"] == pytest.approx(both.sum() / either.sum())
    columns = result.table("elements-2")
    assert (columns.loss == (fitted != cells).sum(axis=0)).all()
    assert columns.jaccard.to_numpy() == pytest.approx(both.sum(axis=0) / either.sum(axis=0))


@pytest.mark.parametrize(
    "words",
    [
        "--algorithm alternating --init random --starts 20",
        "--algorithm alternating --update exact --init perturbed",
        "--algorithm annealing --update greedy --init rational --starts 3",
    ],
)
def test_each_way_to_search_finds_a_planted_model(manyway, tmp_path, words):
    truth, cells = planted(1, (150, 70), 3, 0.1)
    result = hiclas(manyway, save(tmp_path, cells), f"--rank 3 {words}")
    assert result.statistics["loss"] <= (truth != cells).sum()


def test_a_rank_above_the_exact_limit(manyway, tmp_path):
    cells = np.kron(np.eye(20), np.ones((3, 2)))
    assert hiclas(manyway, save(tmp_path, cells), "--rank 20").statistics["loss"] == 0


@pytest.mark.parametrize("criterion", ["auto", "aic", "hull", "scree"])
def test_each_criterion_picks_the_planted_rank(manyway, tmp_path, criterion):
    _, cells = planted(2, (120, 40), 3, 0.1)
    result = hiclas(
        manyway, save(tmp_path, cells), f"--rank 1:5 --starts 2 --criterion {criterion}"
    )
    assert result.statistics["rank"] == 3
    table = result.table("selection")
    rate = table.loss / cells.size
    deviance = -2 * cells.size * (rate * np.log(rate) + (1 - rate) * np.log(1 - rate))
    assert table.pseudo_aic.to_numpy() == pytest.approx(deviance + 2 * 160 * table["rank"])


def test_a_perfect_fit_is_no_elbow_if_any_data_would_have_it(manyway, tmp_path):
    _, cells = planted(5, (300, 6), 2, 0.03)
    assert hiclas(manyway, save(tmp_path, cells), "--rank 1:7 --starts 3").statistics["rank"] < 6


def test_selection_over_types(manyway):
    models = "indclas,conjunctive,tucker3,tucker2"
    result = hiclas(manyway, REACTIONS, f"--rank 2:4 --model {models} --starts 2 --criterion aic")
    assert (result.statistics["model"], result.statistics["rank"]) == ("indclas", 3)
    assert result.table("selection").model.nunique() == 4


@pytest.mark.parametrize("words", ["--rank 0,2,2", "--rank 2,2 --unreduced 2", "--rank 2,0,0"])
def test_any_mode_may_stay_unreduced(manyway, tmp_path, words):
    truth, _ = planted(3, (8, 5, 4), 2, 0)
    result = hiclas(manyway, save(tmp_path, truth), f"--model tucker3 {words}")
    assert result.statistics["loss"] == 0
    if "0,0" not in words:
        assert (fitted_by(result, truth.shape) == truth).all()


@pytest.mark.parametrize("model", ["tucker3 --rank 2", "tucker2 --rank 2,2", "real --rank 2"])
def test_a_fixed_core_is_kept(manyway, tmp_path, model):
    path = save(tmp_path, planted(4, (9, 4, 3), 2, 0.1)[1])
    (tmp_path / "core.csv").write_text("a,b,c,value\n1,2,1,1\n1,1,1,0\n2,2,2,\n")
    result = hiclas(manyway, path, f"--model {model} --fix-core {tmp_path}/core.csv --starts 3")
    core = model_of(result, (9, 4, 3))[1]
    assert (core[0, 1, 0], core[0, 0, 0]) == (1, 0)


def test_spellings_and_forms_give_one_result(manyway, tmp_path):
    zoo = pd.read_csv(ZOO, index_col=0)
    ticks = zoo.stack().loc[lambda cells: cells == 1].index.to_frame(name=["animal", "trait"])
    ticks.to_csv(tmp_path / "ticks.csv", index=False)
    zoo.replace({0: "no", 1: "Yes"}).to_csv(tmp_path / "words.csv")
    zoo.astype(bool).to_csv(tmp_path / "logical.csv")
    zoo.replace({0: ""}).to_csv(tmp_path / "checklist.csv")
    (3 * zoo + 1).to_csv(tmp_path / "scores.csv")
    extra = {"checklist": "--absent zero", "scores": "--threshold 4"}
    for name in ("ticks", "words", "logical", "checklist", "scores"):
        result = hiclas(manyway, tmp_path / f"{name}.csv", f"--rank 3 {extra.get(name, '')}")
        assert result.statistics["loss"] == 226
    assert "--absent" in manyway.error("hiclas", tmp_path / "checklist.csv", "--rank", 2)


def test_a_value_that_is_not_binary_is_named(manyway, tmp_path):
    (tmp_path / "wide.csv").write_text("id,a,b\nx,1,0\ny,0,3\nz,1,1\n")
    (tmp_path / "long.csv").write_text("p,q,value\nx,a,1\nx,b,0\ny,a,0\ny,b,3\n")
    for name, place in (("wide", 'line 3, column "b"'), ("long", 'p "y", q "b"')):
        message = manyway.error("hiclas", tmp_path / f"{name}.csv", "--rank", 1)
        assert all(part in message for part in (place, "--model rating", "--threshold"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--rank 2 --model tuker3", 'Did you mean "tucker3"'),
        ("--rank 2,3 --model indclas", "one rank for all modes"),
        ("--rank 0", "--rank"),
        ("--rank 2,2 --model tucker3", "reduces 3 modes"),
        ("--rank 11 --model tucker3", "limit is 1024"),
        ("--rank 2 --model rating --bayes", "binary model"),
        ("--rank 2 --constrain person:nested", "choose from guttman"),
        ("--rank 2 --constrain core:guttman", "core is fixed"),
        ("--rank 2 --constrain 2:guttman:1-3", "within the rank"),
        ("--rank 2 --constrain situation:partition,situation:min-ones=3", "meets all"),
    ],
)
def test_bad_usage(manyway, words, cause):
    assert cause in " ".join(manyway.error("hiclas", REACTIONS, *words.split(), status=2).split())


@pytest.mark.parametrize(
    ("path", "words"),
    [
        (ZOO, "--rank 6 --model conjunctive"),
        (ZOO, "--rank 3 --constrain animal:partition"),
        (ZOO, "--rank 2 --model real --operator sum"),
        (REACTIONS, "--rank 3,2 --model tucker2"),
    ],
)
def test_predict_gives_known_rows_their_bundles(manyway, tmp_path, path, words):
    fit = hiclas(manyway, path, f"{words} --starts 2")
    table = pd.read_csv(path)
    last = table[table.iloc[:, 0].isin(table.iloc[:, 0].unique()[-7:])]
    shuffled = last.iloc[::-1] if path == REACTIONS else last.iloc[:, [0, *range(21, 0, -1)]]
    shuffled.to_csv(tmp_path / "new.csv", index=False)
    predicted = manyway("predict", fit.folder, tmp_path / "new.csv").table("predictions")
    known = fit.table("components-1").set_index("label").loc[predicted.label]
    assert (predicted[known.columns].to_numpy() == known.to_numpy()).all()


def test_the_bootstrap_tells_firm_from_shaky(manyway, tmp_path):
    _, cells = planted(6, (200, 30), 2, 0.05)
    plain = hiclas(manyway, save(tmp_path, cells), "--rank 3 --starts 3")
    result = hiclas(manyway, save(tmp_path, cells), "--rank 3 --starts 3 --bootstrap 20")
    assert result.table("components-2").equals(plain.table("components-2"))
    support = result.table("support-2").iloc[:, 1:].to_numpy()
    doubt = np.abs(support - components_of(result, 1)).max(axis=0)
    assert doubt[2] > 0.3 > np.abs(support - components_of(result, 1))[:, :2].mean() * 10
    assert result.table("implications").support.between(0, 1).all()


def rate_integral(wrong, right):
    return beta(1 + wrong, 1 + right) * betainc(1 + wrong, 1 + right, 0.5)


@pytest.mark.parametrize("rates", [1, 2])
def test_the_posterior_equals_the_enumerated_one(manyway, tmp_path, rates):
    """At rank 1 no bundles need aligning."""
    cells = np.array([[1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 1, 1], [0, 0, 0, 1], [1, 1, 1, 0]])
    total, expected = 0, 0
    for rows, columns in itertools.product(all_arrays((5,)), all_arrays((4,))):
        fitted = np.outer(rows, columns)
        counts = np.array(
            [[np.sum((fitted == f) & (cells == x)) for x in (1 - f, f)] for f in (0, 1)]
        )
        weight = np.prod(
            [rate_integral(*pair) for pair in (counts if rates == 2 else [counts.sum(0)])]
        )
        weight *= np.prod([beta(1 + v.sum(), 1 + len(v) - v.sum()) for v in (rows, columns)])
        total += weight
        expected = expected + weight * (rows if columns.any() else np.ones(5))
    words = f"--rank 1 --bayes --error-rates {rates} --draws 8000"
    result = hiclas(manyway, save(tmp_path, cells), words)
    assert result.table("support-1").bundle1.to_numpy() == pytest.approx(expected / total, abs=0.03)
    assert result.statistics["r_hat"] < 1.02


@pytest.mark.parametrize("model", ["disjunctive", "conjunctive"])
def test_two_error_rates_are_recovered_and_one_fails_its_check(manyway, tmp_path, model):
    truth, _ = planted(7, (150, 40), 2, 0)
    truth = truth if model == "disjunctive" else 1 - truth
    flipped = np.random.default_rng(8).random(truth.shape) < np.where(truth, 0.2, 0.05)
    path = save(tmp_path, np.abs(truth - flipped))
    words = f"--rank 2 --model {model} --bayes --draws 200 --burn-in 100"
    two = hiclas(manyway, path, f"{words} --error-rates 2")
    assert two.statistics["false_zero_rate"] == pytest.approx(0.2, abs=0.03)
    assert two.statistics["false_one_rate"] == pytest.approx(0.05, abs=0.02)
    assert two.table("checks").p.min() > 0.01
    assert hiclas(manyway, path, words).table("checks").p.iloc[-1] < 0.01


@pytest.mark.parametrize("path", [ZOO, REACTIONS])
def test_all_kernel_sets_take_the_same_steps_on_binary_data(manyway, monkeypatch, path):
    tables = []
    for kernels in ("portable", "avx2", "avx512"):
        monkeypatch.setenv("MANYWAY_KERNELS", kernels)
        tables.append(hiclas(manyway, path, "--rank 4 --starts 3").table("starts"))
    assert tables[0].equals(tables[1]) and tables[0].equals(tables[2])
