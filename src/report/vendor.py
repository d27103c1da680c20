"""Puts the locked chart libraries into web/vendor/, unless they are there already.

A source archive ships that folder, and so builds without npm.
"""

import base64
import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = ("vega", "vega-lite")


def download(name: str, version: str, integrity: str) -> str:
    """The library's browser build, under its licence."""
    if not shutil.which("npm"):
        sys.exit(f"npm is needed once, to fetch {name} {version}: install it, or use ./run build")
    with tempfile.TemporaryDirectory() as folder:
        command = ["npm", "pack", "--prefer-offline", "--loglevel=error", f"{name}@{version}"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        (archive,) = Path(folder).glob("*.tgz")
        digest = base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode()
        if f"sha512-{digest}" != integrity:
            sys.exit(f"{name} {version} does not match its checksum in package-lock.json")
        with tarfile.open(archive) as package:
            licence = read_member(package, "package/LICENSE")
            script = read_member(package, f"package/build/{name}.min.js")
    return f"/* {name} {version}\n{licence}*/\n{script.split('//# sourceMappingURL')[0]}\n"


def read_member(package: tarfile.TarFile, name: str) -> str:
    member = package.extractfile(name)
    assert member is not None
    return member.read().decode()


def vendored_libraries() -> list[Path]:
    lock = json.loads((ROOT / "package-lock.json").read_text(encoding="utf-8"))
    paths = []
    for name in LIBRARIES:
        locked = lock["packages"][f"node_modules/{name}"]
        path = ROOT / "web" / "vendor" / f"{name}-{locked['version']}.js"
        if not path.exists():
            script = download(name, locked["version"], locked["integrity"])
            path.parent.mkdir(exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
                partial.write(script.encode())
            Path(partial.name).chmod(0o644)
            Path(partial.name).replace(path)
        paths.append(path)
    return paths


if __name__ == "__main__":
    print(*vendored_libraries(), sep="\n")
