"""The R package's function and help page for each method."""

import json
import re
from pathlib import Path

from .descriptors import Method, Option, Registry
from .examples import is_number, parse_example

RESERVED = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break"}


def identifier(name: str) -> str:
    return name.replace("-", "_") + ("_" if name in RESERVED else "")


def literal(option: Option, text: str) -> str:
    if option.kind == "flag":
        return str(text == "true").upper()
    return text if option.kind not in ("text", "choice") and is_number(text) else json.dumps(text)


def parameter(option: Option) -> str:
    name = identifier(option.name)
    if option.name == "seed":
        return "seed = sample.int(.Machine$integer.max, 1L)"
    if option.required:
        return name
    if option.default is None and option.kind != "flag":
        return f"{name} = NULL"
    return f"{name} = {literal(option, option.default or '')}"


def parameters(method: Method, shared: list[Option]) -> str:
    """Required ones first, so that they can be given by position."""
    ordered = sorted(method.options + shared, key=lambda option: not option.required)
    data = "data" if method.needs_input else "data = NULL"
    return ",\n    ".join([data, *map(parameter, ordered)])


def definition(method: Method, shared: list[Option]) -> str:
    return f"""mw_{identifier(method.name)} <- function(
    {parameters(method, shared)}) {{
  fit_method("{method.name}", match.call(), environment())
}}
"""


def escape(text: str) -> str:
    return re.sub(r"([\\%{}])", r"\\\1", text)


def example_file(path: str) -> str:
    return f'system.file("extdata", "{Path(path).relative_to("examples")}", package = "manyway")'


def example(method: Method, shared: list[Option]) -> str:
    source, given = parse_example(method, shared)
    arguments = ([example_file(source)] if source else []) + [
        f"{identifier(option.name)} = "
        + (example_file(text) if option.kind == "data" else literal(option, text))
        for option, text in given
    ]
    call = f"mw_{identifier(method.name)}(\n  " + ",\n  ".join(arguments) + "\n)"
    return f"result <- {call}\nresult\nplot(result)".replace("%", "\\%")


def help_page(method: Method, shared: list[Option]) -> str:
    name = f"mw_{identifier(method.name)}"
    sentences = {identifier(option.name): option.sentence for option in method.options + shared}
    if "seed" in sentences:
        sentences["seed"] = "The same seed gives the same result. By default set.seed() governs it."
    arguments = "\n".join(f"\\item{{{key}}}{{{escape(text)}}}" for key, text in sentences.items())
    tables = "\n".join(f"\\item{{{key}}}{{{escape(text)}}}" for key, text in method.tables.items())
    references = "\n\n".join(map(escape, method.citations))
    return f"""\\name{{{name}}}
\\alias{{{name}}}
\\encoding{{UTF-8}}
\\title{{{escape(method.title)}}}
\\description{{{escape(method.question)}}}
\\usage{{
{name}({parameters(method, shared)})
}}
\\arguments{{
\\item{{data}}{{A data frame, matrix, array, sparse matrix, graph or file: see \\link{{manyway}}.}}
{arguments}
}}
\\value{{A \\link{{manyway_result}}, whose tables may include:
\\describe{{
{tables}
}}}}
\\references{{
{references}
}}
\\examples{{
{example(method, shared)}
}}
"""


def write_package_files(registry: Registry, package: Path) -> None:
    shared = registry.call_options
    functions = [definition(method, shared) for method in registry.methods]
    header = "# The build writes this file from the methods' descriptors.\n"
    purposes = ",\n".join(
        f'  "{method.name}" = c({", ".join(map(json.dumps, method.purposes))})'
        for method in registry.methods
    )
    text = "\n".join([header, f"purposes <- list(\n{purposes}\n)\n", *functions])
    (package / "R/methods.R").write_text(text, encoding="utf-8")
    for method in registry.methods:
        page = package / f"man/mw_{identifier(method.name)}.Rd"
        page.write_text(help_page(method, shared), encoding="utf-8")
