"""Runs over MPI, and runs resumed after a kill, give the bits of a plain run."""

import json
import os
import re
import shlex
import signal
import subprocess
import time

import pytest

from tests.support import ROOT, check_lines
from tools.generate.descriptors import read_registry

REGISTRY = read_registry(ROOT / "build/manyway")
MPIRUN = [
    *["mpirun", "--oversubscribe", "--mca", "btl", "self,tcp", "--mca", "pml", "ob1"],
    *["--mca", "btl_tcp_if_include", "lo", "--mca", "oob_tcp_if_include", "lo"],
    *(["--allow-run-as-root"] if os.geteuid() == 0 else []),
]
MANY_STARTS = shlex.split(
    "tsom examples/spi_survey.csv --columns q_253:q_904 --member-map 8x6 --item-map 4x5 "
    "--epochs 10 --item-info examples/spi_items.csv --starts 150"
)


def launcher(n_ranks):
    if n_ranks == 0:
        return [ROOT / "build/manyway"]
    return [*MPIRUN, "-n", str(n_ranks), ROOT / "build/manyway-mpi"]


def run(command, *words):
    return subprocess.run([*command, *words], cwd=ROOT, capture_output=True, text=True, timeout=200)


def outcome(folder):
    files = [*folder.glob("*.csv"), *folder.glob("model/*.npy")]
    statistics = json.loads((folder / "summary.json").read_text())["statistics"]
    return statistics, {path.name: path.read_bytes() for path in files}


def assert_same_as_plain(manyway, n_ranks, words, *more):
    folder = manyway.new_folder()
    process = run(launcher(n_ranks), *words, *more, "--out", folder, "--no-report")
    assert process.returncode == 0, process.stderr
    is_same = outcome(folder) == outcome(manyway(*words, "--no-report").folder)
    assert is_same


@pytest.mark.parametrize("n_ranks", [1, 2, 5])
def test_any_number_of_ranks_gives_the_same_bits(manyway, n_ranks):
    assert_same_as_plain(manyway, n_ranks, MANY_STARTS)


def test_the_manuals_commands_run_with_fewer_ranks_and_replicates(tmp_path):
    page = (ROOT / "docs/long-runs.md").read_text()
    lines = re.findall(r"^ *mpirun .*manyway-mpi (.*)$", page, re.MULTILINE)
    assert lines
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for line in lines:
        words = shlex.split(re.sub(r"--bootstrap \d+", "--bootstrap 4", line))
        subprocess.run([*launcher(2), *words], cwd=tmp_path, check=True, timeout=200)


@pytest.mark.parametrize("name", [method.name for method in REGISTRY.methods])
def test_every_method_runs_over_mpi(manyway, name):
    words = [name, *shlex.split(check_lines(name)[-1])]
    assert_same_as_plain(manyway, 3, words, "--threads", "2")


def kill_midway(n_ranks, checkpoint, folder):
    """Leaves a log whose last record is torn."""
    log = checkpoint / "tasks.log"
    words = [*MANY_STARTS, "--checkpoint", checkpoint, "--out", folder, "--threads", "1"]
    with subprocess.Popen([*launcher(n_ranks), *words], cwd=ROOT, start_new_session=True) as job:
        while job.poll() is None and not (log.exists() and log.stat().st_size > 200_000):
            time.sleep(0.002)
        subprocess.run(["pkill", "-KILL", "--session", str(job.pid)], check=False)
    assert job.returncode == -signal.SIGKILL and not folder.exists()
    os.truncate(log, log.stat().st_size - 7)


@pytest.mark.parametrize(("killed_ranks", "resumed_ranks"), [(0, 0), (2, 3), (2, 0)])
def test_a_killed_run_resumes_to_the_same_bits(manyway, tmp_path, killed_ranks, resumed_ranks):
    kill_midway(killed_ranks, tmp_path / "checkpoint", tmp_path / "killed")
    assert_same_as_plain(
        manyway, resumed_ranks, MANY_STARTS, "--checkpoint", tmp_path / "checkpoint"
    )
    assert not (tmp_path / "checkpoint").exists()


def test_a_checkpoint_serves_only_its_own_run(manyway, tmp_path):
    kill_midway(0, tmp_path / "checkpoint", tmp_path / "killed")
    words = [*MANY_STARTS, "--checkpoint", tmp_path / "checkpoint"]
    assert "other options" in manyway.error(*words, "--seed", 2, status=2)
    shorter = tmp_path / "shorter.csv"
    shorter.write_text("".join((ROOT / words[1]).read_text().splitlines(True)[:-1]))
    assert "other data" in manyway.error(words[0], shorter, *words[2:], status=2)
    other_kernels = {**os.environ, "MANYWAY_KERNELS": "portable"}
    if os.uname().machine == "x86_64":
        assert "another kind of CPU" in manyway.error(*words, status=2, env=other_kernels)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tsom", "absent.csv"], "absent.csv"),
        (["tsom", "examples/spi_survey.csv", "--group", "gruop"], "Did you mean"),
    ],
)
def test_an_error_ends_the_job_with_its_message_once(tmp_path, words, message):
    process = run(launcher(3), *words, "--out", tmp_path / "result")
    assert process.returncode != 0 and process.stderr.count("manyway: ") == 1
    assert message in process.stderr and not (tmp_path / "result").exists()


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="there is one kernel set")
def test_ranks_with_other_kernels_are_refused(tmp_path):
    job = [ROOT / "build/manyway-mpi", *MANY_STARTS, "--out", tmp_path / "result"]
    process = run(MPIRUN, "-n", "1", *job, ":", "-n", "1", "env", "MANYWAY_KERNELS=portable", *job)
    assert process.returncode != 0 and "rank 1 has another build" in process.stderr
    assert not (tmp_path / "result").exists()
