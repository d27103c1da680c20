"""Races for dual-scaling. It has no installable peer; scikit-learn's naive Bayes does less work."""

from pathlib import Path

import numpy as np
import pandas as pd

from bench import Bench, Conda, race

SCIKIT_LEARN = Conda("scikit-learn")


def write_cases(path: Path, rows: int, columns: int, classes: int) -> None:
    draw = np.random.default_rng(1)
    label = draw.integers(classes, size=rows)
    values = draw.normal(0, 0.3, (classes, columns))[label] + draw.normal(size=(rows, columns))
    pd.DataFrame(values.round(3)).add_prefix("x").assign(y=label).to_csv(path, index=False)


def cases(bench: Bench, rows: int, columns: int, classes: int) -> Path:
    return bench.generated("cases.csv", write_cases, rows, columns, classes)


@race(SCIKIT_LEARN)
def speed(bench: Bench) -> None:
    for shape in (20_000, 50, 2), (200_000, 50, 2), (50_000, 50, 10):
        path = cases(bench, *shape)
        ours = bench.manyway("dual-scaling", path, "--target", "y", repeats=2)
        peer = bench.peer(SCIKIT_LEARN, Path(__file__).parent / "naive_bayes.py", path, repeats=1)
        bench.compare("{:,} x {}, {} classes".format(*shape), ours, peer, speedup=2)
        bench.check("  naive Bayes", ours["naive_bayes_training_accuracy"], peer["accuracy"])


@race()
def shuffled_labels(bench: Bench) -> None:
    for name, target in ("optdigits-01-train", "digit"), ("iris", "species"):
        bench.shuffled_labels("dual-scaling", bench.data(f"papers/{name}.csv"), target)


@race()
def threads(bench: Bench) -> None:
    path = cases(bench, 200_000, 50, 2)
    bench.two_threads("200,000 x 50", "dual-scaling", path, "--target", "y")
    bench.two_threads("clustering them", "dual-scaling", path, "--drop", "y")
