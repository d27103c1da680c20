"""Generated inputs with planted structure. Each function's first size is the one that grows."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse
from numpy.random import Generator
from numpy.typing import NDArray

from src.methods.simulation.response_surface import planted

Array = NDArray[Any]
Input: TypeAlias = pd.DataFrame | Array | scipy.sparse.coo_matrix
KINDS: dict[str, Callable[..., Input]] = {}
Maker = TypeVar("Maker", bound=Callable[..., Input])


def kind(make: Maker) -> Maker:
    KINDS[make.__name__] = make
    return make


def names(prefix: str, numbers: Array) -> Array:
    return np.char.add(prefix, numbers.astype(str))


def draw(rng: Generator, n_values: int, count: int, skew: float) -> Array:
    """Numbers below `n_values`, with frequencies that fall as a power of their rank."""
    chances = np.arange(1.0, n_values + 1) ** -skew
    return rng.choice(n_values, count, p=chances / chances.sum())


def on_scale(values: Array, levels: int) -> Array:
    """Whole numbers from 1 to `levels`, unless that is 0."""
    if not levels:
        return values
    return np.clip(np.round((levels + 1) / 2 + values / values.std() * levels / 4), 1, levels)


def frame(values: Array, prefix: str = "x") -> pd.DataFrame:
    columns = names(prefix, np.arange(1, values.shape[1] + 1))
    labels = pd.Index(names("r", np.arange(len(values))), name="case")
    return pd.DataFrame(values, index=labels, columns=columns).reset_index()


@kind
def table(
    rng: Generator, rows: int, columns: int = 20, groups: int = 5, levels: int = 0, skew: float = 0
) -> pd.DataFrame:
    """x1, x2, ... and `group`, whose groups differ in their means and in three components."""
    group = draw(rng, groups, rows, skew)
    scores = rng.normal(size=(rows, 3)) * rng.uniform(0.3, 1.5, (groups, 3))[group]
    values = scores @ rng.normal(size=(3, columns)) + rng.normal(size=(rows, columns))
    values += 1.5 * rng.normal(size=(groups, columns))[group]
    return frame(on_scale(values, levels)).assign(group=names("g", group))


@kind
def genes(rng: Generator, columns: int, rows: int = 80, groups: int = 2) -> pd.DataFrame:
    """A table that grows in width: positive x1, x2, ..., of which twenty differ by `group`."""
    group = np.arange(rows) % groups
    logs = rng.normal(size=(rows, columns)) + rng.normal(size=columns)
    logs[:, :20] += rng.normal(size=(groups, 20))[group, :columns]
    return frame(np.exp(logs)).assign(group=names("g", group))


@kind
def regressions(
    rng: Generator, rows: int, columns: int = 5, groups: int = 1, levels: int = 0
) -> pd.DataFrame:
    """x1, x2, ... from 0 to 1, and `y`, which rises with them differently in each hidden class."""
    values = rng.random((rows, columns))
    slopes = rng.exponential(3, (groups, columns))[rng.integers(groups, size=rows)]
    response = (values * slopes).sum(axis=1) + values.min(axis=1) + 0.3 * rng.normal(size=rows)
    return frame(values).assign(y=on_scale(response - response.mean(), levels))


@kind
def categories(rng: Generator, rows: int, columns: int = 12, levels: int = 5) -> pd.DataFrame:
    """Text x1, x2, ..., and a `group` of two."""
    answers = table(rng, rows, columns, 2, levels)
    items = answers.filter(like="x")
    return answers.assign(**{name: names("a", items[name].to_numpy(int)) for name in items})


@kind
def counts(rng: Generator, rows: int, columns: int = 50, mean: float = 5) -> pd.DataFrame:
    logs = 0.4 * rng.normal(size=(rows, 3)) @ rng.normal(size=(3, columns))
    return frame(rng.poisson(mean * np.exp(logs)))


@kind
def sparse(rng: Generator, rows: int, columns: int = 2000, each: int = 20) -> Input:
    row = np.repeat(np.arange(rows), each)
    column = (draw(rng, columns, len(row), 0.7) + row % 8 * (columns // 8)) % columns
    return scipy.sparse.coo_matrix((np.ones(len(row)), (row, column))).tocsr().tocoo()


@kind
def array(rng: Generator, a: int, b: int = 30, c: int = 20, rank: int = 3) -> Array:
    signal = np.einsum("ir,jr,kr->ijk", *(rng.random((n, rank)) ** 2 for n in (a, b, c)))
    return signal + 0.2 * signal.std() * rng.normal(size=signal.shape)


@kind
def cube(rng: Generator, side: int, rank: int = 3) -> Input:
    return array(rng, side, side, side, rank)


@kind
def binary(rng: Generator, rows: int, columns: int = 30, layers: int = 1, rank: int = 4) -> Input:
    sizes = (rows, columns, layers)
    bundles = [(rng.random((n, rank)) < 0.35) | (n == 1) for n in sizes]
    cells = np.einsum("ir,jr,kr->ijk", *bundles) ^ (rng.random(sizes) < 0.08)
    return frame(cells[:, :, 0].astype(int)) if layers == 1 else cells.astype(float)


def distances(rng: Generator, points: Array) -> Array:
    differences = np.sqrt(sum((axis[:, None] - axis) ** 2 for axis in points.T))
    noise = rng.normal(0, 0.07, np.shape(differences))
    return differences * np.exp(noise + noise.T)


@kind
def square(rng: Generator, objects: int, levels: int = 0, flows: int = 0) -> pd.DataFrame:
    """Dissimilarities, or with `flows` counts that are not symmetric."""
    values = distances(rng, rng.normal(size=(objects, 3)) * [2, 1.5, 0.5])
    values = np.ceil(values / values.max() * levels) if levels else values
    if flows:
        values = rng.poisson(50 * np.exp(-values + 0.3 * rng.normal(size=objects)))
    labels = names("o", np.arange(objects))
    return pd.DataFrame(values, pd.Index(labels, name="object"), labels).reset_index()


def long_form(values: Array, columns: list[str], prefixes: str) -> pd.DataFrame:
    places = np.indices(values.shape).reshape(values.ndim, -1)
    labels = {name: names(p, at) for name, p, at in zip(columns, prefixes, places, strict=True)}
    return pd.DataFrame({**labels, "value": values.ravel()})


@kind
def stack(rng: Generator, objects: int, sources: int = 10) -> pd.DataFrame:
    """Dissimilarities from each source, in long form."""
    points = rng.normal(size=(objects, 3))
    layers = [distances(rng, points * rng.uniform(0.3, 1.5, 3)) for _ in range(sources)]
    return long_form(np.stack(layers, axis=2), ["a", "b", "source"], "oos")


@kind
def triads(rng: Generator, side: int) -> pd.DataFrame:
    """Counts of triples, which are larger for objects that lie close."""
    squares = distances(rng, rng.normal(size=(side, 2))) ** 2
    spread = np.sqrt(squares[:, :, None] + squares[:, None, :] + squares[None, :, :])
    return long_form(rng.poisson(200 * np.exp(-spread / 2)), ["a", "b", "c"], "ooo")


@kind
def graph(rng: Generator, edges: int, degree: int = 20, skew: float = 0) -> pd.DataFrame:
    """Communities of about fifty vertices, which keep two thirds of their edges."""
    n_vertices = 2 * edges // degree
    source, far = (draw(rng, n_vertices, edges, skew) for _ in range(2))
    near = np.minimum(source // 50 * 50 + rng.integers(50, size=edges), n_vertices - 1)
    return pd.DataFrame(
        {"source": source, "target": np.where(rng.random(edges) < 2 / 3, near, far)}
    )


@kind
def ratings(rng: Generator, rows: int, each: int = 40, skew: float = 0) -> pd.DataFrame:
    """`user`, `item` and a `rating` of 1 to 5; an item has `each` ratings on average."""
    n_items = max(5, rows // each)
    user, item = draw(rng, 2 * n_items, rows, skew), draw(rng, n_items, rows, skew)
    tastes, traits = rng.normal(size=(2 * n_items, 3)), rng.normal(size=(n_items, 3))
    liking = (tastes[user] * traits[item]).sum(axis=1) + traits[item, 0] + rng.normal(size=rows)
    stars = on_scale(liking, 5)
    return pd.DataFrame({"user": names("u", user), "item": names("i", item), "rating": stars})


@kind
def profiles(
    rng: Generator, respondents: int, each: int = 16, attributes: int = 4, groups: int = 3
) -> pd.DataFrame:
    """`respondent`, attributes x1, x2, ... of three levels, and a `rating`."""
    who = np.repeat(np.arange(respondents), each)
    level = rng.integers(3, size=(len(who), attributes))
    worths = rng.normal(size=(groups, attributes, 3))[rng.integers(groups, size=respondents)]
    worths += 0.3 * rng.normal(size=worths.shape)
    rating = worths[who[:, None], np.arange(attributes), level].sum(axis=1)
    offers = frame(names("a", level)).assign(case=names("p", who))
    offers = offers.rename(columns={"case": "respondent"})
    return offers.assign(rating=rating + 0.7 * rng.normal(size=len(who)))


@kind
def curves(
    rng: Generator, rows: int, times: int = 40, groups: int = 4, levels: int = 0
) -> pd.DataFrame:
    """t1, t2, ...: cubic trends with correlated noise, or with `levels` sequences of states."""
    trends = rng.normal(size=(groups, 4)) @ np.vander(np.linspace(-1, 1, times), 4).T
    values = trends[rng.integers(groups, size=rows)]
    values += 0.1 * rng.normal(size=values.shape).cumsum(axis=1)
    return frame(names("s", on_scale(values, levels).astype(int)) if levels else values, "t")


@kind
def experiment(rng: Generator, rows: int, factors: int = 4, groups: int = 0) -> pd.DataFrame:
    return planted.experiment(int(rng.integers(1 << 30)), rows, factors, groups)


@kind
def drilling(rng: Generator, tetrahedra: int = 1000, runs: int = 1) -> pd.DataFrame:
    settings = rng.uniform((10, 300, 10), (30, 1500, 40), size=(runs, 3))
    design = pd.DataFrame(settings, columns=["diameter", "speed", "depth"])
    return design.assign(tetrahedra=tetrahedra)


@kind
def texts(rng: Generator, rows: int, words: int = 150, groups: int = 2) -> pd.DataFrame:
    """A `text` of made-up words, whose frequencies depend a little on its `group`."""
    syllables = ["".join(pair) for pair in itertools.product("bdgklmnprst", "aeiou")]
    vocabulary = np.array(["".join(rng.choice(syllables, 3)) for _ in range(20_000)])
    group = draw(rng, groups, rows, 1)
    chosen = draw(rng, 19_000, rows * words, 1).reshape(rows, words)
    chosen[:, ::15] += 1 + 7 * group[:, None]
    sentences = [" ".join(row) + "." for row in vocabulary[chosen]]
    return pd.DataFrame({"group": names("g", group), "text": sentences})


def blank_cells(rng: Generator, data: Input, share: float) -> Input:
    if not isinstance(data, pd.DataFrame):
        return np.where(rng.random(data.shape) < share, np.nan, data)
    values = data.filter(regex=r"^([xto]\d+|value|rating|y)$")
    gaps = rng.random(values.shape) < (share if "y" not in values else share / values.shape[1])
    if "object" in data:
        gaps = np.triu(gaps, 1) | np.triu(gaps, 1).T
    return pd.concat([data.drop(columns=values.columns), values.mask(gaps)], axis=1)[data.columns]


def write(stem: Path, seed: int, name: str, sizes: dict[str, float]) -> Path:
    """Beside a kind's own sizes, `missing` is a share of cells, and `weights` adds a column w."""
    rng = np.random.default_rng(seed)
    own = {key: value for key, value in sizes.items() if key not in ("missing", "weights")}
    data = KINDS[name](rng, **own)
    if "missing" in sizes:
        data = blank_cells(rng, data, sizes["missing"])
    if isinstance(data, pd.DataFrame):
        weights = {"w": rng.integers(1, 5, len(data))} if "weights" in sizes else {}
        data.assign(**weights).to_csv(stem.with_suffix(".csv"), index=False, float_format="%.5g")
    elif isinstance(data, np.ndarray):
        np.save(stem.with_suffix(".npy"), data)
    else:
        scipy.io.mmwrite(stem.with_suffix(".mtx"), data, symmetry="general")
    return next(stem.parent.glob(f"{stem.name}.*"))
