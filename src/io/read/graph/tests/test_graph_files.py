"""Graph files as people and igraph write them, seen through `manyway communities`."""

import csv
import gzip

import igraph
import pytest

PATH = {("a", "b", 1), ("b", "c", 1)}
WEIGHTED = {("a", "b", 2), ("b", "c", 0.5)}
NUMBERED = {("1", "2", 2), ("2", "3", 0.5)}
MARKET = "%%MatrixMarket matrix "
GRAPHML = """<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="w" for="edge" attr.name="weight"><default>2</default></key>
<key id="v" for="edge" attr.name="value"/><key id="l" for="node" attr.name="label"/>
<graph edgedefault="undirected"><edge source="n0" target="b"/>
<node id="n0"><data key="l"> a </data></node><node id="b"/><node id="c"/>
<edge source="b" target="c"><data key="w">0.5</data><data key="v">9</data></edge>
</graph></graphml>"""
GML = """Creator "x" # a comment
graph [ directed 1 node [ id 7 label "a" graphics [ id 9 label "no" ] ]
node [ id 8 label "&#98;" note "two
lines ]" ] node[id 9 name "c"] edge [ source 7 target 8 value 2 ]
edge [ source 8 target 9 weight 0.5 value 9 ] ]"""


def edges_of(result):
    _, *rows = csv.reader((result.folder / "edges.csv").read_text().splitlines())
    return {(*sorted([a, b]), float(weight)) for a, b, weight in rows}


@pytest.mark.parametrize(
    ("name", "text", "edges"),
    [
        ("g.txt", "a b\nb c\n", PATH),
        ("g.csv", "a,b\r\nb,c", PATH),
        ("g.csv", "\ufeffSource;Target\na;b\n\nb;c\n", PATH),
        ("g.csv", "My network\n\nperson,friend\na,b\nb,c\n", PATH),
        ("g.csv", "# one, two\n#three\na,b\n# four\nb,c\n", PATH),
        ("g.tsv", "% sym unweighted\n% 2 3 3\na\tb\nb\tc\n", PATH),
        ("g.txt", "a b # first\nb   c\n", PATH),
        ("g.txt", "a b {}\nb c {}\n", PATH),
        ("g.txt", "a b {'weight': 2}\nb c {'weight': 0.5}\n", WEIGHTED),
        ("g.txt", "a b\nb c 3\n", {("a", "b", 1), ("b", "c", 3)}),
        ("g.csv", "a,b,weight\na,b,2\nb,c,0.5\n", WEIGHTED),
        ("g.csv", "a;b;2\nb;c;0,5\n", WEIGHTED),
        ("g.csv", "1,2,2\n2,3,0.5\n", NUMBERED),
        ("g.csv", "p,q,r\n1.0,2,2\n2.0,3,0.5\n", NUMBERED),
        ("g.csv", "x,y\na,b\nb,c\n", PATH | {("x", "y", 1)}),
        ("g.csv", "0,1\na,b\nb,c\n", PATH),
        ("g.csv", "0,1,2\na,b,2\nb,c,0.5\n", WEIGHTED),
        ("g.csv", "0,1\n1,2\n", {("0", "1", 1), ("1", "2", 1)}),
        ("g.txt", "2 3\n1 2\n1 1\n2 2\n", {("1", "2", 1), ("1", "1", 1), ("2", "2", 1)}),
        ("g.txt", "2 3\n1 2\n", {("1", "2", 1), ("2", "3", 1)}),
        ("g.csv", "node1,node2\nv1,v2\n", {("v1", "v2", 1)}),
        ("g.csv", "node1,node2\nnode3,node4\n", {("node1", "node2", 1), ("node3", "node4", 1)}),
        ("g.csv", "winner,loser\nann,bob\n", {("ann", "bob", 1)}),
        ("g.csv", "ann,bob\ncy,dee\n", {("ann", "bob", 1), ("cy", "dee", 1)}),
        ("g.csv", "a@x,b@x\nc@x,c@x\n", {("a@x", "b@x", 1), ("c@x", "c@x", 1)}),
        ("g.csv", "Al Wu,Bo Li\nCy Ng,Cy Ng\n", {("Al Wu", "Bo Li", 1), ("Cy Ng", "Cy Ng", 1)}),
        ("g.csv", '"b, Jr",007\n007,7\n', {("007", "b, Jr", 1), ("007", "7", 1)}),
        ("g.csv", "# tags\n#a,#b\n#b,c\n", {("#a", "#b", 1), ("#b", "c", 1)}),
        ("g.graph", "% note\n4 2 1\n2 2\n1 2 3 0.5\n2 0.5\n", NUMBERED),
        ("g.graph", "3 2 11 2\n5 5 2 2\n5 5 1 2 3 0.5\n5 5 2 0.5\n\n", NUMBERED),
        ("g.mtx", MARKET + "coordinate real symmetric\n%\n3 3 2\n2 1 2\n3 2 .5\n", NUMBERED),
        ("g.txt", MARKET + "coordinate real general\n3 3 3\n1 2 1\n3 2 .5\n1 2 1\n", NUMBERED),
        ("g.mtx", MARKET + "array real symmetric\n3 3\n0\n2\n0\n0\n.5\n0\n", NUMBERED),
        ("g.mtx", MARKET + "array real general\n3 3\n0\n2\n0\n2\n0\n.5\n0\n.5\n0\n", NUMBERED),
        (
            "g.net",
            '*Vertices 3\n1 "a" 0 0\n2 b\n3 c\n*Arcs\n1 2 2\n*edges\n2 3 .5 c Red\n',
            WEIGHTED,
        ),
        ("g.net", "*Network x\n*Vertices 3\n1 a\n2 b\n3 c\n*Edgeslist\n2 1 3\n", PATH),
        ("g.net", "*Vertices 3\n*Matrix\n0 2 0\n0 0 .5\n0 0 0\n", NUMBERED),
        ("g.net", "*Vertices 3 1\n1 b\n2 a\n3 c\n*Matrix\n2 .5\n", WEIGHTED),
        ("g.net", "*Vertices 2\n1 a\n2 a\n*Edges\n1 2\n", {("a (1)", "a (2)", 1)}),
        ("g.txt", GML, WEIGHTED),
        ("g.xml", GRAPHML, WEIGHTED),
    ],
)
def test_spellings(manyway, tmp_path, name, text, edges):
    (tmp_path / name).write_bytes(text.encode())
    assert edges_of(manyway("communities", tmp_path / name, "--no-report")) == edges


@pytest.mark.parametrize("form", ["ncol", "pajek", "gml", "graphml"])
def test_what_igraph_writes_gzipped(manyway, tmp_path, form):
    graph = igraph.Graph.Famous("Zachary")
    names = [f"Zoë{v}" for v in range(34)]
    graph.vs["id" if form == "pajek" else "name"] = names
    graph.es["weight"] = [1 + edge / 8 for edge in range(78)]
    plain, packed = tmp_path / "graph", tmp_path / "graph.gz"
    graph.write(str(plain), format=form)
    packed.write_bytes(gzip.compress(plain.read_bytes()))
    expected = {(*sorted(names[v] for v in edge.tuple), edge["weight"]) for edge in graph.es}
    assert edges_of(manyway("communities", packed, "--no-report")) == expected


@pytest.mark.parametrize(
    ("last_line", "warning"), [("#N/B,2", "looks like an edge"), ("#REF!,2", 'one is "#REF!"')]
)
def test_slips_are_pointed_out(manyway, tmp_path, last_line, warning):
    (tmp_path / "g.csv").write_text("".join(f"{v},{v + 1}\n" for v in range(30)) + last_line)
    assert warning in manyway("communities", tmp_path / "g.csv", "--no-report").warnings[0]


def test_labels_in_two_cases_stay_apart(manyway, tmp_path):
    (tmp_path / "g.csv").write_text("from,to\nZoë,b\nZOË,b\n")
    result = manyway("communities", tmp_path / "g.csv", "--no-report")
    assert result.statistics["vertices"] == 3
    assert "letter case" in result.warnings[0]


def test_metis_counts_isolated_vertices_from_one(manyway, tmp_path):
    (tmp_path / "g.graph").write_text("4 1\n\n3\n2\n")
    table = manyway("communities", tmp_path / "g.graph", "--no-report").table("clusters")
    assert table.values.tolist() == [["1", 2], ["2", 1], ["3", 1], ["4", 3]]


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        *(("g.txt", f"# x\na b 1\nb c {w}\nc d 1\n", 3, "") for w in ("-1", "nan", "inf", "1e999")),
        ("g.csv", "a,b,abc\nb,c,1\nc,d,1\n", 1, "abc"),
        ("g.csv", "a,b,1\nb,c,\nc,d,1\n", 2, "weight"),
        ("g.csv", "a,b\nb,\nc,d\n", 2, "label"),
        ("g.csv", "ann,bob\ncy,dee\ndee,eve\n", 1, "--header 1 or --header none"),
        ("g.txt", "2 3\n1 2 5\n1 1 5\n2 2 5\n", 1, "numbers of vertices and edges"),
        ("g.graph", "2 1 1\n2 -1\n1 -1\n", 2, "negative"),
        ("g.graph", "2 1\n2\n3\n", 3, "from 1 to 2"),
        ("g.graph", "2 1\n2\n1\n1\n", 4, "one more"),
        ("g.graph", "3 2\n2\n1 3\n", 0, "both its ends"),
        ("g.graph", "2 5\n2\n1\n", 0, "announces 5 edges"),
        ("g.graph", "3 0\n\n\n\n", 0, "no edges"),
        ("g.mtx", MARKET + "coordinate real general\n2 2 1\n1 2 nan\n", 3, "not a finite"),
        ("g.mtx", MARKET + "coordinate pattern general\n2 2 2\n1 2\n", 0, "ends after 1"),
        ("g.mtx", MARKET + "coordinate complex general\n", 1, "complex"),
        ("g.net", "*Vertices 2\n*Edges\n1 2 inf\n", 3, "not a finite"),
        ("g.net", "*Vertices 99999999999\n", 1, "number of vertices"),
        ("g.gml", GML.replace("value 2", "value -2"), 4, "negative"),
        ("g.gml", GML.replace("target 9", "target 10"), 5, "no vertex has that id"),
        ("g.gml", GML[:-1], 2, "never closed"),
        ("g.gml", "a [ " * 100, 1, "nested deeper"),
        ("g.graphml", GRAPHML.replace("0.5", "-0.5"), 6, "negative"),
        ("g.graphml", GRAPHML.replace('"c"/>', '"b"/>'), 5, "declared again"),
        ("g.graphml", GRAPHML[:-5], 7, "not valid XML"),
    ],
)
def test_errors_name_their_place(manyway, tmp_path, name, text, line, cause):
    (tmp_path / name).write_text(text)
    message = manyway.error("communities", tmp_path / name)
    assert cause in message
    assert (f"{name}, line {line}" if line else name) in message
