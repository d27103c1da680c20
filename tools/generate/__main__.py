"""`python3 -m tools.generate python|r|reference|shell COMMAND FOLDER`, for a built manyway."""

import sys
from pathlib import Path

from .descriptors import read_registry
from .python_functions import write_module, write_stub
from .r_functions import write_package_files
from .reference import write_reference
from .shell_help import write_completion, write_manual


def main(front: str, command: str, folder: Path) -> None:
    registry = read_registry(command)
    if front == "python":
        (folder / "methods.py").write_text(write_module(registry), encoding="utf-8")
        (folder / "methods.pyi").write_text(write_stub(registry), encoding="utf-8")
    elif front == "r":
        write_package_files(registry, folder)
    elif front == "reference":
        write_reference(registry, folder)
    else:
        write_manual(registry, folder)
        (folder / "manyway").write_text(write_completion(registry), encoding="utf-8")


main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
