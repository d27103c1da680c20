"""The machines against scikit-learn, and what a user gets."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import SVC, LinearSVC

from tests.support import save

ENGLISH = "examples/releases_en.csv"
JAPANESE = "examples/releases_ja.csv"
TARGET = "--target", "collaboration"


def words(text):
    return re.findall("[a-z0-9]+", text.lower())


@pytest.mark.parametrize(
    "options, peer",
    [
        ([], LinearSVC(C=2, class_weight="balanced", tol=1e-6)),
        (["--class-weights", "none"], LinearSVC(C=2, tol=1e-6)),
        (["--kernel", "rbf", "--gamma", 0.5], SVC(C=2, gamma=0.5, class_weight="balanced")),
        (
            ["--kernel", "polynomial"],
            SVC(C=2, kernel="poly", gamma=1, coef0=1, class_weight="balanced"),
        ),
    ],
)
def test_scores_are_scikit_learns(manyway, options, peer):
    table = pd.read_csv(ENGLISH)
    known = table.dropna()
    vectoriser = TfidfVectorizer(analyzer=words, sublinear_tf=True)
    peer.fit(vectoriser.fit_transform(known.text), known.collaboration)
    expected = peer.decision_function(vectoriser.transform(table.text))
    fit = manyway("documents", ENGLISH, *TARGET, "--cost", 2, *options)
    scores = fit.table("predictions").score
    assert np.allclose(scores, expected, atol=0.01)
    assert fit.statistics["terms"] == len(vectoriser.vocabulary_)
    assert np.allclose(manyway("predict", fit.folder, ENGLISH).table("predictions").score, scores)


@pytest.mark.parametrize("cost", [0.1, 100])
def test_more_documents_than_terms(manyway, tmp_path, cost):
    rng = np.random.default_rng(1)
    labels = rng.choice(3, 3000, p=[0.6, 0.3, 0.1])
    codes = rng.geometric(0.03, (3000, 20)) + labels[:, None]
    texts = [" ".join(f"w{code}" for code in row) for row in codes]
    path = save(tmp_path, pd.DataFrame({"kind": labels, "text": texts}), index=False)
    options = path, "--target", "kind", "--positive", 2, "--cost", cost
    one, three = (manyway("documents", *options, "--threads", n) for n in (1, 3))
    assert one.table("predictions").equals(three.table("predictions"))
    vectors = TfidfVectorizer(analyzer=words, sublinear_tf=True).fit_transform(texts)
    peer = LinearSVC(C=cost, class_weight="balanced", dual=False, tol=1e-8)
    expected = peer.fit(vectors, labels == 2).decision_function(vectors)
    assert np.allclose(one.table("predictions").score, expected, atol=0.01)


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf"])
def test_the_planted_releases_rank_first_with_their_sentences(manyway, kernel):
    fit = manyway("documents", JAPANESE, *TARGET, "--kernel", kernel)
    ranking = fit.table("ranking")
    assert set(ranking.label[:4]) == {"r129", "r137", "r145", "r153"} and len(ranking) == 32
    assert ranking.score.is_monotonic_decreasing
    assert ranking.sentence[:4].str.contains("共同開発|共同研究|受託|産学|協力").all()


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_contributions_add_up_to_the_score(manyway, tmp_path, kernel):
    fit = manyway("documents", ENGLISH, *TARGET, "--kernel", kernel, "--cost", 1)
    new = tmp_path / "new.csv"
    new.write_text(
        "id,text\na,Joint joint. Jointly partnership!\nb,Partnership collaboration jointly joint.\n"
    )
    result = manyway("predict", fit.folder, new)
    score = result.table("predictions").set_index("label").score
    terms = result.table("deciding-terms").groupby("label").contribution.sum()
    sentences = result.table("deciding-sentences").groupby("label").contribution.sum()
    assert (score > 0).all() and np.allclose(terms, sentences)
    assert score.a - terms.a == pytest.approx(score.b - terms.b)


def test_cross_validation_finds_nothing_in_shuffled_labels(manyway, tmp_path):
    table = pd.read_csv(ENGLISH)
    table["collaboration"] = np.random.default_rng(1).permutation(200) % 2
    table.to_csv(tmp_path / "noise.csv", index=False)
    fit = manyway("documents", tmp_path / "noise.csv", *TARGET, "--cv", 4, "--cost", "0.1,10")
    assert 0.35 < fit.statistics["cv_accuracy"] < 0.62


def test_the_papers_grid(manyway):
    fit = manyway("documents", JAPANESE, *TARGET, "--grid", "--cv", 3, "--cost", 1)
    grid = fit.table("grid").set_index("label")
    assert list(grid.index) == [f"{i}-{j}" for i in range(1, 9) for j in (1, 2, 3)]
    assert grid.kernel["1-3"] == "linear" and grid.kernel["7-3"] == "rbf"
    assert grid.f["7-1"] > 0.9 > grid.f["2-1"]
    test = grid.loc["3-2"]
    same = "--features", test.features, "--kernel", test.kernel, "--cv", 3, "--cost", 1
    alone = manyway("documents", JAPANESE, *TARGET, *same)
    (wrong_calls, n_right), missed = alone.table("confusion").yes, alone.table("confusion").no[1]
    assert test.accuracy == alone.statistics["cv_accuracy"]
    assert test.precision == n_right / (n_right + wrong_calls)
    assert test.recall == n_right / (n_right + missed)


def test_several_classes_columns_and_empty_texts(manyway, tmp_path):
    topics = {"fruit": "apples", "tools": "hammers", "birds": "wrens"}
    rows = [(f"Note {i}", f"About {word}.", topic) for topic, word in topics.items() for i in "abc"]
    rows += [("Wrens", "", ""), ("", "", "fruit")]
    path = tmp_path / "notes.csv"
    pd.DataFrame(rows, columns=["title", "body", "topic"]).to_csv(path, index=False)
    fit = manyway("documents", path, "--target", "topic", "--text", "title,body")
    predicted = fit.table("predictions").prediction
    assert list(predicted[:10]) == [row[2] for row in rows[:9]] + ["birds"]
    assert predicted.isna()[10] and list(fit.table("skipped").label) == ["11"]


def test_file_names_are_not_taken_for_texts(manyway):
    assert "--labels" in manyway.error("documents", "examples/pages/labels.csv", *TARGET)


def test_a_damaged_model_is_refused(manyway):
    fit = manyway("documents", ENGLISH, *TARGET, "--kernel", "rbf", "--cost", 1)
    path = fit.folder / "model/support-vectors.npy"
    np.save(path, np.load(path) + 1000)
    assert "support-vectors" in manyway.error("predict", fit.folder, ENGLISH)


def test_wikinews(manyway, real_data):
    path = real_data("documents/wikinews_ja.csv")
    fit = manyway("documents", path, "--target", "label", "--where", "split=train", "--no-report")
    test = manyway("predict", fit.folder, path, "--where", "split=test", "--no-report")
    assert round(172 * test.statistics["accuracy"]) >= 163
