"""The descriptors, as `manyway methods --json` gives them."""

import json
import subprocess
from dataclasses import dataclass
from typing import Any


@dataclass
class Option:
    name: str
    help: str
    kind: str
    default: str | None
    required: bool
    choices: list[str]
    names_columns: bool

    @property
    def sentence(self) -> str:
        """The help, with the choices and the default."""
        choices = f" One of {', '.join(self.choices)}." if self.choices else ""
        default = f" Default: {self.default}." if self.default and self.kind != "flag" else ""
        return f"{self.help[0].upper()}{self.help[1:]}.{choices}{default}"


@dataclass
class Method:
    name: str
    title: str
    question: str
    example: str
    citations: list[str]
    purposes: list[str]
    forms: list[str]
    handles_missing: bool  # in fitting and in predicting
    options: list[Option]
    tables: dict[str, str]
    predict_options: list[Option] | None
    predict_tables: dict[str, str]

    @property
    def needs_input(self) -> bool:
        return "no_input" not in self.forms


@dataclass
class Registry:
    version: str
    methods: list[Method]
    call_options: list[Option]  # that every front offers with every method
    output_options: list[Option]  # of the command alone
    commands: dict[str, str]


def to_options(rows: list[dict[str, Any]]) -> list[Option]:
    return [Option(**row) for row in rows]


def to_method(entry: dict[str, Any]) -> Method:
    fit, predict = entry.pop("fit"), entry.pop("predict")
    fit["options"] = to_options(fit["options"])
    fit["handles_missing"] &= not predict or predict["handles_missing"]
    options, tables = (to_options(predict["options"]), predict["tables"]) if predict else (None, {})
    return Method(**entry, **fit, predict_options=options, predict_tables=tables)


def read_registry(command: str) -> Registry:
    listing = json.loads(subprocess.check_output([command, "methods", "--json"]))
    return Registry(
        listing["version"],
        list(map(to_method, listing["methods"])),
        to_options(listing["call_options"]),
        to_options(listing["output_options"]),
        listing["commands"],
    )
