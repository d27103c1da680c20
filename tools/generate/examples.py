"""A method's example, taken apart so that it can be written in another language."""

import shlex

from .descriptors import Method, Option

Line = tuple[str | None, list[tuple[Option, str]]]


def parse_line(line: str, options: list[Option]) -> Line:
    """The input, if there is one, and each option with its value."""
    by_flag = {f"--{option.name}": option for option in options}
    words = iter(shlex.split(line))
    source = None if line.startswith("--") else next(words, None)
    given = []
    for word in words:
        flag, equals, value = word.partition("=")
        option = by_flag[flag]
        given.append(
            (option, value if equals else "true" if option.kind == "flag" else next(words))
        )
    return source, given


def parse_example(method: Method, shared: list[Option]) -> Line:
    return parse_line(method.example, method.options + shared)


def is_number(text: str) -> bool:
    return text.lstrip("-").replace(".", "", 1).replace("e-", "", 1).isdigit()
