"""What a method's bench.py works with: the `race` decorator and the `Bench` that a race gets."""

import hashlib
import inspect
import json
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from bench.peers import Peer
from bench.process import BUILD, ROOT, Measured, SkipError, execute, fastest
from bench.scoreboard import Scoreboard

TWO_THREAD_SPEEDUP = 1.6
REFITS = 300


class Bench(Scoreboard):
    """Runs both sides of a race. `scratch` is a folder that lasts as long as the race."""

    def __init__(self, scratch: Path, repeats: int) -> None:
        super().__init__()
        self.scratch = scratch
        self.repeats = repeats

    def data(self, name: str) -> Path:
        """A file under $MANYWAY_DATA, such as "graphs/karate.graph"; the race needs it."""
        path = Path(os.environ.get("MANYWAY_DATA", ROOT.parent / "shared/data")) / name
        if not path.exists():
            raise SkipError(f"it needs {name} under $MANYWAY_DATA")
        return path

    def generated(self, name: str, write: Callable[..., object], *arguments: object) -> Path:
        """The file that `write(path, *arguments)` makes, kept until they or its source change."""
        recipe = f"{inspect.getsource(write)}{arguments!r}"
        path = BUILD / "bench" / hashlib.sha256(recipe.encode()).hexdigest()[:12] / name
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            unfinished = path.with_name(f"unfinished-{name}")
            write(unfinished, *arguments)
            unfinished.rename(path)
        return path

    def manyway(
        self, *arguments: object, threads: int = 1, repeats: int = 0, timed: str = "fit"
    ) -> Measured:
        """Runs the command. `timed` is the entry of summary.json's `seconds` that counts."""

        def measure() -> Measured:
            folder = Path(tempfile.mkdtemp(dir=self.scratch)) / "result"
            common = ["--out", folder, "--threads", threads, "--quiet", "--no-report"]
            _, peak_bytes = execute([BUILD / "manyway", *arguments, *common])
            summary = json.loads((folder / "summary.json").read_text())
            return Measured(summary["seconds"][timed], peak_bytes, summary["statistics"], folder)

        return fastest(measure, repeats or self.repeats)

    def refit(self, method: str, path: object, *options: str) -> Measured:
        """The best of many fits in one process, on one thread. Options read NAME=VALUE."""
        execute(["ninja", "-C", BUILD, "time-call"])
        words = [method, "fit", REFITS, *[path] * REFITS, *options, "threads=1"]
        output, peak_bytes = execute([BUILD / "time-call", *words])
        return Measured(min(float(line.split()[1]) for line in output.splitlines()), peak_bytes, {})

    def peer(self, peer: Peer, script: Path, *arguments: object, repeats: int = 0) -> Measured:
        """Runs a .py, .R or .c script, whose last line of output is JSON with its `seconds`."""
        command, environment = peer.prepare(script)

        def measure() -> Measured:
            output, peak_bytes = execute([*command, *arguments], environment)
            figures = json.loads(output.splitlines()[-1])
            return Measured(figures["seconds"], peak_bytes, figures)

        return fastest(measure, repeats or self.repeats)

    def shuffled_labels(self, method: str, path: Path, target: str) -> None:
        """Mean accuracy over 20 shuffles, against the majority's share plus two standard errors."""
        table, shuffled = pd.read_csv(path), self.scratch / "shuffled.csv"
        accuracies = []
        for seed in range(20):
            table[target] = np.random.default_rng(seed).permutation(table[target])
            table.to_csv(shuffled, index=False)
            result = self.manyway(method, shuffled, "--target", target, "--cv", 10, repeats=1)
            accuracies.append(result["cv_accuracy"])
        majority = table[target].value_counts(normalize=True).max()
        limit = majority + 2 * np.std(accuracies, ddof=1) / np.sqrt(len(accuracies)) + 1e-12
        self.check(f"{path.name}, shuffled", float(np.mean(accuracies)), majority, at_most=limit)

    def two_threads(self, case: str, *arguments: object) -> None:
        """Races the command on two threads against itself on one."""
        two, one = (self.manyway(*arguments, threads=count) for count in (2, 1))
        self.compare(f"{case}: 2 threads against 1", two, one, speedup=TWO_THREAD_SPEEDUP)


@dataclass(frozen=True)
class Race:
    run: Callable[[Bench], None]
    peers: tuple[Peer, ...]


def race(*peers: Peer) -> Callable[[Callable[[Bench], None]], Race]:
    """Declares a function of bench.py to be a race, which needs `peers`."""
    return lambda run: Race(run, peers)
