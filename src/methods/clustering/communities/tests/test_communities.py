"""The command against igraph, planted truths and published figures."""

import itertools

import igraph
import numpy as np
import pandas as pd
import pytest

KARATE = "examples/karate.csv"
SEARCHES = [
    ("--effort", "fast"),
    ("--effort", "default"),
    ("--effort", "best", "--time-limit", 0.03),
    ("--algorithm", "rg"),
    ("--algorithm", "cggc"),
    ("--algorithm", "cggci"),
]


@pytest.fixture
def run(manyway, tmp_path):
    def on_text(text, *options, fails=0):
        path = tmp_path / "graph.csv"
        path.write_text(text)
        if fails:
            return manyway.error("communities", path, *options, status=fails)
        return manyway("communities", path, "--no-report", *options)

    return on_text


def as_text(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def clusters_of(result):
    table = result.table("clusters")
    return dict(zip(table.label, table.cluster, strict=True))


def in_igraph(edges, result):
    graph = igraph.Graph.TupleList([(str(a), str(b), w) for a, b, w in edges], weights=True)
    clusters = clusters_of(result)
    return graph, [clusters[name] for name in graph.vs["name"]]


def ring_of_cliques(n_cliques, size):
    for c in range(n_cliques):
        yield from itertools.combinations(range(c * size, (c + 1) * size), 2)
        yield c * size, ((c + 1) * size + 1) % (n_cliques * size)


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(("seed", "resolution"), [(1, 1), (2, 0.3), (3, 4)])
def test_modularity_is_igraphs_and_communities_are_connected(run, search, seed, resolution):
    random = np.random.default_rng(seed)
    ends = random.integers(0, 300, (500, 2)).tolist() + [[v, v] for v in range(0, 330, 11)]
    edges = [(a, b, float(random.lognormal(0, seed))) for a, b in ends + ends[:40]]
    result = run(as_text(edges), *search, "--resolution", resolution)
    graph, membership = in_igraph(edges, result)
    volumes = np.bincount(membership, graph.strength(weights="weight"))
    chance = ((volumes / volumes.sum()) ** 2).sum()  # igraph 0.10.2 ignores a resolution
    expected = graph.modularity(membership, "weight") + (1 - resolution) * chance
    assert result.statistics["modularity"] == pytest.approx(expected, abs=1e-12)
    parts = igraph.VertexClustering(graph, [c - 1 for c in membership]).subgraphs()
    assert all(part.is_connected() for part in parts)
    table = result.table("communities")
    assert list(table["size"]) == sorted((part.vcount() for part in parts), reverse=True)
    inside = np.zeros(len(table))
    for edge in graph.es:
        if membership[edge.source] == membership[edge.target]:
            inside[membership[edge.source] - 1] += edge["weight"]
    assert np.allclose(table.inside_weight, inside)
    assert table.modularity.sum() == pytest.approx(expected)


@pytest.mark.parametrize("search", [s for s in SEARCHES if "rg" not in s])
def test_planted_cliques_are_found(run, search):
    clusters = clusters_of(run(as_text(ring_of_cliques(10, 8)), *search))
    assert len({(int(v) // 8, c) for v, c in clusters.items()}) == len(set(clusters.values())) == 10


@pytest.mark.parametrize(("n", "size"), [(36_000, 400), (3_000, 500)])
def test_threads_that_share_one_run_find_the_planted_groups(run, n, size):
    """Large enough for batches of moves; the second is dense enough for a table of links."""
    random = np.random.default_rng(1)
    source, far = random.integers(0, n, (2, 410_000))
    near = source // size * size + random.integers(0, size, len(source))
    target = np.where(random.random(len(source)) < 0.8, near, far)
    text = as_text(zip(source.tolist(), target.tolist(), strict=True))
    one, three = (run(text, "--effort", "fast", "--threads", threads) for threads in (1, 3))
    assert one.statistics == three.statistics
    assert one.table("vertices").equals(three.table("vertices"))
    pairs = np.sort([source, target], axis=0)[:, source != target]
    assert one.statistics["repeated_edges"] == pairs.shape[1] - len(np.unique([n, 1] @ pairs))
    shares = np.bincount(np.r_[source, target] // size) / (2 * len(source))
    planted = np.mean(source // size == target // size) - (shares**2).sum()
    assert one.statistics["modularity"] == pytest.approx(planted, abs=1e-9)


def test_best_reaches_karates_optimum_and_stops_by_itself(manyway):
    result = manyway("communities", KARATE, "--effort", "best", "--no-report")
    assert round(result.statistics["modularity"], 6) == 0.419790
    assert result.summary["options"]["time-limit"] == 15
    assert not result.warnings


@pytest.mark.parametrize(
    ("name", "options", "at_least"),
    [
        ("cond-mat.graph", ("--effort", "fast"), 0.8490),
        ("email.graph", (), 0.5807),
        ("power.graph", ("--algorithm", "rg"), 0.9282 - 0.005),
        ("power.graph", ("--algorithm", "cggc"), 0.9396 - 0.005),
        ("email.graph", ("--algorithm", "cggci"), 0.5801 - 0.005),
    ],
)
def test_published_figures(manyway, real_data, name, options, at_least):
    result = manyway("communities", real_data(f"graphs/{name}"), *options, "--no-report")
    assert result.statistics["modularity"] >= at_least


@pytest.mark.parametrize("search", SEARCHES)
def test_runs_end_on_near_ties_and_extreme_weights(run, search):
    ring = [(v, (v + 1) % 64, 1 + 1e-14 * (v % 3)) for v in range(64)]
    assert run(as_text(ring), *search).statistics["modularity"] > 0.7
    for scale in (1e-300, 1e300):
        cliques = [(a, b, scale) for a, b in ring_of_cliques(4, 6)]
        assert run(as_text(cliques), *search).statistics["communities"] == 4


def test_a_light_vertex_goes_where_its_weight_is(run):
    cliques = [(a, b, 1) for a, b in ring_of_cliques(3, 5)]
    clusters = clusters_of(run(as_text([*cliques, ("x", 2, 1e-14), ("x", 7, 3e-14)])))
    assert clusters["x"] == clusters["7"] != clusters["2"]


def test_a_vertex_between_two_cliques_is_the_unstable_one(run):
    edges = [*ring_of_cliques(2, 6), ("between", 3), ("between", 9)]
    vertices = run(as_text(edges), "--ensemble-size", 40).table("vertices").set_index("label")
    assert 0.2 < vertices.stability["between"] < 0.8
    assert vertices.stability.drop("between").min() > 0.85
    assert sorted(vertices.core_group.value_counts()) == [1, 6, 6]


def test_loops_and_repeats_are_kept_or_simplified(run):
    text = "a,b\nb,a\na,b\nb,c\nc,c\nc,d\n"
    kept, simple = run(text), run(text, "--simplify")
    assert list(kept.table("vertices").degree) == [3, 4, 4, 1]
    assert list(simple.table("vertices").degree) == [1, 2, 2, 1]
    assert (kept.statistics["loops"], kept.statistics["repeated_edges"]) == (1, 2)
    assert "Directions were ignored" in kept.stdout


@pytest.mark.parametrize("weighting", ["count", "cosine"])
def test_baskets_give_the_cooccurrence_matrix(run, weighting):
    rows = np.random.default_rng(1).integers(0, [30, 12], (150, 2))
    text = as_text([("date", "Order", "product"), *(("today", o, f"p{p}") for o, p in rows)])
    edges = run(text, "--baskets", "order,product", "--weighting", weighting).table("edges")
    holds = (pd.crosstab(rows[:, 0], [f"p{p}" for p in rows[:, 1]]) > 0).astype(float)
    shared = holds.T @ holds
    if weighting == "cosine":
        shared /= np.sqrt(np.outer(holds.sum(), holds.sum()))
    assert len(edges) == np.count_nonzero(np.triu(shared, 1))
    assert np.allclose(edges.weight, [shared[a][b] for a, b, _ in edges.values])


def test_bipartite_keeps_equal_labels_apart(run):
    result = run("user,film\n1,1\n1,2\n2,1\n2,2\n3,3\n", "--bipartite")
    users, films = {"user:1": 1, "user:2": 1, "user:3": 2}, {"film:1": 1, "film:2": 1, "film:3": 2}
    assert clusters_of(result) == users | films
    assert list(result.table("vertices").side) == ["user"] * 3 + ["film"] * 3


def test_null_tells_structure_from_chance(run):
    planted = run(as_text(ring_of_cliques(6, 6)), "--null", 19)
    assert planted.statistics["null_p"] == 0.05
    assert planted.statistics["null_mean"] == pytest.approx(planted.table("null").modularity.mean())
    random = np.random.default_rng(1)
    chance = [pair for pair in itertools.combinations(range(80), 2) if random.random() < 0.06]
    assert abs(run(as_text(chance), "--null", 19).statistics["null_z"]) < 2.5


def test_a_matrix_is_the_same_graph(manyway, run, tmp_path):
    edges = pd.read_csv(KARATE).to_numpy() - 1
    matrix = np.zeros((34, 34))
    matrix[edges[:, 0], edges[:, 1]] = 1
    np.save(tmp_path / "matrix.npy", matrix + matrix.T)
    names = [f"m{v}" for v in range(34)]
    results = [
        manyway("communities", tmp_path / "matrix.npy", "--no-report"),
        run(pd.DataFrame(matrix + matrix.T, names, names).iloc[:, ::-1].to_csv()),
        run(as_text(matrix.astype(int))),
    ]
    for result in results:
        assert (result.statistics["edges"], result.statistics["vertices"]) == (78, 34)
        assert round(result.statistics["modularity"], 6) == 0.419790


@pytest.mark.parametrize(
    ("text", "options", "degrees"),
    [
        ("year,Weight,Target,Source\n2001,2,b,a\n2002,3,c,b\n", (), [2, 5, 3]),
        (",p,q,calls\n0,a,b,2\n1,b,c,3\n", (), [2, 5, 3]),
        ("from,to,year\na,b,2001\nb,c,2002\n", (), [1, 2, 1]),
        ("from,to,kind\na,b,kin\nb,c,work\n", (), [1, 2, 1]),
        ("from,to,x,y\na,b,1,2\nb,c,1,3\n", ("--weights", "y"), [2, 5, 3]),
        ("from,to,weight\na,b,2\nb,c,3\n", ("--columns", "from,to"), [1, 2, 1]),
        ("from,to,weight\na,b,2\nx,y,1\nb,c,3\n", ("--where", "weight>1"), [2, 5, 3]),
    ],
)
def test_columns_find_their_roles(run, text, options, degrees):
    vertices = run(text, *options).table("vertices")
    assert (list(vertices.label), list(vertices.degree)) == (["a", "b", "c"], degrees)


@pytest.mark.parametrize(
    ("text", "options", "status", "message"),
    [
        ("source,target\n", (), 1, "no edges"),
        ("a,b,0\nb,c,0\n", (), 1, "no edges of a weight above zero"),
        ("a,a\nb,b\na,a\n", ("--simplify",), 1, "no edges but self-loops"),
        ("a,b,1e308\nb,c,1e308\n", (), 1, "too large"),
        ("order,item\n1,a\n2,b\n", ("--baskets", "order,item"), 1, "no basket holds two"),
        ("from,to,x,y\na,b,1,2\nb,c,1,3\n", (), 2, "Choose with --weights"),
        ("a,b\nb,c\n", ("--effort", "fast", "--algorithm", "rg"), 2, "only one"),
    ],
)
def test_refusals(run, text, options, status, message):
    assert message in run(text, *options, fails=status)


def test_numbered_ends_beside_a_year_are_edges(run):
    vertices = run("p,q,score,year\n1,2,2,2001\n2,3,3,2002\n").table("vertices")
    assert list(vertices.degree) == [2, 5, 3]


def test_a_word_called_value_leaves_a_matrix_a_matrix(run):
    words = ["value", "year", *(f"word{j}" for j in range(12))]
    counts = pd.DataFrame(np.arange(42).reshape(3, 14) % 5, ["d1", "d2", "d3"], words)
    result = run(counts.to_csv(index_label="text"), "--bipartite")
    assert list(result.table("vertices").degree) == [*counts.sum(axis=1), *counts.sum()]
