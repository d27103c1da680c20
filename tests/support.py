"""What tests in several folders share, beside the fixtures of the root's conftest.py."""

from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]


def save(folder, data, name="data", **csv_settings):
    """Writes a data frame as CSV and anything else as a NumPy array, and gives the path."""
    if hasattr(data, "to_csv"):
        path = (folder / name).with_suffix(".csv")
        data.to_csv(path, **{"index": False, **csv_settings})
    else:
        path = (folder / name).with_suffix(".npy")
        np.save(path, np.asarray(data, dtype=float))
    return path


def numbers(result, name):
    """A result's table without its labels."""
    return result.table(name).iloc[:, 1:].to_numpy(float)


def check_lines(method_name):
    """The lines of a method's checks.txt."""
    (path,) = ROOT.glob(f"src/methods/*/{method_name.replace('-', '_')}/checks.txt")
    return [line for line in path.read_text().splitlines() if line]
