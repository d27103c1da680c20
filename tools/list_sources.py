"""Lists files for the build: `list_sources.py PATTERN... [!PATTERN...]`."""

import sys
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main(patterns: list[str]) -> None:
    unwanted = [pattern[1:] for pattern in patterns if pattern.startswith("!")]
    found = {
        path.relative_to(ROOT).as_posix()
        for pattern in patterns
        if not pattern.startswith("!")
        for path in ROOT.glob(pattern)
    }
    for name in sorted(found):
        if not any(fnmatch(name, pattern) for pattern in unwanted):
            print(name)


if __name__ == "__main__":
    main(sys.argv[1:])
