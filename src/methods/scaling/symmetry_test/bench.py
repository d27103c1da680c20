import json
import os
from pathlib import Path

import numpy as np

from bench import Bench, race
from bench.process import ROOT, execute


@race()
def calibration(bench: Bench) -> None:
    """Through the Python package, since a process for each sample would take minutes."""
    execute([ROOT / "run", "install-python", bench.scratch / "python"])
    script = Path(__file__).with_name("calibrate.py")
    output, _ = execute(
        ["/usr/bin/python3", script, ROOT / "examples/swedish-elections.csv"],
        os.environ | {"PYTHONPATH": str(bench.scratch / "python")},
    )
    for case, rate in json.loads(output).items():
        bench.check(f"{case} rejects", rate, at_least=0.03, at_most=0.07)


@race()
def threads(bench: Bench) -> None:
    path = bench.scratch / "brands.npy"
    np.save(path, np.random.default_rng(1).poisson(0.3, (50, 50, 50)).astype(float))
    bench.two_threads("50 objects, sparse", "symmetry-test", path)
