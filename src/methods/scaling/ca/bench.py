"""Correspondence analysis against R's ca, and on large sparse tables."""

from pathlib import Path

import numpy as np
import pandas as pd

from bench import Bench, Debian, race
from src.methods.scaling.ca.planted import draw_counts, largest_difference, write_array

PEER = Path(__file__).parent / "peer.R"
R_CA = Debian("r-cran-ca")


def write_dense(path: Path, n_rows: int, n_columns: int, strength: float) -> None:
    counts = pd.DataFrame(draw_counts(n_rows, n_columns, strength).astype(int))
    counts.add_prefix("c").rename(index="r{}".format).to_csv(path, index_label="label")


def write_sparse(path: Path, n_rows: int, n_columns: int, per_row: int, in_topic: float) -> None:
    """A row draws this share of its cells from one of three topics, and the rest from anywhere."""
    rng = np.random.default_rng(1)
    rows = np.repeat(np.arange(n_rows), per_row)
    columns = rng.integers(n_columns, size=rows.size)
    in_own_topic = np.minimum(columns - columns % 3 + rows % 3, n_columns - 1)
    columns = np.where(rng.random(rows.size) < in_topic, in_own_topic, columns)
    cells = pd.DataFrame(
        {"row": rows + 1, "column": columns + 1, "n": 1 + rng.poisson(1, rows.size)}
    )
    with path.open("w") as file:
        file.write("%%MatrixMarket matrix coordinate integer general\n")
        file.write(f"{n_rows} {n_columns} {rows.size}\n")
        cells.to_csv(file, sep=" ", header=False, index=False)


def write_survey(path: Path, n_cases: int, n_variables: int) -> None:
    rng = np.random.default_rng(1)
    traits = rng.normal(size=(n_cases, 2)) @ rng.normal(size=(2, n_variables))
    answers = np.digitize(traits + rng.normal(size=traits.shape), [-1.5, -0.5, 0.5, 1.5])
    pd.DataFrame(np.array(list("abcde"))[answers]).add_prefix("q").to_csv(path, index=False)


@race(R_CA)
def dense(bench: Bench) -> None:
    for case, strength in (("two dimensions", 0.2), ("pure noise", 0)):
        table = bench.generated("counts.csv", write_dense, 5000, 500, strength)
        ours = bench.manyway("ca", table, "--dims", 2)
        peer = bench.peer(R_CA, PEER, table, bench.scratch / "peer.csv", repeats=1)
        bench.compare(f"5,000 x 500, {case}", ours, peer, speedup=5)
        points = pd.concat([ours.table("components-1"), ours.table("components-2")])
        theirs = pd.read_csv(bench.scratch / "peer.csv").to_numpy()
        difference = largest_difference(points[["dim1", "dim2"]].to_numpy(), theirs)
        bench.check("  largest difference in a coordinate", difference, at_most=1e-8)


@race()
def sparse(bench: Bench) -> None:
    peaks = []
    for case, per_row, in_topic in (("topics", 10, 0.5), ("topics", 40, 0.5), ("noise", 10, 0)):
        table = bench.generated("counts.mtx", write_sparse, 100_000, 10_000, per_row, in_topic)
        ours = bench.manyway("ca", table, repeats=1)
        bench.note(f"100,000 x 10,000, {per_row / 10:g}M cells, {case}", ours)
        peaks.append(ours.peak_bytes)
    bench.check("memory for 4 times the cells", peaks[1] / peaks[0], at_most=4)
    bench.two_threads("noise", "ca", table)


@race()
def large(bench: Bench) -> None:
    survey = bench.generated("survey.csv", write_survey, 200_000, 30)
    bench.note("200,000 cases x 30 variables", bench.manyway("ca", survey))
    table = bench.generated("counts.csv", write_dense, 5000, 500, 0.2)
    bench.two_threads(
        "20,000 x 1,500", "ca", bench.generated("counts.npy", write_array, 20_000, 1500)
    )
    bench.two_threads("5,000 x 500, 10 replicates", "ca", table, "--bootstrap", 10)
