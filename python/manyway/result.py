"""What every method returns."""

import html
import json
import os
import pathlib
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manyway import _core
from manyway.errors import ManywayWarning
from manyway.request import Data, Path, make_request

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Value = TypeVar("Value")


class LazyMapping(Mapping[str, Value]):
    """Converts each entry when it is first used."""

    def __init__(self, names: list[str], convert: Callable[[str], Value]) -> None:
        self._names = names
        self._convert = convert
        self._converted: dict[str, Value] = {}

    def __getitem__(self, name: str) -> Value:
        if name not in self._converted:
            self._converted[name] = self._convert(name)
        return self._converted[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<{', '.join(self._names)}>"


def to_column(values: bytearray, levels: list[str] | None) -> NDArray[Any]:
    """Whole numbers become integers, as they would on reading the CSV file."""
    if levels is not None:
        return np.array([*levels, None], object)[np.frombuffer(values, np.int32)]
    numbers = np.frombuffer(values, np.float64)
    are_whole = np.all(np.abs(numbers) < 2**53) and np.all(numbers == np.floor(numbers))
    return numbers.astype(np.int64) if are_whole else numbers


def to_frame(handle: "_core.Handle", name: str) -> pd.DataFrame:
    columns = {key: to_column(values, levels) for key, values, levels in _core.table(handle, name)}
    frame = pd.DataFrame(columns)
    return frame.set_index("label") if "label" in columns else frame


def to_array(handle: "_core.Handle", name: str) -> NDArray[Any]:
    dtype, shape, values = _core.part(handle, name)
    flat = np.array(values, object) if dtype == "O" else np.frombuffer(values, dtype)
    return flat.reshape(shape)


class Result:
    """A fit, or a prediction from one.

    Attributes:
        tables: data frames by name, indexed by their labels; the CSV files of a result folder.
        model: the arrays that `predict` uses, by name.
        warnings: sentences on what to beware of.
    """

    def __init__(
        self,
        handle: "_core.Handle",
        call: str | None = None,
        read_seconds: float = 0.0,
        inputs: list[str] | None = None,
    ) -> None:
        self._handle = handle
        self._call = call
        self._read_seconds = read_seconds
        self._inputs = inputs or []
        contents = _core.contents(handle)
        self._views = contents["views"]
        self.warnings: list[str] = contents["warnings"]
        self.tables = LazyMapping(contents["tables"], lambda name: to_frame(handle, name))
        self.model = LazyMapping(contents["parts"], lambda name: to_array(handle, name))

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What summary.json holds: method, options, input, roles, findings and more."""
        return json.loads(_core.summary(self._handle, self._read_seconds))

    @property
    def statistics(self) -> dict[str, Any]:
        """Named figures. `loss` is the minimised criterion, and `fit` the share explained."""
        return self.summary["statistics"]

    def predict(self, data: Data, **options: Any) -> "Result":
        """Applies the fit to new data, with the options of `manyway predict`."""
        return compute(self._handle, "result.predict", data, options)

    def save(self, folder: Path, *, force: bool = False, report: bool = True) -> None:
        """Writes a result folder, which the command and `manyway.load` open."""
        path = os.fsencode(os.path.expanduser(folder))
        _core.save(self._handle, path, force, report, self._call, self._read_seconds, self._inputs)

    def report(self) -> str:
        """The text of report.html."""
        return _core.report(self._handle, self._call)

    def plot(self, which: int | list[int] | None = None) -> "Figure":
        """Draws the report's charts, or those at these positions, with matplotlib."""
        from manyway.plotting import plot_views

        return plot_views(self, self._views, which)

    def __repr__(self) -> str:
        figures = [f"  {name}: {value}" for name, value in self.statistics.items()]
        heading = f"manyway {self.summary['method']}"
        tables = f"Tables: {', '.join(self.tables)}"
        return "\n".join([heading, *self.summary["findings"], *figures, tables])

    def _repr_html_(self) -> str:
        return (
            f'<iframe srcdoc="{html.escape(self.report())}" sandbox="allow-scripts allow-downloads"'
            ' style="width: 100%; height: 48em; border: 0"></iframe>'
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the result folder's files, so that later versions open it too."""
        with tempfile.TemporaryDirectory() as name:
            self.save(name, report=False)
            folder = pathlib.Path(name)
            paths = [folder / "summary.json", *folder.glob("model/*")]
            files = {str(path.relative_to(folder)): path.read_bytes() for path in paths}
        return unpickle, (files, self._call)


def unpickle(files: dict[str, bytes], call: str | None) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "model").mkdir()
        for name, content in files.items():
            pathlib.Path(folder, name).write_bytes(content)
        return Result(_core.load(os.fsencode(folder)), call)


def load(folder: Path) -> Result:
    """Opens a result folder, whether the command, Python or R wrote it."""
    return Result(_core.load(os.fsencode(os.path.expanduser(folder))))


def compute(
    subject: "str | _core.Handle", function: str, data: Data, options: dict[str, Any]
) -> Result:
    """Fits the method of that name, or predicts from a result."""
    request = make_request(data, options)
    handle, read_seconds = _core.compute(subject, request.words, request.data)
    result = Result(handle, f"{function}({', '.join(request.shown)})", read_seconds, request.paths)
    for sentence in result.warnings:
        warnings.warn(sentence, ManywayWarning, stacklevel=3)
    return result
