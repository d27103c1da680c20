"""distributions against the paper's algorithm in exact fractions, SciPy and planted clusters."""

import itertools
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.stats import rankdata

from src.methods.clustering.cases.planted import adjusted_rand
from src.methods.clustering.distributions.planted import round_trips


@pytest.fixture
def fit(manyway, tmp_path):
    def run(table, *words, fails=False):
        table.to_csv(tmp_path / "pairs.csv", index=False)
        return (manyway.error if fails else manyway)(
            "distributions", tmp_path / "pairs.csv", *words
        )

    return run


def exceeds(x, y):
    return Fraction(int(np.sum(1 + np.sign(x[:, None] - y))), 2 * len(x) * len(y))


def papers_merges(table, n):
    samples = {pair: rows.to_numpy() for pair, rows in table.groupby(["a", "b"]).value}
    chance = {(p, q): exceeds(samples[p], samples[q]) for p in samples for q in samples}
    held, clusters = {pair: pair for pair in samples}, set(range(1, n + 1))
    while held:
        mean = {p: sum(chance[p, q] for q in held.values()) / len(held) for p in held.values()}
        a, b = min(held, key=lambda ends: (mean[held[ends]], ends[::-1]))
        pair = held.pop((a, b))
        yield *pair, float(mean[pair]), *np.percentile(samples[pair], [50])
        clusters.remove(b)
        for other in clusters - {a}:
            kept = tuple(sorted((a, other)))
            p, q = held[kept], held.pop(tuple(sorted((b, other))))
            held[kept] = q if (chance[p, q], mean[p]) > (0.5, mean[q]) else p


@pytest.mark.parametrize("seed", range(6))
def test_the_merges_are_the_papers(fit, seed):
    rng = np.random.default_rng(seed)
    rows = [
        (a, b, value)
        for a, b in itertools.combinations(range(1, 11), 2)
        for value in rng.gamma(rng.uniform(1, 4), size=rng.integers(1, 9)).round(seed % 3) + 1
    ]
    table = pd.DataFrame(rows, columns=["a", "b", "value"])
    result = fit(table, "--k", 3)
    found = result.table("merges")[["a", "b", "probability", "median"]]
    np.testing.assert_allclose(found, list(papers_merges(table, 10)), rtol=1e-12)
    expected = linkage(table.groupby(["a", "b"]).value.mean(), "single")
    np.testing.assert_allclose(result.table("mean-linkage").height, expected[:, 2])


def test_many_objects_merge_as_if_all_were_ranked_at_each_step(fit):
    n = 100
    a, b = np.tril_indices(n, -1)
    values = np.random.default_rng(1).gamma(2, size=(len(a), 3))
    table = pd.DataFrame({"a": a.repeat(3), "b": b.repeat(3), "value": values.ravel()})
    one, three = (fit(table, "--k", 3, "--threads", t).table("merges") for t in (1, 3))
    assert one.equals(three)
    held, expected = np.zeros((n, n, 3)), []
    held[a, b] = held[b, a] = values
    while len(held) > 1:
        a, b = np.tril_indices(len(held), -1)
        means = (rankdata(held[a, b]).reshape(-1, 3).mean(axis=1) - 0.5) / (3 * len(a))
        gone, kept = a[means.argmin()], b[means.argmin()]
        expected.append(means.min())
        yields = np.sign(held[kept][:, :, None] - held[gone][:, None]).sum(axis=(1, 2)) > 0
        held[kept, yields] = held[yields, kept] = held[gone, yields]
        held = np.delete(np.delete(held, gone, 0), gone, 1)
    np.testing.assert_allclose(one.probability, expected, rtol=1e-10)


def test_one_value_for_each_pair_gives_single_linkage(fit):
    table = round_trips(25, 1)
    result, expected = fit(table), linkage(table.value, "single")
    np.testing.assert_allclose(result.table("mean-linkage"), expected)
    np.testing.assert_array_equal(result.table("linkage").iloc[:, :2], expected[:, :2])


def test_it_finds_stable_clusters_that_the_means_miss(fit):
    result, planted = fit(round_trips(45, 20), "--bootstrap", 10), np.arange(45) % 3
    clusters = result.table("clusters")
    assert adjusted_rand(clusters.cluster, planted) == pytest.approx(1)
    assert adjusted_rand(clusters.mean_cluster, planted) < 0.2
    assert result.statistics["k"] == result.statistics["stable_clusters"] == 3


@pytest.mark.parametrize("resampling", ["soft", "ordinary"])
def test_noise_is_not_stable(fit, resampling):
    table = round_trips(30, 10)
    table["value"] = np.random.default_rng(1).random(len(table))
    result = fit(table, "--k", 5, "--bootstrap", 20, "--resampling", resampling)
    assert result.statistics["adjusted_rand"] < 0.5


def test_histograms_directions_and_a_monotone_scale_change_nothing(fit):
    table = round_trips(12, 15).round()
    expected = fit(table).table("merges")[["a", "b", "probability"]]
    histogram = table.value_counts().reset_index(name="count")
    assert "--weights" in fit(histogram, fails=True)
    turned = table.assign(value=np.log(table.value))
    turned.loc[::2, ["a", "b"]] = turned.loc[::2, ["b", "a"]].to_numpy()
    shares = histogram.assign(count=histogram["count"] / 15)
    for other, *words in [turned], [histogram, "--weights=count"], [shares, "--weights=count"]:
        pd.testing.assert_frame_equal(fit(other, *words).table("merges")[list(expected)], expected)


def test_clusters_are_profiled_on_further_columns(fit, tmp_path):
    table = round_trips(12, 15)
    table["zone"] = np.array(["u", "v", "w"])[table.a % 3]
    info = tmp_path / "info.csv"
    pd.DataFrame({"site": range(12, 0, -1), "load": [7, 2, 4] * 4}).to_csv(info, index=False)
    effects = fit(table, "--k", 3, "--info", info).table("effects")
    assert list(effects.column) == ["zone", "load"]
    np.testing.assert_allclose(effects.effect_size, 1)


def test_unmeasured_pairs_need_a_word_and_a_chain(fit):
    table = round_trips(9, 15)
    gapped = table[(table.a != 1) | (table.b != 4)]
    assert '"1" and "4"' in fit(gapped, fails=True)
    clusters = fit(gapped, "--absent", "missing", "--k", 3).table("clusters")
    assert adjusted_rand(clusters.cluster, clusters.label.astype(int) % 3) == pytest.approx(1)
    apart = table[table.a % 3 == table.b % 3]
    assert "no chain" in fit(apart, "--absent", "missing", fails=True)


def test_more_clusters_than_distinct_objects_are_refused(fit):
    table = round_trips(9, 3)
    table.loc[table.a % 3 == table.b % 3, "value"] = 0
    assert "Choose --k 3" in fit(table, "--k", 4, fails=True)


def test_a_leading_column_of_judges_is_not_taken_for_objects(fit):
    table = round_trips(6, 2)
    table.insert(0, "judge", ["Ann", "Bo"] * 15)
    assert "--modes" in fit(table, "--absent", "missing", fails=True)
    assert len(fit(table, "--modes", "a,b").table("clusters")) == 6


def test_similarities_are_refused(fit):
    cells = [(a, b, 9 - abs(a - b) + noise) for a in range(4) for b in range(4) for noise in (0, 1)]
    table = pd.DataFrame(cells, columns=["a", "b", "value"])
    assert "looks like similarities" in fit(table, fails=True)
    assert fit(table.assign(value=10 - table.value), "--k", 2).table("clusters").cluster.max() == 2


def test_one_very_close_pair_does_not_decide_the_size(fit):
    places = np.array([0, 0.01, 1, 2, 3, 10, 11, 12, 13, 14])
    a, b = np.triu_indices(10, 1)
    result = fit(pd.DataFrame({"a": a, "b": b, "value": places[b] - places[a]}))
    assert result.table("clusters").cluster.nunique() == 2
