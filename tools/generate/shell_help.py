"""Man pages, and completion for bash."""

from pathlib import Path

from .descriptors import Method, Option, Registry


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def entries(pairs: dict[str, str]) -> list[str]:
    return [f".TP\n.B {roff(term)}\n{roff(text)}" for term, text in pairs.items()]


def option_entries(options: list[Option]) -> list[str]:
    return entries(
        {
            f"--{o.name}{'' if o.kind == 'flag' else ' ' + o.kind.upper()}": o.sentence
            for o in options
        }
    )


def page(registry: Registry, name: str, purpose: str, sections: dict[str, list[str]]) -> str:
    lines = [
        f'.TH {name.upper()} 1 "" "manyway {registry.version}"',
        f".SH NAME\n{name} \\- {roff(purpose)}",
    ]
    for heading, paragraphs in sections.items():
        lines += [f".SH {heading}", *paragraphs]
    return "\n".join(lines) + "\n"


def method_page(registry: Registry, method: Method) -> str:
    operand = "INPUT" if method.needs_input else "[INPUT]"
    sections = {
        "SYNOPSIS": [roff(f"manyway {method.name} {operand} [options]")],
        "DESCRIPTION": [roff(method.question)],
        "OPTIONS": option_entries(method.options),
        "TABLES": entries({f"{name}.csv": text for name, text in method.tables.items()}),
        "EXAMPLE": [roff(f"manyway {method.name} {method.example}")],
        "REFERENCES": [f".PP\n{roff(citation)}" for citation in method.citations],
        "SEE ALSO": ["manyway(1), for the options that all methods share"],
    }
    return page(registry, f"manyway-{method.name}", method.title, sections)


def main_page(registry: Registry) -> str:
    sections = {
        "SYNOPSIS": [roff("manyway METHOD INPUT [options]")],
        "METHODS": entries({f"manyway-{m.name}(1)": m.question for m in registry.methods}),
        "OTHER COMMANDS": entries(registry.commands),
        "OPTIONS": option_entries(registry.call_options + registry.output_options),
        "MANY MACHINES": [roff("mpirun -n 64 manyway-mpi METHOD INPUT [options]")],
        "EXIT STATUS": ["0 done, 1 bad data, 2 bad usage, 130 interrupted."],
    }
    purpose = "find structure in multiway, relational and categorical data"
    return page(registry, "manyway", purpose, sections)


def write_manual(registry: Registry, folder: Path) -> None:
    (folder / "manyway.1").write_text(main_page(registry), encoding="utf-8")
    for method in registry.methods:
        text = method_page(registry, method)
        (folder / f"manyway-{method.name}.1").write_text(text, encoding="utf-8")


def write_completion(registry: Registry) -> str:
    """Where no word is offered, bash falls back on file names."""
    shared = registry.call_options + registry.output_options
    options = {method.name: method.options + shared for method in registry.methods}
    options["predict"] = [o for m in registry.methods for o in m.predict_options or []] + shared
    cases = [
        f'    {name}:--{option.name}:*) words="{" ".join(option.choices)}" ;;'
        for name, offered in options.items()
        for option in offered
        if option.choices
    ]
    for name, offered in options.items():
        flags = sorted({f"--{option.name}" for option in offered})
        cases.append(f'    {name}:*:-*) words="--help {" ".join(flags)}" ;;')
    commands = [method.name for method in registry.methods] + list(registry.commands)
    body = "\n".join(cases)
    return f"""_manyway() {{
    local words=
    case "${{COMP_WORDS[1]}}:$3:$2" in
{body}
    esac
    [ "$COMP_CWORD" != 1 ] || words="{" ".join(commands)}"
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _manyway manyway manyway-mpi
"""
