from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import betabinom

from bench import NUMPY, Bench, race

HERE = Path(__file__).parent
ROLES = ("--group", "item", "--target", "rating", "--weights", "count")
PEER_ITEMS = 2000


def write_counts(path: Path, n_items: int) -> None:
    """Five stars, 10 to 500 reviews an item, and log-normal betas."""
    rng = np.random.default_rng(1)
    chances = betabinom.pmf(np.arange(5), 4, *np.exp(rng.normal(0, 1, (2, n_items, 1))))
    counts = rng.multinomial(rng.integers(10, 500, n_items), chances / chances.sum(axis=1)[:, None])
    items, ratings = np.indices(counts.shape)
    table = pd.DataFrame({"item": items.ravel(), "rating": ratings.ravel() + 1})
    table.assign(count=counts.ravel()).to_csv(path, index=False)


@race(NUMPY)
def items(bench: Bench) -> None:
    table = bench.generated("counts.csv", write_counts, 100_000)
    ours = bench.manyway("true-ratings", table, *ROLES)
    peer = bench.peer(NUMPY, HERE / "peer.py", table, PEER_ITEMS, repeats=1)
    bench.compare("100,000 items", ours, peer, speedup=20)
    own, theirs = ours.table("items")["log_likelihood"][:PEER_ITEMS].sum(), peer["log_likelihood"]
    bench.check("  log-likelihood of the peer's items", own, theirs, at_least=theirs)


@race()
def large(bench: Bench) -> None:
    table = bench.generated("counts.csv", write_counts, 1_000_000)
    bench.note("1,000,000 items", bench.manyway("true-ratings", table, *ROLES, repeats=1))
    command = ("true-ratings", bench.generated("counts.csv", write_counts, 5000), *ROLES)
    bench.two_threads("5,000 items x 200 resamples", *command, "--bootstrap", 200)
