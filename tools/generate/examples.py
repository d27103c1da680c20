"""A method's example, taken apart so that it can be written in another language."""

import shlex

from .descriptors import Method, Option


def parse_line(line: str, options: list[Option]) -> tuple[str, list[tuple[Option, str]]]:
    """The input, and each option with its value."""
    by_flag = {f"--{option.name}": option for option in options}
    source, *rest = shlex.split(line)
    words = iter(rest)
    given = []
    for word in words:
        flag, equals, value = word.partition("=")
        option = by_flag[flag]
        given.append(
            (option, value if equals else "true" if option.kind == "flag" else next(words))
        )
    return source, given


def parse_example(method: Method, shared: list[Option]) -> tuple[str, list[tuple[Option, str]]]:
    return parse_line(method.example, method.options + shared)


def is_number(text: str) -> bool:
    return text.lstrip("-").replace(".", "", 1).replace("e-", "", 1).isdigit()
