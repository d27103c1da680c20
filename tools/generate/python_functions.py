"""manyway/methods.py, and its stub: a function for each method."""

import keyword
import textwrap

from .descriptors import Method, Option, Registry
from .examples import is_number, parse_example

HEADER = '''"""The methods. The build writes this file from their descriptors."""

from typing import Any, Literal

from manyway.request import Data, Grid, Names, Numbers, Sizes, changed
from manyway.result import Result, compute
'''

TYPES = {
    "flag": "bool",
    "integer": "int",
    "number": "float",
    "text": "Names",
    "sizes": "Sizes",
    "grid": "Grid",
    "numbers": "Numbers",
    "data": "Data",
}


def identifier(name: str) -> str:
    name = name.replace("-", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


def literal(option: Option, text: str) -> str:
    if option.kind == "flag":
        return str(text == "true")
    return text if option.kind not in ("text", "choice") and is_number(text) else repr(text)


def parameter(option: Option) -> str:
    kind = f"Literal{option.choices}" if option.kind == "choice" else TYPES[option.kind]
    if option.name == "target":
        return "target: Any = None"  # a name, or the values; a sparse file brings its own
    if option.required:
        return f"{identifier(option.name)}: {kind}"
    if option.default is None and option.kind != "flag":
        return f"{identifier(option.name)}: {kind} | None = None"
    return f"{identifier(option.name)}: {kind} = {literal(option, option.default or '')}"


def entry(name: str, text: str) -> str:
    return textwrap.fill(f"{name}: {text}", 92, initial_indent=" " * 4, subsequent_indent=" " * 8)


def example_file(path: str) -> str:
    return f"manyway.example({path.removeprefix('examples/')!r})"


def docstring(method: Method, shared: list[Option]) -> str:
    source, given = parse_example(method, shared)
    example = [example_file(source)] if source else []
    example += [
        f"{identifier(option.name)}="
        + (example_file(text) if option.kind == "data" else literal(option, text))
        for option, text in given
    ]
    lines = [
        f"{method.title}.\n\n{textwrap.fill(method.question, 92)}\n\nArgs:",
        entry("data", "A file's path, a data frame, an array, a sparse matrix or a graph."),
        *(entry(identifier(option.name), option.sentence) for option in method.options + shared),
        "\nReturns:\n    A Result, whose tables may include:",
        *(entry(name, text) for name, text in method.tables.items()),
        f"\nExample:\n    manyway.{identifier(method.name)}({', '.join(example)})\n\nReferences:",
        *(f"    {citation}" for citation in method.citations),
    ]
    return "\n".join(lines)


def signature(method: Method, shared: list[Option]) -> str:
    parameters = "".join(f"    {parameter(option)},\n" for option in method.options + shared)
    data = "data: Data" if method.needs_input else "data: Data = None"
    return f"def {identifier(method.name)}(\n    {data},\n    *,\n{parameters}) -> Result:"


def definition(method: Method, shared: list[Option]) -> str:
    """Only what differs from the default is passed on, and so shown in the report."""
    name = identifier(method.name)
    return f"""{signature(method, shared)}
    {docstring(method, shared)!r}
    return compute({method.name!r}, "manyway.{name}", data, changed({name}, locals()))
"""


def write_module(registry: Registry) -> str:
    traits = {
        identifier(method.name): {
            "purposes": method.purposes,
            "forms": method.forms,
            "handles_missing": method.handles_missing,
            "options": [identifier(option.name) for option in method.options],
        }
        for method in registry.methods
    }
    constants = f"__version__ = {registry.version!r}\n__all__ = {list(traits)}\nTRAITS = {traits}\n"
    functions = [definition(method, registry.call_options) for method in registry.methods]
    return "\n\n".join([HEADER, constants, *functions])


def write_stub(registry: Registry) -> str:
    names = [identifier(method.name) for method in registry.methods]
    constants = f"__version__: str\n__all__ = {names}\nTRAITS: dict[str, dict[str, Any]]\n"
    functions = [f"{signature(method, registry.call_options)} ...\n" for method in registry.methods]
    return "\n".join([HEADER, constants, *functions])
