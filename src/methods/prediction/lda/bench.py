from pathlib import Path

import numpy as np
import pandas as pd

from bench import Bench, Debian, race

HERE = Path(__file__).parent
MASS = Debian("r-cran-mass")
TARGET = ("--target", "class")
N_FLAGGED = 17


def write_classes(path: Path, n_cases: int, n_variables: int, seed: int = 0) -> None:
    """Two normal classes whose means lie two standard deviations apart."""
    classes = np.arange(n_cases) % 2
    x = np.random.default_rng(seed).normal(size=(n_cases, n_variables))
    table = pd.DataFrame(x + 2 * classes[:, None] / np.sqrt(n_variables)).add_prefix("x")
    table.assign(**{"class": classes}).to_csv(path, index=False, float_format="%.6g")


@race(MASS)
def deletions(bench: Bench) -> None:
    """MASS runs the same subsets. Our time also covers the nested search in two folds."""
    table = bench.generated("classes.csv", write_classes, 45, 11, 1)
    ours = bench.manyway("lda", table, *TARGET, "--delete", N_FLAGGED, "--cv", 2)
    cases, rungs = ours.table("influence"), ours.table("deletions")
    harm = cases[cases["class"] == 1].filter(like="influence_").min(axis=1)
    rows = ",".join(map(str, harm.nsmallest(N_FLAGGED).index + 1))
    rungs = rungs[rungs["class"] == 1]
    sizes = ",".join(map(str, rungs["size"]))
    peer = bench.peer(MASS, HERE / "peer.R", table, rows, sizes, repeats=1)
    bench.compare("45 x 11, a subset", ours.per(ours["deletion_subsets"]), peer, speedup=50)
    bench.check("  subsets of one class", rungs.subsets.sum(), at_least=2**N_FLAGGED)
    for name, column in (("least", rungs.error), ("mean", rungs.mean_error)):
        gap = np.abs(column - peer[name]).max()
        bench.check(f"  largest difference in a size's {name} error", gap, at_most=1e-11)


@race(MASS)
def large(bench: Bench) -> None:
    table = bench.generated("classes.csv", write_classes, 200_000, 50)
    ours, peer = bench.manyway("lda", table, *TARGET), bench.peer(MASS, HERE / "peer.R", table)
    bench.compare("200,000 x 50", ours, peer, speedup=2)
    bench.check("  leave-one-out error", ours["loo_error"], peer["least"][0])
    bench.two_threads("200,000 x 50", "lda", table, *TARGET)
    table = bench.generated("classes.csv", write_classes, 45, 18)
    bench.note(
        "45 x 18, all subsets, nested", bench.manyway("lda", table, *TARGET, "--select", "all")
    )
    bench.two_threads("45 x 18, all subsets", "lda", table, *TARGET, "--select", "all")
