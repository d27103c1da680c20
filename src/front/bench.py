"""What the packages add to a call, and what a second MPI rank gains."""

import json
import os
from functools import partial
from pathlib import Path

from bench import Bench, Debian, race
from bench.process import BUILD, ROOT, Measured, execute, fastest

HERE = Path(__file__).parent
EXAMPLES = ROOT / "examples"


def time_calls(bench: Bench, front: str, variable: str, script: str) -> None:
    """The script prints, for each job, its whole time and the part of it spent in mw_fit."""
    execute([ROOT / "run", f"install-{front}", bench.scratch / front])
    interpreter = "/usr/bin/python3" if front == "python" else "Rscript"
    environment = os.environ | {variable: str(bench.scratch / front)}
    output, _ = execute([interpreter, HERE / script, EXAMPLES], environment)
    for job, (whole, in_c) in json.loads(output).items():
        case = f"{job} ({1000 * in_c:.3g} ms in C): ms added"
        bench.check(case, round(1000 * (whole - in_c), 3), at_most=round(max(1, 50 * in_c), 3))


@race()
def python_calls(bench: Bench) -> None:
    time_calls(bench, "python", "PYTHONPATH", "time_calls.py")


@race()
def r_calls(bench: Bench) -> None:
    time_calls(bench, "r", "R_LIBS", "time_calls.R")


@race(Debian("libopenmpi-dev", "openmpi-bin"))
def two_ranks(bench: Bench) -> None:
    def measure(n_ranks: int) -> Measured:
        folder = bench.scratch / "result"
        loopback = ["--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo"]
        as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
        job = ["hiclas", EXAMPLES / "zoo.csv", "--rank", 5, "--bootstrap", 2000]
        output = ["--out", folder, "--force", "--no-report", "--json"]
        launcher = ["mpirun", *loopback, *as_root, "-n", n_ranks, BUILD / "manyway-mpi"]
        printed, peak_bytes = execute([*launcher, *job, *output])
        return Measured(json.loads(printed)["seconds"]["fit"], peak_bytes, {})

    execute([ROOT / "run", "build"])
    two, one = (fastest(partial(measure, n_ranks), bench.repeats) for n_ranks in (2, 1))
    bench.compare("hiclas, 2,000 replicates: 2 ranks against 1", two, one, speedup=1.8)
