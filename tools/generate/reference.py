"""The reference pages of the manual, in Markdown."""

import re
from pathlib import Path

from .descriptors import Method, Option, Registry

NOTICE = "<!-- `./run docs` writes this page from the methods' descriptors. -->"
VALUES = {
    "flag": "",
    "integer": " N",
    "number": " X",
    "text": " TEXT",
    "sizes": " N|A:B",
    "grid": " WxH",
    "numbers": " X,...",
    "data": " FILE",
}


def table(headings: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [headings, ("---",) * len(headings), *rows]
    return "\n".join(
        f"| {' | '.join(c.replace('|', chr(92) + '|') for c in row)} |" for row in lines
    )


def prose(text: str) -> str:
    return re.sub(r"[*<]", r"\\\g<0>", text[0].upper() + text[1:])


def option_table(options: list[Option]) -> str:
    rows: list[tuple[str, ...]] = []
    for option in options:
        value = f" {'|'.join(option.choices)}" if option.choices else VALUES[option.kind]
        value = " COLUMNS" if option.names_columns else value
        default = f"`{option.default}`" if option.default and option.kind != "flag" else ""
        default = "required" if option.required else default
        rows.append((f"`--{option.name}{value}`", prose(option.help), default))
    return table(("Option", "Meaning", "Default"), rows)


def outputs_table(tables: dict[str, str]) -> str:
    return table(("File", "Content"), [(f"`{name}.csv`", prose(tables[name])) for name in tables])


def method_page(method: Method) -> list[str]:
    blocks = [
        f"# {method.name}: reference",
        f"{method.title}. {method.question} [The guide](../methods/{method.name}.md) explains it.",
        f"    manyway {method.name} {method.example}",
        "## Options",
        option_table(method.options),
        "It also takes the [options of every method](README.md#options-of-every-method).",
        "## Tables",
        outputs_table(method.tables),
    ]
    if method.predict_options is not None:
        blocks += ["## predict", option_table(method.predict_options)]
        blocks.append(outputs_table(method.predict_tables))
    return [*blocks, "## References", "\n".join(f"- {prose(work)}" for work in method.citations)]


def index_page(registry: Registry) -> list[str]:
    rows: list[tuple[str, ...]] = [
        (f"[`{method.name}`]({method.name}.md)", method.title, method.question)
        for method in registry.methods
    ]
    return [
        "# Reference",
        table(("Method", "In the literature", "Question"), rows),
        "## Options of every method",
        option_table(registry.call_options + registry.output_options),
    ]


def write_reference(registry: Registry, folder: Path) -> None:
    pages = {method.name: method_page(method) for method in registry.methods}
    folder.mkdir(exist_ok=True)
    for name, blocks in {"README": index_page(registry), **pages}.items():
        (folder / f"{name}.md").write_text("\n\n".join([NOTICE, *blocks]) + "\n", encoding="utf-8")
