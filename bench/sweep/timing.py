"""Runs one case through the command and the other fronts."""

import hashlib
import json
import os
import shlex
import shutil
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import Any

from bench.process import BUILD, ROOT, execute
from bench.sweep import inputs
from bench.sweep.cases import SCALES, Case
from tools.generate.descriptors import Method
from tools.generate.examples import parse_line

HERE = Path(__file__).parent
HOME = BUILD / "sweep"
PYTHON = "/usr/bin/python3"
# Runs are repeated, since one hiccup would double a short one.
REPEATING_SECONDS = 2.5
TIME_LIMIT = ["timeout", "--signal=KILL", "30"]

Figures = dict[str, Any]


def input_of(case: Case, scale: float, seed: int) -> Path:
    sizes = case.sizes_at(scale)
    recipe = f"{Path(inputs.__file__).read_text()}{case.kind}{sizes}{seed}"
    folder = HOME / "inputs" / hashlib.sha256(recipe.encode()).hexdigest()[:12]
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        unfinished = Path(tempfile.mkdtemp(dir=folder.parent))
        inputs.write(unfinished / case.kind, seed, case.kind, sizes)
        unfinished.rename(folder)
    return next(folder.iterdir())


def run_command(words: list[object], folder: Path, threads: int) -> Figures:
    """The quickest of up to three runs. `wait` is from the start of the process to its end."""
    runs: list[Figures] = []
    while len(runs) < 3 and sum(run["wait"] for run in runs) < REPEATING_SECONDS:
        shutil.rmtree(folder, ignore_errors=True)
        output = ["--out", folder, "--threads", threads, "--json"]
        started = time.perf_counter()
        printed, peak_bytes = execute([*TIME_LIMIT, BUILD / "manyway", *words, *output])
        figures = {"wait": time.perf_counter() - started, **json.loads(printed)["seconds"]}
        report_bytes = (folder / "report.html").stat().st_size
        runs.append({**figures, "peak_mb": peak_bytes / 1e6, "report_mb": report_bytes / 1e6})
    return min(runs, key=lambda run: run["wait"])


@cache
def front_commands() -> dict[str, tuple[list[object], dict[str, str]]]:
    """Installs the packages once."""
    execute(["ninja", "-C", BUILD, "time-call"])
    for front in ("python", "r"):
        execute([ROOT / "run", f"install-{front}", HOME / front])
    paths = os.environ | {"PYTHONPATH": str(HOME / "python"), "R_LIBS": str(HOME / "r")}
    return {
        "C": ([BUILD / "time-call"], paths),
        "Python": ([PYTHON, "-P", HERE / "time_call.py"], paths),
        "R": (["Rscript", HERE / "time_call.R"], paths),
    }


def time_fronts(method: Method, case: Case, paths: dict[str, Path]) -> Figures:
    """For each front and input, the seconds of a call on data in memory, and of its fit in C."""
    _, given = parse_line(shlex.join(case.words), method.options)
    options = [f"{option.name}={value}" for option, value in given] + ["threads=1"]
    action = "predict" if case.predicts else "fit"
    timings = {}
    for front, (command, environment) in front_commands().items():
        words = [method.name, action, len(paths), *paths.values(), *options]
        printed, _ = execute([*command, *words], environment)
        pairs = [list(map(float, line.split())) for line in printed.splitlines()]
        timings[front] = dict(zip(paths, pairs, strict=True))
    return timings


def time_report(folder: Path) -> Figures:
    printed, _ = execute(["node", ROOT / "src/report/tests/time_report.js", folder / "report.html"])
    return dict(json.loads(printed))


def time_case(method: Method, case: Case, seed: int, parts: list[str], is_plain: bool) -> Figures:
    """`parts` lists what to time beyond the command on one thread: threads, fronts, reports.

    Options seldom change a report's size, or how a front's cost grows, so only the plain case has
    its report opened and all three sizes taken through the fronts.
    """
    figures: Figures = {"name": case.name, "power": case.power}
    paths = {size: input_of(case, scale, seed) for size, scale in SCALES.items()}
    with tempfile.TemporaryDirectory(dir=HOME) as scratch:
        model, folder = Path(scratch, "model"), Path(scratch, "result")
        for size, path in paths.items():
            words: list[object] = [method.name, path, *case.words]
            if case.predicts:
                output = ["--out", model, "--force", "--no-report"]
                execute([*TIME_LIMIT, BUILD / "manyway", *words, *output])
                words = ["predict", model, path]
            figures[size] = run_command(words, folder, 1)
        if "threads" in parts:
            figures["two_threads"] = run_command(words, folder, 2)
        if "reports" in parts and is_plain:
            figures["page"] = time_report(folder)
    if "fronts" in parts:
        figures["fronts"] = time_fronts(
            method, case, paths if is_plain else {"usual": paths["usual"]}
        )
    return figures


@cache
def small_wait_allowed() -> float:
    """A fifth of the time that Python takes to import scikit-learn."""
    times = []
    for _ in range(3):
        started = time.perf_counter()
        execute([PYTHON, "-c", "import sklearn"])
        times.append(time.perf_counter() - started)
    return min(times) / 5
