"""Installs each front outside the checkout, once for all the tests that use it."""

import fcntl
import importlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def run_program(*command, **settings):
    """Its output. It must succeed, and gets no help from LD_LIBRARY_PATH."""
    environment = {**os.environ, **settings.pop("env", {})}
    environment.pop("LD_LIBRARY_PATH", None)
    process = subprocess.run(
        list(map(str, command)), env=environment, capture_output=True, text=True, **settings
    )
    assert process.returncode == 0, process.stdout[-4000:] + process.stderr[-4000:]
    return process.stdout


@pytest.fixture(scope="session")
def shell():
    return run_program


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """`installed("r")` gives the folder that `./run install-r` filled."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def install(front):
        folder = base / f"installed {front}"
        with open(base / "installing", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                run_program(ROOT / "run", f"install-{front}", folder)
        return folder

    return install


@pytest.fixture(scope="session")
def mw(installed):
    """The Python package."""
    os.environ["MPLBACKEND"] = "Agg"
    sys.path.insert(0, str(installed("python")))
    return importlib.import_module("manyway")


@pytest.fixture
def rscript(installed, tmp_path):
    """Runs R code with the package loaded, and gives what it prints."""

    def run(code):
        script = tmp_path / "script.R"
        script.write_text(f"library(manyway)\npdf(NULL)\n{code}\n")
        return run_program("Rscript", script, cwd=ROOT, env={"R_LIBS": str(installed("r"))})

    return run
