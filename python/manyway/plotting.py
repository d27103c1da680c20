"""Plain matplotlib versions of the shared views that docs/reports.md describes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

if TYPE_CHECKING:
    from manyway.result import Result

MOST_LABELS = 40
MOST_IN_LEGEND = 12
MOST_VERTICES = 400
STYLE = {
    "text.parse_math": False,
    "axes.prop_cycle": plt.style.library["tableau-colorblind10"]["axes.prop_cycle"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "legend.fontsize": "small",
}


@dataclass
class View:
    title: str
    tables: dict[str, pd.DataFrame]
    settings: dict[str, str]

    @property
    def table(self) -> pd.DataFrame:
        return next(iter(self.tables.values()))

    @property
    def labels(self) -> pd.Series:
        return self.table.get(self.settings.get("label", "label"), self.table.iloc[:, 0]).astype(
            str
        )

    def columns(self, setting: str) -> list[str]:
        """Those that a setting lists."""
        items = re.split(r"(?<!\\),", self.settings.get(setting, ""))
        names = [item.replace("\\,", ",") for item in items]
        return [
            column
            for name in names
            for column in self.table
            if column == name or (name.endswith("*") and fnmatchcase(column, name))
        ]

    def numeric(self, setting: str, but: str | None = None) -> list[str]:
        """Those that a setting lists, or else all numeric ones."""
        every = [name for name in self.table.select_dtypes("number") if name != but]
        return self.columns(setting) or every


def add_legend(axes: Axes) -> None:
    if 1 < len(axes.get_legend_handles_labels()[1]) <= MOST_IN_LEGEND:
        axes.legend()


def draw_points(axes: Axes, view: View) -> None:
    x = view.numeric("x")[0]
    y = (view.numeric("y", but=x) or [x])[0]
    color = (view.columns("color") or [""])[0]
    for name, table in view.tables.items():
        if x not in table or y not in table or name == view.settings.get("curves"):
            continue
        n_alike = table.groupby([table[x], table[y]])[x].transform("size").fillna(0)
        areas = 12 * n_alike / max(1, n_alike.max() / 6)  # points that coincide make a larger one
        if color in table and table[color].dtype.kind == "f":
            plt.colorbar(axes.scatter(table[x], table[y], s=areas, c=table[color]), label=color)
        else:
            for level, rows in table.groupby(color) if color in table else [(name, table)]:
                axes.scatter(rows[x], rows[y], s=areas[rows.index], label=str(level))
        if len(table) <= MOST_LABELS and "label" in table:
            for label, *point in table[["label", x, y]].dropna().itertuples(index=False):
                axes.annotate(label, point, xytext=(3, 3), textcoords="offset points", size="small")
    axes.set(xlabel=x, ylabel=y)
    add_legend(axes)


def draw_map(axes: Axes, view: View) -> None:
    draw_points(axes, view)
    axes.set_aspect("equal", "datalim")


def draw_lines(axes: Axes, view: View) -> None:
    x = (view.columns("x") or list(view.table))[0]
    ys = view.numeric("y", but=x)
    series = view.columns("series") or view.columns("color")
    for level, rows in view.table.groupby(series[0]) if series else [(None, view.table)]:
        for y in ys:
            marker = "o" if len(rows) <= MOST_LABELS else ""
            axes.plot(rows[x], rows[y], marker=marker, label=str(y if level is None else level))
    axes.set(xlabel=x, ylabel=ys[0] if len(ys) == 1 else "")
    add_legend(axes)


def draw_selection(axes: Axes, view: View) -> None:
    first = (view.columns("y") or ["loss"])[0]
    draw_lines(axes, View(view.title, view.tables, {**view.settings, "y": first}))


def draw_starts(axes: Axes, view: View) -> None:
    y = view.settings.get("y", "loss")
    axes.plot(view.table.iloc[:, 0], view.table[y], "o")
    axes.set(xlabel="start", ylabel=y)


def draw_bars(axes: Axes, view: View) -> None:
    values = view.table[view.columns("columns") or view.numeric("value")].set_axis(view.labels)
    largest = np.argsort(-values.abs().max(axis=1).to_numpy(), kind="stable")[:MOST_LABELS]
    values.iloc[np.sort(largest)[::-1]].plot.barh(ax=axes, legend=False, fontsize="small")
    axes.set_ylabel("")
    add_legend(axes)


def draw_loadings(axes: Axes, view: View) -> None:
    positions = pd.to_numeric(view.labels, errors="coerce")
    if positions.isna().any() or len(positions) <= 8:
        draw_bars(axes, view)
        return
    curves = view.table[view.numeric("columns")].set_axis(positions.rename(None))
    curves.sort_index().plot(ax=axes, legend=False)
    add_legend(axes)


def draw_heatmap(axes: Axes, view: View) -> None:
    if "value" in view.settings:
        x, y, value = (view.table[view.settings[name]] for name in ("x", "y", "value"))
        numbers = value if value.dtype.kind in "fi" else pd.factorize(value)[0]
        matrix = pd.Series(np.asarray(numbers), index=[y, x]).groupby(level=[0, 1]).mean().unstack()
    else:
        matrix = view.table[view.numeric("columns")].set_axis(view.labels)
    limit = np.nanmax(np.abs(matrix.to_numpy()))
    has_both_signs = (matrix < 0).any(axis=None) and (matrix > 0).any(axis=None)
    colors = {"cmap": "RdBu_r", "vmin": -limit, "vmax": limit} if has_both_signs else {}
    plt.colorbar(axes.imshow(matrix, aspect="auto", interpolation="nearest", **colors))
    for axis, names in ((axes.xaxis, matrix.columns), (axes.yaxis, matrix.index)):
        if len(names) <= MOST_LABELS:
            axis.set_ticks(range(len(names)), list(map(str, names)), size="small")
    axes.tick_params("x", labelrotation=90)


def draw_histogram(axes: Axes, view: View) -> None:
    value = view.numeric("value")[0]
    axes.hist(view.table[value].dropna(), bins=30)
    axes.set(xlabel=value, ylabel="count")


def draw_network(axes: Axes, view: View) -> None:
    """The vertices stand on a circle, those of one colour together."""
    vertices = view.table.assign(label=view.labels).head(MOST_VERTICES)
    vertices = vertices.sort_values(view.columns("color")[:1], kind="stable")
    angles = np.linspace(0, 2 * np.pi, len(vertices), endpoint=False)
    vertices = vertices.assign(x=np.cos(angles), y=np.sin(angles))
    places = vertices.drop_duplicates("label").set_index("label")[["x", "y"]]
    edges = list(view.tables.values())[1]
    ends = [places.reindex(edges[end].astype(str)).to_numpy() for end in ("from", "to")]
    axes.add_collection(LineCollection(np.stack(ends, 1), color="0.75", linewidth=0.5, zorder=0))
    draw_map(axes, View("", {"": vertices}, {**view.settings, "x": "x", "y": "y"}))
    axes.set_axis_off()


def draw_tree(axes: Axes, view: View) -> None:
    """From a table in SciPy's form of linkage."""
    merges = view.table[["left", "right"]].to_numpy(int)
    n_leaves = len(merges) + 1
    sizes = np.r_[np.ones(n_leaves), view.table["size"]]
    heights = np.r_[np.zeros(n_leaves), view.table["height"]]
    starts = np.zeros(len(sizes))
    for node, (left, right) in reversed(list(enumerate(merges, n_leaves))):
        starts[left], starts[right] = starts[node], starts[node] + sizes[left]
    across = (starts + sizes / 2)[merges[:, [0, 0, 1, 1]]]
    up = np.c_[heights[merges[:, 0]], heights[n_leaves:], heights[n_leaves:], heights[merges[:, 1]]]
    axes.add_collection(LineCollection(np.stack([across, up], 2), linewidth=0.8))
    axes.set(xticks=[], ylabel="height")
    axes.autoscale()


Drawing = Callable[[Axes, View], None]
DRAWINGS: dict[str, Drawing] = {
    "map": draw_map,
    "scatter": draw_points,
    "lines": draw_lines,
    "selection": draw_selection,
    "starts": draw_starts,
    "bars": draw_bars,
    "loadings": draw_loadings,
    "heatmap": draw_heatmap,
    "histogram": draw_histogram,
    "network": draw_network,
}


def drawing_for_table(name: str, table: pd.DataFrame) -> Drawing | None:
    """What can be shown of a table whose view only the report can draw."""
    if name == "linkage":
        return draw_tree
    if name.startswith("components-") and "dim1" not in table:
        return draw_heatmap
    has_points = {"label", "x", "y"} <= set(table) and table["label"].is_unique
    return draw_map if has_points else None


def list_panels(result: "Result", views: list[Any]) -> list[tuple[Drawing, View]]:
    panels: list[tuple[Drawing, View]] = []
    viewed = {name for view in views for name in view[2]}
    unviewed = [
        name for name in result.tables if name.startswith("components-") and name not in viewed
    ]
    for kind, title, names, _, pairs in [("", "", unviewed, [], []), *views]:
        settings = dict(pairs)
        tables = {name: result.tables[name] for name in names}
        tables = {name: rows.reset_index(drop=not rows.index.name) for name, rows in tables.items()}
        if "join" in settings:
            joined = tables.pop(settings["join"])
            tables[names[0]] = tables[names[0]].assign(**joined)
        if kind in DRAWINGS and tables:
            panels.append((DRAWINGS[kind], View(title or "", tables, settings)))
            continue
        for name, rows in tables.items():
            drawing = drawing_for_table(name, rows)
            if drawing and all(view.title != name for _, view in panels):
                panels.append((drawing, View(name, {name: rows}, {"x": "x", "y": "y"})))
    return panels


def plot_views(result: "Result", views: list[Any], which: int | list[int] | None) -> Figure:
    panels = list_panels(result, views)
    if which is not None:
        panels = [panels[position] for position in np.atleast_1d(which)]
    if not panels:
        raise ValueError("only the report can draw this result. Save it, and open report.html")
    n_columns = min(len(panels), 2)
    n_rows = -(-len(panels) // n_columns)
    with plt.rc_context(STYLE):
        figure = plt.figure(figsize=(6 * n_columns, 4.5 * n_rows), constrained_layout=True)
        for number, (draw, view) in enumerate(panels, 1):
            axes = figure.add_subplot(n_rows, n_columns, number)
            draw(axes, view)
            axes.set_title(view.title)
            axes.set_xlabel(view.settings.get("x-title", axes.get_xlabel()))
            axes.set_ylabel(view.settings.get("y-title", axes.get_ylabel()))
    return figure
