from pathlib import Path

import numpy as np
import pandas as pd

from bench import Bench, Debian, race
from bench.process import ROOT

COMPILER = Debian("gcc")
PLAIN_LOOP = ROOT / "bench/baselines/gene_pairs.c"
TARGET = ("--target", "class")


def write_noise(path: Path, n_cases: int, n_genes: int) -> None:
    """No rule stands out, which is the hardest case for the screens."""
    rng = np.random.default_rng(n_genes)
    table = pd.DataFrame(rng.lognormal(size=(n_cases, n_genes))).add_prefix("g")
    table.insert(0, "class", np.where(np.arange(n_cases) % 2, "a", "b"))
    table.to_csv(path, index=False, float_format="%.5g")


def race_plain_loop(bench: Bench, case: str, path: Path) -> None:
    table = pd.read_csv(path).sort_values("class")
    values = table.filter(regex=r"^g\d").to_numpy(float).T
    values.tofile(bench.scratch / "values")
    sizes = table["class"].value_counts().sort_index()
    peer = bench.peer(COMPILER, PLAIN_LOOP, bench.scratch / "values", len(values), *sizes)
    ours = bench.manyway("fold-change", path, *TARGET)
    bench.compare(case, ours, peer, speedup=4)
    bench.check("  score", ours["score"], peer["score"], at_least=peer["score"] - 1e-9)
    folds = bench.manyway("fold-change", path, *TARGET, "--cv", 10)
    bench.check("  time with ten folds over one fit", folds.seconds / ours.seconds, at_most=2)


@race(COMPILER)
def lymphoma(bench: Bench) -> None:
    path = bench.data("tables/shipp_dlbcl.csv.gz")
    race_plain_loop(bench, "77 x 7,129", path)
    for threshold in (1, "search"):
        command = ("fold-change", path, *TARGET, "--threshold", threshold)
        repeated = bench.manyway(*command, "--cv", 10, "--repeats", 10, repeats=1)
        bench.note(f"threshold {threshold}, 10 x 10 folds", repeated)
        bench.check("  accuracy", repeated["cv_accuracy"], at_least=0.96)


@race(COMPILER)
def noise(bench: Bench) -> None:
    race_plain_loop(bench, "500 x 3,000", bench.generated("noise.csv", write_noise, 500, 3000))
    few, many = (bench.generated("noise.csv", write_noise, 60, n) for n in (4000, 40_000))
    small, large = (bench.manyway("fold-change", path, *TARGET) for path in (few, many))
    bench.note("60 x 40,000", large)
    growth = large.peak_bytes / small.peak_bytes
    bench.check("  memory at 100 times the pairs", growth, at_most=10)
    bench.two_threads("60 x 40,000", "fold-change", many, *TARGET)
