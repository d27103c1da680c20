from pathlib import Path

import numpy as np
import pandas as pd

from bench import Bench, Debian, race

HERE = Path(__file__).parent
FLEXMIX = Debian("r-cran-flexmix")


def write_mixture(path: Path, n_rows: int, n_predictors: int, k: int) -> None:
    """Normal coefficients, and residual standard deviations from 0.5 to 1."""
    rng = np.random.default_rng(n_rows)
    x = rng.normal(size=(n_rows, n_predictors))
    coefficients = rng.normal(size=(k, 1 + n_predictors))
    classes = rng.integers(k, size=n_rows)
    y = coefficients[classes, 0] + np.sum(x * coefficients[classes, 1:], axis=1)
    y += np.linspace(0.5, 1, k)[classes] * rng.normal(size=n_rows)
    table = pd.DataFrame(x).add_prefix("x").assign(y=y)
    table.to_csv(path, index=False, float_format="%.7g")


@race(FLEXMIX)
def mixture(bench: Bench) -> None:
    """Our default search against one start of flexmix."""
    for n_rows, n_predictors, k in ((200, 1, 2), (2000, 3, 3), (10_000, 5, 4), (50_000, 10, 3)):
        table = bench.generated("mixture.csv", write_mixture, n_rows, n_predictors, k)
        ours = bench.manyway("clusterwise", table, "--target", "y", "--k", k)
        peer = bench.peer(FLEXMIX, HERE / "peer.R", table, k, repeats=1)
        bench.compare(f"{n_rows:,} x {n_predictors}, {k} classes", ours, peer, speedup=10)
        theirs = peer["log_likelihood"]
        bench.check("  log-likelihood", ours["log_likelihood"], theirs, at_least=theirs)


@race()
def large(bench: Bench) -> None:
    table = bench.generated("mixture.csv", write_mixture, 500_000, 10, 4)
    command = ("clusterwise", table, "--target", "y", "--k", 4)
    for model in ("mixture", "fuzzy", "crisp"):
        bench.note(f"500,000 x 10, 4 classes, {model}", bench.manyway(*command, "--model", model))
    bench.two_threads("mixture", *command)
