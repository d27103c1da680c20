import itertools

import numpy as np
import pandas as pd
import pytest


def wrong(result, truth, column):
    table = result.table("predictions")
    return table["label"][table[column] != truth].astype(int).tolist()


def test_the_papers_digits(manyway, real_data):
    train, test = (real_data(f"papers/optdigits-01-{part}.csv") for part in ("train", "test"))
    fit = manyway("dual-scaling", train, "--target", "digit", "--breaks", "0,4,11,15")
    scores = fit.table("scores").query("variable == 'p14'")
    assert scores["category"].tolist() == ["0", "1 to 4", "5 to 11", "12 to 15", "16"]
    assert scores["count_0"].tolist() == [2, 23, 171, 146, 34]
    assert scores["score"].round(6).tolist() == [0.960784, 0.701299, 0.4, 0.342342, 0.738462]
    assert fit.table("predictions")["score"][0] == pytest.approx(0.304445, abs=5e-7)
    assert fit.statistics["cutoff"] == pytest.approx(0.526901, abs=5e-7)
    assert fit.statistics["varying_variables"] == 52
    digits = pd.read_csv(train)["digit"]
    assert (wrong(fit, digits, "prediction"), wrong(fit, digits, "naive_bayes")) == ([1690], [2832])
    new, digits = manyway("predict", fit.folder, test), pd.read_csv(test)["digit"]
    assert wrong(new, digits, "prediction") == [1574]
    assert wrong(new, digits, "naive_bayes") == [589, 596, 917, 1515]
    assert new.statistics["unseen_cells"] == 2


def test_clustering_finds_the_digits(manyway, real_data):
    path = real_data("papers/optdigits-01-train.csv")
    result = manyway("dual-scaling", path, "--drop", "digit", "--breaks", "0,4,11,15")
    agreement = (result.table("clusters")["cluster"] - 1 == pd.read_csv(path)["digit"]).mean()
    assert max(agreement, 1 - agreement) > 0.97


def mixed_table(seed, n_classes, n_rows=90):
    draw = np.random.default_rng(seed)
    y = draw.integers(n_classes, size=n_rows)
    table = pd.DataFrame({f"n{j}": (y + draw.integers(3, size=n_rows)) % 4 for j in range(3)})
    table["word"] = np.array(["red", "green", "blue", "grey"])[y + draw.integers(2, size=n_rows)]
    table["same"] = 7
    return table.mask(draw.random(table.shape) < [0.1, 0, 0.1, 0.1, 0]).assign(y=y)


@pytest.mark.parametrize(("seed", "n_classes"), [(1, 2), (2, 2), (3, 3), (4, 3)])
def test_each_pair_against_brute_force(manyway, tmp_path, seed, n_classes):
    table = mixed_table(seed, n_classes)
    table.to_csv(tmp_path / "x.csv", index=False)
    result = manyway("dual-scaling", tmp_path / "x.csv", "--target", "y", "--smoothing", 1)
    cells, y = table.drop(columns=["y", "same"]).astype(str), table["y"]
    cutoffs = result.table("cutoffs").set_index(["below", "above"])
    wins = np.zeros((len(y), n_classes))
    for a, b in itertools.combinations(range(n_classes), 2):
        inside = y.isin([a, b])
        later = y[inside] == b
        shares = [cells[j].map(later.groupby(cells[j][inside]).mean()) for j in cells]
        score = pd.concat(shares, axis=1).fillna(later.mean()).mean(axis=1)
        values = np.unique(score[inside].round(12))
        cuts = (values[1:] + values[:-1]) / 2
        errors = [((score[inside] > cut) != later).sum() for cut in cuts]
        best = cuts[np.argmin(errors)]
        assert cutoffs.loc[a, b].tolist() == pytest.approx([best, min(errors), 4])
        wins[np.arange(len(y)), np.where(score > best, b, a)] += 1
    predictions, has_winner = result.table("predictions"), wins.max(axis=1) == n_classes - 1
    assert (predictions["prediction"] == wins.argmax(axis=1))[has_winner].all()

    evidence = np.log(np.bincount(y))
    for j in cells:
        counts = pd.crosstab(cells[j], y) + 1
        evidence = evidence + np.log(counts / counts.sum()).loc[cells[j]].to_numpy()
    assert predictions["naive_bayes"].tolist() == evidence.argmax(axis=1).tolist()


def test_bins_are_even_and_respect_ties(manyway, tmp_path):
    table = pd.DataFrame({"even": np.arange(100) / 2, "spike": np.r_[np.zeros(80), 1:21]})
    table = table.assign(rare=np.r_[1, 2, 3, np.full(97, 4)], y=[0, 1] * 50)
    table.to_csv(tmp_path / "x.csv", index=False)
    scores = manyway("dual-scaling", tmp_path / "x.csv", "--target", "y").table("scores")
    sizes = (scores["count_0"] + scores["count_1"]).groupby(scores["variable"]).agg(list)
    assert dict(sizes) == {"even": [20] * 5, "spike": [80, 5, 5, 5, 5], "rare": [1, 1, 1, 97]}


def test_missing_unseen_and_respelled_categories(manyway, tmp_path):
    rows = ["red,1,ill"] * 3 + ["RED,1,ill", ",2,well", "NA,2,well", "blue,1,well"] * 2
    (tmp_path / "x.csv").write_text("\n".join(["colour,code,state", *rows]))
    words = ["--target", "state", "--categorical", "code", "--positive", "ill"]
    fit = manyway("dual-scaling", tmp_path / "x.csv", *words)
    (tmp_path / "new.csv").write_text("code,colour\n1.0,Red\n2,\n9,pink\n")
    new = manyway("predict", fit.folder, tmp_path / "new.csv")
    assert new.table("predictions")["score"].tolist() == pytest.approx([6 / 7, 0, 5 / 11])
    assert new.table("predictions")["prediction"].tolist()[:2] == ["ill", "well"]
    assert new.statistics["unseen_cells"] == 2


def test_clusters_are_a_fixed_point_that_predict_repeats(manyway):
    result = manyway("dual-scaling", "examples/banknotes.csv", "--drop", "status")
    clusters = result.table("clusters")["cluster"]
    assert abs((clusters[:100] == 1).mean() - (clusters[100:] == 1).mean()) > 0.8
    assert result.statistics["typicality"] == result.table("starts")["typicality"].max()
    again = manyway("predict", result.folder, "examples/banknotes.csv")
    assert again.table("predictions")["prediction"].tolist() == clusters.tolist()


def test_shuffled_labels_teach_nothing(manyway, tmp_path):
    table = pd.DataFrame(np.random.default_rng(5).random((40, 60))).add_prefix("x")
    accuracies = []
    for seed in range(20):
        y = np.random.default_rng(seed).permutation(["a", "b"] * 20)
        table.assign(y=y).to_csv(tmp_path / "x.csv", index=False)
        words = [tmp_path / "x.csv", "--target", "y", "--cv", 5, "--no-report"]
        statistics = manyway("dual-scaling", *words).statistics
        assert statistics["training_accuracy"] > 0.9
        accuracies.append(statistics["cv_accuracy"])
    assert np.mean(accuracies) <= 0.5 + 2 * np.std(accuracies, ddof=1) / np.sqrt(20)


def test_awkward_tables(manyway, tmp_path):
    path, table = tmp_path / "x.csv", mixed_table(6, 2)
    table.assign(y="a").to_csv(path, index=False)
    assert "only one class" in manyway.error("dual-scaling", path, "--target", "y")
    assert "same categories" in manyway.error("dual-scaling", path, "--columns", "same")
    table.loc[0, "y"] = 2
    table.assign(name=[f"p{i}" for i in table.index]).to_csv(path, index=False)
    result = manyway("dual-scaling", path, "--target", "y")
    assert "name differs in most rows" in result.warnings[0]
    assert "probability_2" in result.table("predictions")
    assert "one case" in manyway.error("dual-scaling", path, "--target", "y", "--cv", 3)


def test_a_yes_or_no_that_the_classes_settle_has_a_cramers_v_of_1(manyway, tmp_path):
    kind = np.repeat(list("abcd"), 5)
    table = pd.DataFrame({"milk": kind == "a", "flat": 0, "kind": kind})
    table.to_csv(tmp_path / "zoo.csv", index=False)
    fit = manyway("dual-scaling", tmp_path / "zoo.csv", "--target", "kind")
    assert fit.table("variables")["eta_squared"].tolist() == pytest.approx([1, 0])
