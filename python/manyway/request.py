"""A call's arguments, as the words of a command line and the data that those name."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from manyway.data import Description, Kind, describe, spell

Path = str | os.PathLike[str]
Data = Any  # a path, an array, a data frame, a sparse matrix, or a graph of networkx or igraph
Names = str | Sequence[str]
Sizes = int | str | range | Sequence[int | range]
Grid = int | str | tuple[int, int]
Numbers = float | str | Sequence[float]


def spell_option(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, range) and len(value) > 0 and value.step == 1:
        return f"{value.start}:{value.stop - 1}"
    if isinstance(value, list | tuple | range | np.ndarray | pd.Index | pd.Series):
        return ",".join(spell_option(item).replace(",", "\\,") for item in value)
    return os.fspath(value) if isinstance(value, os.PathLike) else spell(value)


def is_data(value: Any) -> bool:
    return getattr(value, "ndim", 0) >= 2 or isinstance(value, dict)


@dataclass
class Request:
    words: list[str] = field(default_factory=list)
    data: list[tuple[str, Description]] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    shown: list[str] = field(default_factory=list)  # the arguments, for the report

    def add_data(self, name: str, value: Data, target: Any = None) -> str:
        """Gives the word that stands for the data."""
        if not isinstance(value, str | os.PathLike):
            self.data.append((name, describe(value, target)))
            return name
        if target is not None:
            raise ValueError("with a file, the target must be the name of one of its columns")
        self.paths.append(os.path.abspath(os.path.expanduser(value)))
        return os.path.expanduser(value)

    def add_option(self, name: str, value: Any) -> None:
        word = self.add_data(name, value) if is_data(value) else spell_option(value)
        self.words.append(f"--{name.removesuffix('_').replace('_', '-')}={word}")
        self.shown.append(f"{name}={name if is_data(value) else repr(value)}")


def make_request(data: Data, options: dict[str, Any]) -> Request:
    """An option that is None is left to its default. `target` may hold the values themselves."""
    request = Request()
    target = None if isinstance(options.get("target"), str | int) else options.pop("target", None)
    operands = []
    if data is not None:
        operands = ["--", request.add_data("the data", data, target)]
        request.shown.append(repr(operands[1]) if request.paths else "data")
        if target is not None and request.data[0][1][0] != Kind.SPARSE:
            options["target"] = "target"
    for name, value in options.items():
        if value is not None:
            request.add_option(name, value)
    request.words += operands
    return request


def changed(function: Any, arguments: dict[str, Any]) -> dict[str, Any]:
    """The options among a method's arguments that are not at their defaults."""
    defaults = function.__kwdefaults__
    return {
        name: value
        for name, value in arguments.items()
        if name != "data" and (name not in defaults or value is not defaults[name])
    }
