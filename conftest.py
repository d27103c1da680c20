"""What all tests share. pytest also runs the C and JavaScript tests, so that there is one count."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent
BUILD = ROOT / "build"
COMMAND = BUILD / "manyway"

# A build folder and an environment for each way that a C test is run.
C_VARIANTS = {
    "release": (BUILD, {}),
    "portable": (BUILD, {"MANYWAY_KERNELS": "portable"}),
    "sanitized": (
        BUILD / "sanitized",
        {
            "ASAN_OPTIONS": "allocator_may_return_null=1",
            "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
        },
    ),
}


class Result:
    """A result folder."""

    def __init__(self, folder, process):
        self.folder = folder
        self.stdout = process.stdout
        self.summary = json.loads((folder / "summary.json").read_text())
        self.statistics = self.summary["statistics"]
        self.warnings = self.summary["warnings"]

    def table(self, name):
        import pandas as pd

        return pd.read_csv(
            self.folder / f"{name}.csv",
            dtype={"label": str},
            keep_default_na=False,
            na_values=[""],
            float_precision="round_trip",
        )


class Command:
    """`manyway("tsom", path, "--epochs", 5)` must succeed, and gives its Result."""

    path = COMMAND

    def __init__(self, folder):
        self.folder = folder
        self.n_results = 0

    def run(self, *words, **settings):
        """The finished process, whatever its exit status."""
        settings = {"cwd": ROOT, "timeout": 300, "text": True, **settings}
        return subprocess.run(
            [COMMAND, *map(str, words)], capture_output=True, check=False, **settings
        )

    def new_folder(self):
        self.n_results += 1
        return self.folder / f"result-{self.n_results}"

    def __call__(self, *words, **settings):
        folder = self.new_folder()
        process = self.run(*words, "--out", folder, **settings)
        assert process.returncode == 0, process.stderr
        return Result(folder, process)

    def error(self, *words, status=1, **settings):
        """The message of a command that must fail with this status, and write nothing."""
        folder = self.new_folder()
        process = self.run(*words, "--out", folder, **settings)
        assert process.returncode == status, process.stdout + process.stderr
        assert not folder.exists()
        return process.stderr


@pytest.fixture
def manyway(tmp_path):
    return Command(tmp_path)


@pytest.fixture(scope="session")
def real_data():
    """`real_data("multiway/amino.csv")` gives that file's path, or skips the test."""

    def find(name):
        path = ROOT / os.environ.get("MANYWAY_DATA", "../shared/data") / name
        if not path.exists():
            pytest.skip(f"no {name} in $MANYWAY_DATA")
        return path.resolve()

    return find


class ProgramFailed(Exception):
    pass


class Program(pytest.Item):
    """A test that is a program of its own."""

    def __init__(self, *, command, environment=None, **rest):
        super().__init__(**rest)
        self.command = command
        self.environment = environment or {}

    def runtest(self):
        process = subprocess.run(
            self.command,
            cwd=ROOT,
            env={**os.environ, **self.environment},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=600,
            check=False,
        )
        if process.returncode != 0:
            raise ProgramFailed(f"exit status {process.returncode}\n{process.stdout}")
        if "\n# pass 0\n" in process.stdout:
            pytest.skip(process.stdout)

    def repr_failure(self, excinfo, style=None):
        return str(excinfo.value)

    def reportinfo(self):
        return self.path, 0, self.nodeid


class CTests(pytest.File):
    def collect(self):
        words = self.path.relative_to(ROOT).with_suffix("").parts
        program = "-".join(["test", *(w.removeprefix("test_") for w in words if w != "tests")])
        for name, (folder, environment) in C_VARIANTS.items():
            yield Program.from_parent(
                self, name=name, command=[folder / program], environment=environment
            )


class NodeTests(pytest.File):
    def collect(self):
        yield Program.from_parent(self, name="node", command=["node", self.path])


def pytest_configure():
    """A shell's background job ignores Ctrl-C, as would the programs that we test with it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collect_file(file_path, parent):
    if file_path.match("test_*.c"):
        return CTests.from_parent(parent, path=file_path)
    if file_path.match("*.test.js"):
        return NodeTests.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session):
    """Builds just the C tests that were chosen. With several processes, one builds at a time."""
    programs = [item.command[0] for item in session.items if isinstance(item.parent, CTests)]
    for folder in {program.parent for program in programs}:
        targets = {program.name for program in programs if program.parent == folder}
        build = ["flock", folder, "ninja", "--quiet", "-C", folder, *targets]
        if subprocess.run(build, check=False).returncode != 0:
            pytest.exit(f"the tests in {folder} did not build", returncode=1)


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        counts = {kind: len(reports) for kind, reports in reporter.stats.items()}
        n_failed = counts.get("failed", 0) + counts.get("error", 0)
        skipped = f", {counts['skipped']} skipped" if "skipped" in counts else ""
        print(f"{counts.get('passed', 0)} passed, {n_failed} failed{skipped}")
