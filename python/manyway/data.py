"""Arrays, frames, sparse matrices and graphs, as the tuples that the extension module reads."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manyway import _core

Floats = NDArray[np.float64]
Column = tuple[str, Floats | None, NDArray[np.int32] | None, list[str]]
Description = tuple[int, tuple[Any, ...]]

LARGEST_EXACT_WHOLE = 2**53
MOST_ROWS_COPIED, FEWEST_COLUMNS_COPIED = 2000, 50


class Kind(IntEnum):
    """The library's `mw_data_kind`."""

    TABLE = 0
    ARRAY = 1
    SPARSE = 2
    GRAPH = 3


def describe(data: Any, target: Any = None) -> Description:
    """Other libraries' types are known by their attributes, so that none needs importing."""
    if hasattr(data, "tocsr"):
        return describe_sparse(data.tocsr(), target)
    if hasattr(data, "get_edgelist"):
        return describe_igraph(data)
    if hasattr(data, "is_multigraph"):
        return describe_networkx(data)
    if isinstance(data, pd.Series | dict):
        data = pd.DataFrame(data)
    elif hasattr(data, "to_pandas") and not hasattr(data, "dims"):
        data = data.to_pandas()
    if isinstance(data, pd.DataFrame):
        return describe_frame(data, target)
    array = np.asanyarray(data)
    if array.dtype.names:
        return describe_frame(pd.DataFrame(array), target)
    if array.ndim == 2 and (array.dtype.kind in "OUS" or target is not None):
        frame = pd.DataFrame(array, columns=range(1, array.shape[1] + 1)).infer_objects()
        return describe_frame(frame, target)
    modes = [(str(name), texts(data[name].values)) for name in getattr(data, "dims", [])]
    return Kind.ARRAY, (doubles(array), modes)


def doubles(array: NDArray[Any]) -> Floats:
    """The array itself, if it holds aligned doubles."""
    if array.dtype.kind not in "fiub":
        raise ValueError(f"the data must be real numbers, not {array.dtype}. Convert them")
    if isinstance(array, np.ma.MaskedArray):
        return np.ma.filled(array.astype(np.float64), np.nan)
    is_usable = array.dtype == np.float64 and array.flags.aligned
    return array if is_usable else array.astype(np.float64)


def spell(value: Any) -> str:
    """As a file would have it: pandas makes floats of whole numbers that have gaps between them."""
    if isinstance(value, tuple):
        return "_".join(map(spell, value))
    if isinstance(value, float) and value.is_integer() and abs(value) < LARGEST_EXACT_WHOLE:
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode()
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)


def texts(values: Iterable[Any]) -> list[str]:
    return [value if type(value) is str else spell(value) for value in values]


def encode(values: Any) -> tuple[NDArray[np.int32], list[str]]:
    """Codes and levels. Empty text is missing, and values that are spelt alike are one level."""
    if isinstance(values, np.ndarray) and values.dtype == object:
        codes = np.empty(len(values), np.int32)
        if (levels := _core.encode_strings(values, codes)) is not None:
            return codes, levels
    positions, distinct = pd.factorize(values)
    codes, levels = encode(np.array([*texts(distinct.tolist()), None], object))
    return codes[positions], levels


def may_be_rounded(numbers: Floats) -> NDArray[np.bool_]:
    """For each column, whether it has numbers beyond 2^53, such as long IDs."""
    highest, lowest = np.fmax.reduce(numbers, initial=0.0), np.fmin.reduce(numbers, initial=0.0)
    return np.maximum(highest, -lowest) >= LARGEST_EXACT_WHOLE


def describe_column(name: str, series: pd.Series) -> Column:
    values = series.values
    kind = getattr(series.dtype, "kind", "O")
    if kind not in "fiubc":
        return name, None, *encode(series if kind in "mM" else values)
    is_plain = isinstance(values, np.ndarray)
    numbers = doubles(values) if is_plain else series.to_numpy(np.float64, na_value=np.nan)
    if kind == "b" or (kind in "iu" and may_be_rounded(numbers)):
        return name, numbers, *encode(values)
    return name, numbers, None, []


def describe_columns(names: list[str], frame: pd.DataFrame) -> list[Column]:
    """pandas is slow to hand out a column, so a wide frame's numbers are copied all at once."""
    if len(frame) > MOST_ROWS_COPIED or len(names) < FEWEST_COLUMNS_COPIED:
        return list(map(describe_column, names, (column for _, column in frame.items())))
    kinds = [dtype.kind if isinstance(dtype, np.dtype) else "O" for dtype in frame.dtypes]
    are_plain = [kind in "fiu" for kind in kinds]
    block = frame.iloc[:, are_plain].to_numpy(np.float64)
    plain = zip(block.T, may_be_rounded(block).tolist(), strict=True)
    columns: list[Column] = []
    for place, is_plain in enumerate(are_plain):
        numbers, is_huge = next(plain) if is_plain else (None, False)
        if numbers is None or (is_huge and kinds[place] != "f"):
            columns.append(describe_column(names[place], frame.iloc[:, place]))
        else:
            columns.append((names[place], numbers, None, []))
    return columns


def row_names(index: pd.Index, columns: list[Column]) -> list[str]:
    """An index of mere positions yields to labels in the first column, as it would in a file."""
    if index.name is None and getattr(index.dtype, "kind", "O") in "iu":
        starts_with_text = bool(columns) and columns[0][1] is None
        if starts_with_text or index.equals(pd.RangeIndex(len(index))):
            return []
    return texts(index.tolist())


def describe_frame(frame: pd.DataFrame, target: Any) -> Description:
    if isinstance(frame.index, pd.MultiIndex):
        frame = frame.reset_index()
    names = texts(frame.columns.tolist()) + ([] if target is None else ["target"])
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise ValueError(f'the data have two columns named "{repeated}". Rename one')
    columns = describe_columns(names, frame)
    if target is not None:
        columns.append(describe_column("target", pd.Series(one_per_row(target, len(frame)))))
    return Kind.TABLE, (len(frame), columns, row_names(frame.index, columns))


def one_per_row(target: Any, n_rows: int) -> NDArray[Any]:
    values = np.asarray(target)
    if values.shape != (n_rows,):
        raise ValueError(f"the target needs a value for each of the {n_rows} rows")
    return values


def describe_sparse(matrix: Any, target: Any) -> Description:
    if max(matrix.shape) >= 2**31:
        raise ValueError("a sparse matrix may have at most 2147483647 rows and columns")
    matrix.check_format()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    if target is not None:
        target = np.ascontiguousarray(one_per_row(target, matrix.shape[0]), np.float64)
    return Kind.SPARSE, (
        *matrix.shape,
        np.ascontiguousarray(matrix.indptr, np.int64),
        np.ascontiguousarray(matrix.indices, np.int32),
        np.ascontiguousarray(doubles(matrix.data)),
        target,
    )


def describe_graph(
    labels: list[str], edges: list[tuple[int, int]], weights: list[Any], directed: bool
) -> Description:
    starts, ends = np.array(edges, np.int32).reshape(-1, 2).T.copy()
    filled = None
    if any(weight is not None for weight in weights):
        filled = np.array([1.0 if weight is None else weight for weight in weights], np.float64)
    return Kind.GRAPH, (len(labels), len(edges), starts, ends, filled, labels, directed)


def describe_igraph(graph: Any) -> Description:
    names = graph.vs["name"] if graph.is_named() else range(graph.vcount())
    weights = graph.es["weight"] if graph.is_weighted() else []
    return describe_graph(texts(names), graph.get_edgelist(), weights, graph.is_directed())


def describe_networkx(graph: Any) -> Description:
    position = {vertex: number for number, vertex in enumerate(graph)}
    edges = list(graph.edges(data="weight"))
    pairs = [(position[start], position[end]) for start, end, _ in edges]
    weights = [weight for _, _, weight in edges]
    return describe_graph(texts(graph), pairs, weights, graph.is_directed())
