"""Reading files: against pandas and openpyxl, and at ten times the size."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from bench import Bench, Conda, race
from bench.process import BUILD, Measured, execute, fastest

PEER_SCRIPT = Path(__file__).with_name("peer.py")
READERS = Conda("pandas", "openpyxl")


def write_numbers(path: Path, n_rows: int, n_columns: int, spelling: str) -> None:
    """Rows repeat after 20,000, which no reader can tell, and which saves minutes here."""
    block = np.random.default_rng(1).normal(size=(min(n_rows, 20_000), n_columns)).tolist()
    rows = "".join(",".join(spelling % x for x in row) + "\n" for row in block)
    with path.open("w") as file:
        file.write(",".join(f"x{j}" for j in range(n_columns)) + "\n")
        file.writelines([rows] * (n_rows // len(block)))


def write_labels(path: Path, n_rows: int) -> None:
    with path.open("w") as file:
        file.write("person,note,score\n")
        file.writelines(f"p{i},w{i * 7919 % n_rows},{i % 100}.5\n" for i in range(n_rows))


def write_workbook(path: Path, n_rows: int) -> None:
    """By openpyxl, which Debian's python3-openpyxl provides."""
    random = np.random.default_rng(1)
    columns = {
        "id": [f"r{i}" for i in range(n_rows)],
        "group": random.choice(["north", "south", "east", "west"], n_rows),
        **{f"q{j}": random.integers(1, 8, n_rows) for j in range(4)},
        **{f"x{j}": random.normal(size=n_rows) for j in range(4)},
    }
    pd.DataFrame(columns).to_excel(path, index=False)


def read(bench: Bench, path: Path) -> Measured:
    def measure() -> Measured:
        output, peak_bytes = execute([BUILD / "manyway", "inspect", path, "--json", "--threads", 1])
        found = json.loads(output)
        return Measured(found["seconds"], peak_bytes, found)

    return fastest(measure, bench.repeats)


def race_pandas(bench: Bench, case: str, spelling: str) -> None:
    path = bench.generated("numbers.csv", write_numbers, 1_000_000, 50, spelling)
    ours = read(bench, path)
    bench.compare(case, ours, bench.peer(READERS, PEER_SCRIPT, path), speedup=1)
    bench.check("peak memory over the numbers as doubles", ours.peak_bytes / 4e8, at_most=2)


@race(READERS)
def long_numbers(bench: Bench) -> None:
    race_pandas(bench, "1,000,000 x 50, 17 digits", "%r")


@race(READERS)
def short_numbers(bench: Bench) -> None:
    race_pandas(bench, "1,000,000 x 50, 4 decimals", "%.4f")


@race(READERS)
def whole_numbers(bench: Bench) -> None:
    race_pandas(bench, "1,000,000 x 50, one digit", "%d")


@race(READERS)
def workbook(bench: Bench) -> None:
    path = bench.generated("survey.xlsx", write_workbook, 100_000)
    peer = bench.peer(READERS, PEER_SCRIPT, path)
    bench.compare("100,000 x 10 .xlsx", read(bench, path), peer, speedup=10)


@race()
def growth(bench: Bench) -> None:
    def numbers(n_rows: int, n_columns: int) -> Path:
        return bench.generated("numbers.csv", write_numbers, n_rows, n_columns, "%.4f")

    def labels(n_rows: int) -> Path:
        return bench.generated("labels.csv", write_labels, n_rows)

    for case, small_file, large_file in [
        ("rows", numbers(100_000, 50), numbers(1_000_000, 50)),
        ("columns", numbers(100, 10_000), numbers(100, 100_000)),
        ("distinct labels", labels(200_000), labels(2_000_000)),
    ]:
        small, large = read(bench, small_file), read(bench, large_file)
        bench.check(f"10x the {case}: time", large.seconds / small.seconds, at_most=12)
        bench.check(f"10x the {case}: memory", large.peak_bytes / small.peak_bytes, at_most=12)
