"""`peer.py plm|leiden FILE`: the mean time and modularity of five seeds, on the simple graph."""

import gzip
import json
import random
import statistics
import sys
import time
from pathlib import Path

import igraph
import networkit

SEEDS = range(1, 6)
ENOUGH_SECONDS = 20


def read_graph(path: Path) -> igraph.Graph:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    rows = [
        [int(word) for word in line.split()] for line in content.splitlines() if line[:1] != b"#"
    ]
    if ".graph" not in path.suffixes:
        return igraph.Graph(rows).simplify()
    edges = [(v, u - 1) for v, row in enumerate(rows[1:]) for u in row if v < u - 1]
    return igraph.Graph(rows[0][0], edges)


def run_plm(graph: igraph.Graph, seed: int) -> tuple[float, list[int]]:
    copy = networkit.Graph(graph.vcount())
    for a, b in graph.get_edgelist():
        copy.addEdge(a, b)
    networkit.setSeed(seed, False)
    began = time.perf_counter()
    plm = networkit.community.PLM(copy, refine=True)
    plm.run()
    return time.perf_counter() - began, plm.getPartition().getVector()


def run_leiden(graph: igraph.Graph, seed: int) -> tuple[float, list[int]]:
    random.seed(seed)
    began = time.perf_counter()
    found = graph.community_leiden("modularity", n_iterations=-1)
    return time.perf_counter() - began, found.membership


def main() -> None:
    run = {"plm": run_plm, "leiden": run_leiden}[sys.argv[1]]
    graph = read_graph(Path(sys.argv[2]))
    times, modularities = [], []
    for seed in SEEDS:
        seconds, membership = run(graph, seed)
        times.append(seconds)
        modularities.append(graph.modularity(membership))
        if sum(times) > ENOUGH_SECONDS:
            break
    means = {"seconds": statistics.mean(times), "modularity": statistics.mean(modularities)}
    print(json.dumps(means))


if __name__ == "__main__":
    main()
