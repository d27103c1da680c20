"""Writes the example data as C, for `manyway example`: embed_examples.py OUTPUT.c DEPFILE."""

import json
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"


def main(output: Path, depfile: Path) -> None:
    # For each method, its descriptor and its page of the manual.
    sources = {
        name: [descriptor, *ROOT.glob(f"docs/methods/{name}.md")]
        for descriptor in sorted(ROOT.glob("src/methods/*/*/method.c"))
        for name in [descriptor.parent.name.replace("_", "-")]
    }
    mentioned = {
        name: {"SOURCES.md"}.union(
            *(re.findall(r"examples/([\w.-]*\w)", path.read_text("utf-8")) for path in paths)
        )
        for name, paths in sources.items()
    }
    files = sorted(path for path in ROOT.glob("examples/**/*") if path.is_file())
    lines, rows = ['#include "cli/example_files.h"'], []
    for number, path in enumerate(files):
        name = path.relative_to(EXAMPLES)
        begin, end = f"example_{number}", f"example_{number}_end"
        code = f".pushsection .rodata\n{begin}: .incbin {quote(path)}\n{end}:\n.popsection"
        lines += [f"__asm__({quote(code)});", f"extern const char {begin}[], {end}[];"]
        users = "".join(f'"{user}", ' for user in sources if name.parts[0] in mentioned[user])
        rows.append(f"{{{quote(name)}, (const char *const[]){{{users}NULL}}, {begin}, {end}}},")
    lines += ["const example_file example_files[] = {", *rows, "{0}};\n"]
    output.write_text("\n".join(lines), encoding="utf-8")
    inputs = [
        *ROOT.glob("examples"),
        *files,
        *(path for paths in sources.values() for path in paths),
    ]
    listed = " ".join(str(path).replace(" ", "\\ ") for path in inputs)
    depfile.write_text(f"{output}: {listed}\n", encoding="utf-8")


def quote(text: object) -> str:
    return json.dumps(str(text), ensure_ascii=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
