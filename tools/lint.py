"""Runs each linter and type checker on its files: `lint.py [PATH...]`, by default on all."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# As deep as build/, and with its flags, so that ccache has the objects and their warnings already.
LINT_BUILD = Path("build-lint")

# From the bottom up. A file may include its own layer and those below.
LAYERS = ["manyway", "core", "numeric", "methods", "io", "report", "front"]

# Methods whose algorithm runs another's. Any other code that two share goes in a folder of its own.
BUILDS_ON = {
    "filters": {"kmeans"},
    "hidden_parafac2": {"parafac", "parafac2"},
    "parafac": {"tucker"},
}


def succeeds(*command: str | Path) -> bool:
    process = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    if process.returncode != 0:
        print(process.stdout, flush=True)
    return process.returncode == 0


def is_test(path: Path) -> bool:
    return "tests" in path.parts or path.name == "conftest.py"


def compile_commands(files: Sequence[Path]) -> list[dict[str, str]]:
    wanted = {path.resolve() for path in files}
    entries = json.loads((LINT_BUILD / "compile_commands.json").read_text())
    return [entry for entry in entries if (LINT_BUILD / entry["file"]).resolve() in wanted]


def compiler_warnings(files: Sequence[Path]) -> bool:
    objects = [entry["output"] for entry in compile_commands(files)]
    for name in objects:
        (LINT_BUILD / name).unlink(missing_ok=True)
    command = ["ninja", "-k0", "-C", str(LINT_BUILD), *objects]
    log = subprocess.run(
        command if objects else ["true"], capture_output=True, text=True, check=False
    )
    diagnostics = re.findall(r"^.*\b(?:warning|error):.*$", log.stdout, re.MULTILINE)
    print(*diagnostics, sep="\n", end="\n" if diagnostics else "")
    return log.returncode == 0 and not diagnostics


def clang_format(files: Sequence[Path]) -> bool:
    return succeeds("clang-format", "--dry-run", "--Werror", *files)


def clang_tidy(files: Sequence[Path]) -> bool:
    # A kernel is compiled several times, and needs reading only once.
    once_each = {entry["file"]: entry for entry in compile_commands(files)}
    database = LINT_BUILD / "tidy"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(list(once_each.values())))

    def check(name: str) -> bool:
        return succeeds("clang-tidy", "--quiet", "-p", database, (LINT_BUILD / name).resolve())

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(check, once_each)))


def downward_includes(files: Sequence[Path]) -> bool:
    n_upward = 0
    for path in files:
        if path.parts[0] not in ("src", "include") or is_test(path):
            continue
        own = LAYERS.index(path.parts[1]) if path.parts[1] in LAYERS else len(LAYERS)
        for layer in re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE):
            if layer in LAYERS[own + 1 :] or (layer == "methods" and path.parts[1] != layer):
                print(f"{path} may not include from {layer}/")
                n_upward += 1
    return n_upward == 0


def separate_methods(files: Sequence[Path]) -> bool:
    """No folder of src/methods includes from a method's folder but its own."""
    n_crossing = 0
    for path in files:
        if not path.is_relative_to("src/methods"):
            continue
        own = path.parts[3]
        allowed = {own, *BUILDS_ON.get(own, ())}
        includes = re.findall(r'^#include "(methods/\w+/\w+)/', path.read_text(), re.MULTILINE)
        for folder in (Path("src", name) for name in includes):
            if folder.name not in allowed and (folder / "method.c").exists():
                print(f"{path} may not include from {folder}/. Move that code to a shared folder")
                n_crossing += 1
    return n_crossing == 0


def find_ruff() -> str | Path | None:
    """Debian has no ruff, so it comes from conda-forge unless it is on the path."""
    own = Path("build/ruff/bin/ruff")
    if not shutil.which("ruff") and not own.exists() and shutil.which("micromamba"):
        succeeds("micromamba", "create", "-y", "-p", "./build/ruff", "-c", "conda-forge", "ruff")
    return shutil.which("ruff") or (own if own.exists() else None)


def ruff(files: Sequence[Path]) -> bool:
    program = find_ruff()
    if not program:
        print("Install ruff, or micromamba, with which this script fetches it.")
        return False
    is_clean = succeeds(program, "check", "--no-cache", *files)
    return succeeds(program, "format", "--no-cache", "--diff", *files) and is_clean


def mypy(files: Sequence[Path]) -> bool:
    sources = [path for path in files if not is_test(path)]
    return not sources or succeeds(sys.executable, "-m", "mypy", *sources)


def lintr(files: Sequence[Path]) -> bool:
    script = "found <- lapply(commandArgs(TRUE), lintr::lint); for (lints in found) print(lints)"
    return succeeds("Rscript", "-e", f"{script}; quit(status = any(lengths(found) > 0))", *files)


def shellcheck(files: Sequence[Path]) -> bool:
    return succeeds("shellcheck", *files)


def eslint(files: Sequence[Path]) -> bool:
    return succeeds("node_modules/.bin/eslint", "--max-warnings=0", *files)


def tsc(_files: Sequence[Path]) -> bool:
    """Modules import each other's types, so all of them are checked."""
    return succeeds("node_modules/.bin/tsc")


CHECKS: list[tuple[Callable[[Sequence[Path]], bool], list[str]]] = [
    (clang_format, ["*.c", "*.h"]),
    (downward_includes, ["*.c", "*.h"]),
    (separate_methods, ["*.c", "*.h"]),
    (compiler_warnings, ["*.c"]),
    (clang_tidy, ["*.c"]),
    (ruff, ["*.py", "*.pyi"]),
    (mypy, ["*.py", "*.pyi"]),
    (eslint, ["*.js"]),
    (tsc, ["*.js", "*.ts"]),
    (lintr, ["*.R"]),
    (shellcheck, ["run", "*.sh", "configure", "cleanup"]),
]


def main(places: list[str]) -> int:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *places]
    names = subprocess.run(listing, capture_output=True, text=True, check=True).stdout
    files = [Path(name) for name in names.split("\0") if Path(name).is_file()]
    outcomes = []
    for check, patterns in CHECKS:
        chosen = [path for path in files if any(map(path.match, patterns))]
        if chosen:
            outcomes.append(check(chosen))
            print(f"{check.__name__}: {'ok' if outcomes[-1] else 'FAILED'}", flush=True)
    print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
