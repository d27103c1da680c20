from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

EXAMPLE = Path(__file__).parents[5] / "examples/expression.csv"


@pytest.fixture
def table():
    return pd.read_csv(EXAMPLE)


@pytest.fixture
def fit(manyway, tmp_path):
    def run(table, *options, fails=0):
        table.to_csv(tmp_path / "input.csv", index=False)
        words = ("fold-change", tmp_path / "input.csv", "--target", "tissue", "--no-report")
        if fails:
            return manyway.error(*words, *options, status=fails)
        return manyway(*words, *options)

    return run


def votes(rules, table, positive="tumour"):
    """Each rule's vote, from rules.csv alone."""
    for rule in rules.to_dict("records"):
        scale = 1 if pd.isna(rule["denominator"]) else table[rule["denominator"]]
        holds = table[rule["numerator"]] >= rule["threshold"] * scale
        yield (holds == (rule["class"] == positive)).to_numpy()


def test_the_planted_pair_is_found_and_predicts(fit, manyway, table, tmp_path):
    result = fit(table[:50], "--threshold", "search", "--cv", 5)
    assert list(result.table("rules"))[:4] == ["numerator", "denominator", "threshold", "score"]
    assert set(result.table("rules").iloc[0, :2]) == {"gene7", "gene23"}
    assert result.statistics["cv_accuracy"] > 0.85
    table[50:][["sample", "gene23", "gene7", "tissue"]].to_csv(tmp_path / "new.csv", index=False)
    new = manyway("predict", result.folder, tmp_path / "new.csv")
    made = new.table("predictions")
    assert list(made) == ["label", "prediction", "probability_normal", "probability_tumour"]
    right = made.prediction.to_numpy() == table.tissue[50:].to_numpy()
    assert new.statistics["accuracy"] == right.mean() > 0.85


def test_majority_and_its_assessment_follow_from_the_rules(fit, table):
    result = fit(
        table, "--size", 12, "--columns", "gene1:gene9", "--rules", "both", "--threshold", 0.7
    )
    rules, actual = result.table("rules"), (table.tissue == "tumour").to_numpy()
    cast = np.array(list(votes(rules, table)))
    assert rules.denominator.isna().any() and rules.score.is_monotonic_decreasing
    assert np.allclose(rules.score, cast[:, actual].mean(1) - cast[:, ~actual].mean(1))
    share = cast.mean(0)
    assert ((result.table("predictions").prediction == "tumour") == (share > 0.5)).all()
    assert np.array_equal(result.table("confusion").iloc[:, 1:], pd.crosstab(actual, share > 0.5))
    pairs_in_order = stats.mannwhitneyu(share[actual], share[~actual]).statistic
    area = pairs_in_order / actual.sum() / (~actual).sum()
    roc = result.table("roc")
    heights = roc.true_positive_rate.rolling(2).mean()
    assert result.statistics["training_auc"] == pytest.approx(area)
    assert (heights * roc.false_positive_rate.diff()).sum() == pytest.approx(area)


@pytest.mark.parametrize("threshold", [1, "search"])
def test_a_conjunction_finds_a_class_that_needs_two_rules(fit, threshold):
    table = pd.DataFrame(np.random.default_rng(3).lognormal(size=(150, 8)), columns=[*"abcdefgh"])
    table["tissue"] = np.where((table.a >= table.b) & (table.c >= table.d), "ill", "well")
    result = fit(table, "--vote", "conjunction", "--positive", "ill", "--threshold", threshold)
    rules = result.table("rules")
    assert {"".join(sorted(pair)) for pair in rules.iloc[:, :2].values} == {"ab", "cd"}
    assert (rules.sensitivity == 1).all()
    assert (np.all(list(votes(rules, table, "ill")), axis=0) == (table.tissue == "ill")).all()


@pytest.mark.parametrize("threshold", [0.6, "search"])
def test_logged_data_give_the_same_rules(fit, table, threshold):
    logged = table.copy()
    logged[table.columns[2:]] = np.log10(table[table.columns[2:]])
    options = ("--size", 3, "--threshold", threshold)
    pd.testing.assert_frame_equal(
        fit(logged, *options, "--log-scale", "--log-base", 10).table("rules"),
        fit(table, *options).table("rules"),
    )


@pytest.mark.parametrize("threshold", [10, "search"])
@pytest.mark.parametrize("base", [None, 10])
def test_rounding_does_not_split_equal_ratios(fit, threshold, base):
    """Values have few decimals, and the brute force is in whole numbers."""
    rng = np.random.default_rng(0)
    ill = np.arange(30) % 2 == 0
    whole = rng.choice(np.arange(60, 84, 2) if base else [-7, 0, 1, 3, 7, 21, 30, 70], (6, 30))

    def score(a, b):
        sources = zip(a, b, strict=True) if threshold == "search" else [(11 if base else 10, 1)]
        holds = [
            a - b >= u - v if base else a * abs(v) >= abs(u) * b for u, v in sources if u * v > 0
        ]
        return max(abs(h[ill].mean() - h[~ill].mean()) for h in holds)

    best = sorted((max(score(a, b), score(b, a)) for a, b in combinations(whole, 2)), reverse=True)
    table = pd.DataFrame(whole.T / (10 if base else 100)).add_prefix("g").assign(tissue=ill)
    logs = ("--log-scale", "--log-base", base) if base else ()
    rules = fit(table, "--size", 15, "--threshold", threshold, *logs).table("rules")
    assert np.allclose(rules.score, best)
    if base and threshold == "search":
        for rule in rules.itertuples():
            holds = table[rule.numerator] - table[rule.denominator] >= np.log10(rule.threshold)
            assert abs(holds[ill].mean() - holds[~ill].mean()) == pytest.approx(rule.score)


def test_the_bound_inverts_the_binomial_tail(fit, table):
    figures = fit(table, "--threshold", "search", "--delta", 0.1).statistics
    prior = 6 / (80 * 2 * np.pi**2 * 4 * 4950)
    tail = stats.binom.cdf(figures["compression_errors"], 79, figures["compression_bound"])
    assert tail == pytest.approx(0.1 * prior)


def test_shuffled_labels_cannot_be_learnt(fit, table):
    rng = np.random.default_rng(1)
    shuffles = (table.assign(tissue=rng.permutation(table.tissue)) for _ in range(20))
    scores = [fit(t, "--cv", 10).statistics["cv_accuracy"] for t in shuffles]
    assert np.mean(scores) <= 0.6 + 2 * stats.sem(scores)


def test_rows_without_a_class_are_only_predicted(fit, table):
    result = fit(table.assign(tissue=table.tissue.mask(table.index < 10)), "--cv", 3)
    assert result.table("rules").equals(fit(table[10:]).table("rules"))
    assert len(result.table("predictions")) == 80
    assert result.table("class-accuracy").cases.sum() == 70


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--where", "tissue=normal"], 1, "only one class"),
        (["--columns", "gene1"], 1, "only one variable"),
        (["--threshold", "0"], 2, "above 0"),
        (["--positive", "tumor"], 2, 'Did you mean "tumour"'),
        (["--log-base", 10], 2, "Add --log-scale"),
        (["--repeats", 10], 2, "Add --cv"),
        (["--log-scale"], 1, "--log-scale"),
        (["--where", "sample=s1|s3|s4", "--cv", 2], 1, "only one case"),
    ],
)
def test_errors_name_their_cause(fit, table, options, status, cause):
    assert cause in fit(table, *options, fails=status)


def test_lymphoma(manyway, real_data):
    path = real_data("tables/shipp_dlbcl.csv.gz")
    result = manyway("fold-change", path, "--target", "class", "--cv", 10, "--repeats", 10)
    assert set(result.table("rules").iloc[0, :2]) == {"g555", "g5994"}
    assert result.statistics["cv_accuracy"] == pytest.approx(0.97, abs=0.015)
