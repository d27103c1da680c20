"""Races against NetworKit's refined PLM, igraph's Leiden, the records and the paper's Table 2."""

import statistics
from dataclasses import replace
from pathlib import Path

import numpy as np

from bench import Bench, Conda, race
from bench.process import Measured

PEERS = Conda("networkit", "python-igraph")
PEER_SCRIPT = Path(__file__).parent / "peer.py"
SEEDS = range(1, 6)

# Those above 10,000 edges.
RACED = (
    "hep-th.graph",
    "polblogs.graph",
    "PGPgiantcompo.graph",
    "cond-mat.graph",
    "as-22july06.graph",
    "cond-mat-2003.graph.gz",
    "astro-ph.graph.gz",
    "cond-mat-2005.graph.gz",
    "MIT8.edgelist.gz",
)

# The record, then the means of RG, CGGC and CGGCi in Geyer-Schulz and Ovelgönne (2014), Table 2.
PUBLISHED: dict[str, tuple[float, ...]] = {
    "adjnoun.graph": (0.3134, 0.2925, 0.3061, 0.3062),
    "celegans_metabolic.graph": (0.4532, 0.4367, 0.4502, 0.4502),
    "email.graph": (0.5828, 0.5712, 0.5799, 0.5801),
    "polblogs.graph": (0.4271, 0.4258, 0.4268, 0.4268),
    "netscience.graph": (0.9599, 0.9404, 0.9598, 0.9597),
    "power.graph": (0.9409, 0.9282, 0.9396, 0.9397),
    "hep-th.graph": (0.8578, 0.8340, 0.8558, 0.8557),
    "PGPgiantcompo.graph": (0.8866, 0.8644, 0.8862, 0.8862),
    "astro-ph.graph.gz": (0.7449, 0.6970, 0.7428, 0.7428),
    "cond-mat.graph": (0.8537, 0.8298, 0.8524, 0.8524),
    "cond-mat-2003.graph.gz": (0.7803, 0.7571, 0.7775, 0.7776),
    "cond-mat-2005.graph.gz": (0.7476,),
}


def write_planted(path: Path, n_edges: int, weighted: bool) -> None:
    """Like an LFR graph: skewed degrees of mean 20, communities of 20 to 1,000, mixing 0.4."""
    random = np.random.default_rng(1)
    n = n_edges // 10
    sizes = np.exp(random.uniform(np.log(20), np.log(1000), n)).astype(int)
    community = np.repeat(np.arange(n // 20), sizes[: n // 20])[:n]
    activity = 1 / random.uniform(1 / 50, 1 / 10, n)
    ends = np.sort(random.choice(n, 2 * n_edges, p=activity / activity.sum()))
    group = np.where(random.random(len(ends)) < 0.4, -1, community[ends])
    ends = ends[np.argsort(group + random.random(len(ends)))].reshape(-1, 2)
    ends = np.sort(random.permutation(n)[ends], axis=1)
    pairs = np.unique((ends[:, 0] * n + ends[:, 1])[ends[:, 0] != ends[:, 1]])
    columns = [pairs // n, pairs % n, random.integers(1, 10, len(pairs))][: 2 + weighted]
    np.savetxt(path, np.column_stack(columns), fmt="%d")


def planted(bench: Bench, n_edges: int, *, weighted: bool = False) -> Path:
    return bench.generated(f"planted-{n_edges}.txt", write_planted, n_edges, weighted)


def name_of(path: Path) -> str:
    return path.name.split(".")[0]


def over_seeds(bench: Bench, path: Path, *options: object) -> tuple[Measured, float]:
    """The mean time, and the mean modularity."""
    runs = [bench.manyway("communities", path, *options, "--seed", s, repeats=1) for s in SEEDS]
    seconds = statistics.mean(run.seconds for run in runs)
    return replace(runs[0], seconds=seconds), statistics.mean(run["modularity"] for run in runs)


def compete(bench: Bench, path: Path, effort: str, *options: str) -> None:
    ours, modularity = over_seeds(bench, path, "--effort", effort, *options)
    peer = bench.peer(PEERS, PEER_SCRIPT, "plm" if effort == "fast" else "leiden", path, repeats=1)
    bench.compare(name_of(path), ours, peer, speedup=2)
    bench.check("  modularity", modularity, peer["modularity"], at_least=peer["modularity"])


def compete_on_large(bench: Bench, effort: str) -> None:
    compete(bench, bench.data("graphs/soc-Slashdot0902.txt.gz"), effort, "--simplify")
    compete(bench, planted(bench, 1_000_000), effort)


@race(PEERS)
def fast(bench: Bench) -> None:
    for name in RACED:
        compete(bench, bench.data(f"graphs/{name}"), "fast")


@race(PEERS)
def fast_large(bench: Bench) -> None:
    compete_on_large(bench, "fast")


@race(PEERS)
def default(bench: Bench) -> None:
    for name in RACED:
        compete(bench, bench.data(f"graphs/{name}"), "default")


@race(PEERS)
def default_large(bench: Bench) -> None:
    compete_on_large(bench, "default")


@race()
def best(bench: Bench) -> None:
    """A quarter of an hour."""
    records = {name: figures[0] for name, figures in PUBLISHED.items()}
    for name, record in {"karate.graph": 0.419790, **records}.items():
        path = bench.data(f"graphs/{name}")
        _, modularity = over_seeds(bench, path, "--effort", "best")
        decimals = 6 if name == "karate.graph" else 4
        bench.check(name_of(path), round(modularity, decimals), at_least=record)


@race()
def paper(bench: Bench) -> None:
    for name, (_, *means) in PUBLISHED.items():
        path = bench.data(f"graphs/{name}")
        for algorithm, mean in zip(("rg", "cggc", "cggci"), means, strict=False):
            _, modularity = over_seeds(bench, path, "--algorithm", algorithm)
            bench.check(f"{name_of(path)}, {algorithm}", modularity, mean, at_least=mean - 0.005)


@race()
def scale(bench: Bench) -> None:
    for effort in ("fast", "default"):
        small, large = (
            bench.manyway("communities", planted(bench, size), "--effort", effort, repeats=1)
            for size in (1_000_000, 10_000_000)
        )
        bench.note(f"{effort}, 1 million edges", small)
        bench.note(f"{effort}, 10 million edges", large)
        bench.check("  growth of time", large.seconds / small.seconds, at_most=15)
        bench.check("  bytes an edge", large.peak_bytes / large["edges"], at_most=60)


@race()
def threads(bench: Bench) -> None:
    for effort in ("fast", "default"):
        bench.two_threads(effort, "communities", planted(bench, 3_000_000), "--effort", effort)


@race()
def weighted_memory(bench: Bench) -> None:
    path = planted(bench, 10_000_000, weighted=True)
    run = bench.manyway("communities", path, threads=2, repeats=1)
    bench.check("bytes an edge, two threads", run.peak_bytes / run["edges"], at_most=60)
