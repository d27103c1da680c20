"""Running one child process, and what is measured of it."""

import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import Any

import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
REPEAT_FOR_SECONDS = 10  # a longer run is steady enough to stand alone


class SkipError(Exception):
    """The race cannot be run here; the message says what is missing."""


@dataclass(frozen=True)
class Measured:
    """One run. `run["loss"]` is one of our statistics, or a figure that a peer printed."""

    seconds: float  # loading excluded
    peak_bytes: int  # of the whole process
    figures: Mapping[str, Any]
    folder: Path | None = None  # our result

    def __getitem__(self, name: str) -> Any:
        return self.figures[name]

    def table(self, name: str) -> pd.DataFrame:
        """A table of our result, such as "clusters"."""
        if self.folder is None:
            raise ValueError("a peer has no result folder")
        return pd.read_csv(self.folder / f"{name}.csv")

    def per(self, count: float) -> "Measured":
        """The same run with the time of one of its `count` epochs, starts or draws."""
        return replace(self, seconds=self.seconds / count)


def execute(
    command: Sequence[object], environment: Mapping[str, str] | None = None
) -> tuple[str, int]:
    """Returns the command's output and its peak resident memory in bytes."""
    # A direct child would inherit this process's peak; a child of GNU time starts from nothing.
    with tempfile.NamedTemporaryFile("r") as usage:
        words = [str(word) for word in command]
        done = subprocess.run(
            ["time", "--format=%M", f"--output={usage.name}", *words],
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(words)} exited with {done.returncode}:\n{done.stderr}")
        return done.stdout, int(usage.read()) * 1024


def fastest(measure: Callable[[], Measured], repeats: int) -> Measured:
    """The best of `repeats` runs, or of fewer if they are long."""
    deadline = monotonic() + REPEAT_FOR_SECONDS
    runs = [measure()]
    while len(runs) < repeats and monotonic() < deadline:
        runs.append(measure())
    return min(runs, key=lambda run: run.seconds)
