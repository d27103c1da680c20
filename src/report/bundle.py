"""Joins web/, the methods' views and the chart libraries into one page, written as C.

Usage: bundle.py OUTPUT.c DEPFILE
"""

import re
import sys
from pathlib import Path

from vendor import ROOT, vendored_libraries

WEB = ROOT / "web"
IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async function|function|const|class) (\w+))", re.MULTILINE)


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def link(path: Path, modules: dict[Path, str], importers: tuple[Path, ...] = ()) -> str:
    """Adds a module to `modules`, after those that it imports, and gives its variable.

    A page opened from a file may not load modules, so each becomes a function's scope.
    """
    if path in importers:
        sys.exit(f"{path}: imports itself through {importers[-1]}")

    def bind(match: re.Match[str]) -> str:
        source = path.parent / match[2].replace("#web", str(WEB))
        return f"const {match[1]} = {link(source.resolve(), modules, (*importers, path))};"

    variable = re.sub(r"\W", "_", str(path.relative_to(ROOT)))
    if path not in modules:
        text = IMPORT.sub(bind, read(path))
        names = ", ".join(name for _, name in EXPORT.findall(text))
        text = EXPORT.sub(r"\1", text)
        if re.search(r"^(import|export) |</script|<!--", text, re.MULTILINE | re.IGNORECASE):
            sys.exit(f"{path}: has an import, export or tag that docs/reports.md does not allow")
        modules[path] = f"const {variable} = (() => {{\n{text}return {{ {names} }};\n}})();\n"
    return variable


def c_array(name: str, text: str) -> str:
    escaped = re.sub(r'[\\"?]', r"\\\g<0>", text).replace("\n", '\\n"\n"')
    return f'const char {name}[] =\n"{escaped}";\n'


def main(output: Path, depfile: Path) -> None:
    view_folders = [WEB / "views", *ROOT.glob("src/methods/*/*/")]
    views = [*sorted(WEB.glob("views/*.js")), *sorted(ROOT.glob("src/methods/*/*/view.js"))]
    modules: dict[Path, str] = {}
    for path in [*views, WEB / "main.js"]:
        link(path, modules)

    libraries = vendored_libraries()
    styles = sorted(WEB.glob("*.css"))
    pieces = {
        "styles": "".join(map(read, styles)),
        "libraries": "".join(map(read, libraries)),
        "modules": "".join(modules.values()),
    }
    page = read(WEB / "page.html").format(content="\0", **pieces)
    before, after = page.split("\0")
    output.write_text(
        '#include "report/template.h"\n#pragma GCC diagnostic ignored "-Woverlength-strings"\n'
        + c_array("mw_report_before_content", before)
        + c_array("mw_report_after_content", after),
        encoding="utf-8",
    )
    # A folder changes when a file is added to it, so that a new view is noticed.
    inputs = [*modules, *libraries, *styles, WEB / "page.html", *view_folders]
    listed = " ".join(str(path).replace(" ", "\\ ") for path in inputs)
    depfile.write_text(f"{output}: {listed}\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
