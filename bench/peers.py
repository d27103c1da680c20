"""Where peers come from, and how their scripts are started."""

import fcntl
import os
import shutil
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path

from bench.process import BUILD, ROOT, SkipError, execute

THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
# Some machines set these to protect an old OpenBLAS. They would slow a peer down.
BLAS_LIMITS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
INTERPRETERS = {".py": "python3", ".R": "Rscript"}


class Peer(ABC):
    """A set of packages."""

    def __init__(self, *packages: str) -> None:
        self.packages = packages

    @abstractmethod
    def require(self) -> Path:
        """Returns the folder of the peer's programs, or raises SkipError."""

    def keeps_blas_limits(self, script: Path) -> bool:
        return False

    def prepare(self, script: Path) -> tuple[list[Path], dict[str, str]]:
        """The command and the environment that run a Python, R or C script on one thread."""
        programs = self.require()
        environment = os.environ | dict.fromkeys(THREAD_COUNTS, "1")
        environment["PATH"] = f"{programs}{os.pathsep}{environment['PATH']}"
        if not self.keeps_blas_limits(script):
            for name in BLAS_LIMITS:
                environment.pop(name, None)
        if script.suffix != ".c":
            return [programs / INTERPRETERS[script.suffix], script], environment
        program = BUILD / "bench" / script.stem
        execute(["cc", "-O3", "-march=native", script, "-o", program, "-lm"])
        return [program], environment


class Debian(Peer):
    """Debian packages, which `./run` installs where they are missing."""

    def require(self) -> Path:
        if subprocess.run([ROOT / "run", "packages", *self.packages], check=False).returncode != 0:
            raise SkipError(f"it needs Debian's {', '.join(self.packages)}")
        return Path("/usr/bin")

    def keeps_blas_limits(self, script: Path) -> bool:
        return script.suffix != ".py"


class Conda(Peer):
    """conda-forge packages, installed together on first use."""

    def require(self) -> Path:
        home = Path(os.environ.get("MANYWAY_PEERS", BUILD / "peers")).resolve()
        prefix = home / "+".join(sorted(self.packages))
        home.mkdir(parents=True, exist_ok=True)
        with Path(f"{prefix}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # several checkouts may share their peers
            if not (prefix / "installed").exists():
                self.install(prefix)
        return prefix / "bin"

    def install(self, prefix: Path) -> None:
        names = ", ".join(self.packages)
        if not shutil.which("micromamba"):
            raise SkipError(f"it needs micromamba, to install {names} from conda-forge")
        print(f"  installing {names} in {prefix}", flush=True)
        execute(["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", *self.packages])
        (prefix / "installed").touch()


NUMPY = Conda("numpy", "pandas", "scipy")
