import { compareCells, distinct, extent, indices, thinned } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { colorEncoding, gradientType } from "#web/colors.js";
import { addNote } from "#web/controls.js";
import { formatCount, formatNumber } from "#web/format.js";
import { readableLabel, readableName } from "#web/names.js";
import { registerView } from "#web/registry.js";
import { INK, textWidth } from "#web/theme.js";

/**
 * @import { Spec } from "#web/render.js"
 * @import { Cell, Table } from "#web/table.js"
 * @import { Look } from "#web/theme.js"
 * @import { View } from "#web/view.js"
 *
 * @typedef {{rows: string[], columns: string[], at: (row: number, column: number) => Cell}} Matrix
 */

const MOST_CELLS = 20000;
const MOST_COLUMNS = 160;
const MOST_ROWS = 400;

/**
 * @param {View} view
 * @param {Table} table
 * @returns {Matrix}
 */
function wideMatrix(view, table) {
    const { sort } = view.settings;
    const columns = view.valueColumns("columns");
    const cells = columns.map((name) => table.column(name));
    const labels = view.labels(table) ?? table.texts(table.names[0]);
    const order = indices(table.nRows);
    if (sort === "largest") {
        const peaks = order.map((row) => cells.map((column) => Number(column[row]))).map((values) => {
            const height = Math.max(...values);
            return { height, column: values.indexOf(height) };
        });
        order.sort((a, b) => peaks[a].column - peaks[b].column || peaks[b].height - peaks[a].height);
    } else if (sort) {
        order.sort((a, b) => compareCells(table.column(sort)[a], table.column(sort)[b]));
    }
    return { rows: order.map((row) => labels[row]), columns, at: (row, column) => cells[column][order[row]] };
}

/**
 * @param {View} view
 * @param {Table} table
 * @returns {Matrix}
 */
function longMatrix({ settings: { x = "x", y = "y", value = "value" } }, table) {
    const [columns, rows] = [x, y].map((name) => {
        const levels = distinct(table.column(name));
        return (table.isNumeric(name) ? levels.sort(compareCells) : levels).map((level) => String(level ?? ""));
    });
    const [xs, ys] = [table.texts(x), table.texts(y)];
    const cells = new Map(table.column(value).map((cell, row) => [`${ys[row]}\n${xs[row]}`, cell]));
    return { rows, columns, at: (row, column) => cells.get(`${rows[row]}\n${columns[column]}`) ?? null };
}

/**
 * @param {View} view
 * @returns {Matrix}
 */
function partMatrix({ parts: [part, ...labelParts] }) {
    const [rows, columns] = part.fullShape.map((size, mode) => {
        const names = labelParts[mode];
        return indices(size).filter((index) => index % part.steps[mode] === 0)
            .map((index) => (names?.steps[0] === 1 ? names.labels[index] : String(index + 1)));
    });
    return { rows, columns, at: (row, column) => part.values[row * columns.length + column] };
}

/**
 * @param {View} view
 * @param {Table | undefined} table
 */
function matrixOf(view, table) {
    if (!table) return partMatrix(view);
    return view.settings.value ? longMatrix(view, table) : wideMatrix(view, table);
}

/**
 * The rows and columns that the page can draw quickly, and their cells.
 * @param {Matrix} matrix
 * @param {string} title
 */
function visibleCells(matrix, title) {
    const keptColumns = thinned(indices(matrix.columns.length), MOST_COLUMNS);
    const keptRows = thinned(indices(matrix.rows.length), Math.min(MOST_ROWS, Math.floor(MOST_CELLS / keptColumns.length)));
    const cells = keptRows.flatMap((row, y) => keptColumns.map((column, x) => {
        const color = matrix.at(row, column);
        const label = matrix.rows[row];
        return { x, y, color, seam: color, label, tip: () => [["row", label], ["column", matrix.columns[column]], [title, color]] };
    })).filter(({ color }) => color !== null && !Number.isNaN(color));
    return { cells, rows: keptRows.map((row) => matrix.rows[row]), columns: keptColumns.map((column) => readableLabel(matrix.columns[column])) };
}

/**
 * An axis of cells, with as many of their names as fit.
 * @param {"x" | "y"} side
 * @param {number} count
 * @param {number} every so many cells get a name
 * @param {Spec} axis
 */
function cellAxis(side, count, every, axis) {
    const values = indices(count).filter((index) => index % Math.ceil(every) === 0);
    return {
        field: side,
        type: "ordinal",
        scale: { domain: indices(count) },
        axis: { values, labelExpr: `${side}Names[datum.value]`, ticks: false, domain: false, labelPadding: 4, ...axis },
    };
}

/**
 * The cells' numbers, if they all fit.
 * @param {ReturnType<typeof visibleCells>["cells"]} cells
 * @param {Spec} color
 * @param {Look} look
 * @param {{width: number, height: number}} cell
 */
function cellNumbers(cells, color, look, cell) {
    if (color.type === "nominal" || cell.height < 1.3 * look.fontSize) return [];
    const [least, most] = color.scale.domain;
    const decimals = Math.max(0, 2 - Math.ceil(Math.log10(Math.max(-least, most) / 2 || 1)));
    const numbers = cells.map((datum) => {
        const value = Number(datum.color);
        const depth = least === -most && !look.grey ? Math.abs(value / most) - 0.2 : (value - least) / (most - least);
        return { ...datum, text: formatNumber(Number(value.toFixed(Math.min(decimals, 100))), 3), ink: (color.scale.reverse ? 1 - depth : depth) > 0.55 ? "white" : INK };
    });
    return numbers.every(({ text }) => textWidth(text, look.fontSize) < cell.width - 2) ? numbers : [];
}

/**
 * @param {View} view
 * @param {Look} look
 * @param {ReturnType<typeof visibleCells>} visible
 * @param {Cell[]} values that fix the colours
 */
function heatmapSpec({ settings }, look, { cells, rows, columns }, values) {
    const { fontSize } = look;
    const width = Math.min(look.width, 9 * fontSize * Math.max(1, columns.length));
    const height = Math.min(2.4 * rows.length, Math.max(1.35 * Math.min(rows.length, 50), 30) * (rows.length > 50 ? 0.6 : 1)) * fontSize || fontSize;
    const cell = { width: width / columns.length, height: height / rows.length };
    const isUpright = extent(columns.map((name) => textWidth(name, fontSize)))[1] < cell.width - 4;
    const turned = isUpright ? { labelAngle: 0 } : { labelAngle: -90, labelLimit: 11 * fontSize };
    const x = cellAxis("x", columns.length, (1.1 * fontSize) / cell.width, { title: settings["x-title"] ?? readableName(settings.x) ?? null, ...turned });
    const y = cellAxis("y", rows.length, (1.1 * fontSize) / cell.height, { title: settings["y-title"] ?? readableName(settings.y) ?? null });

    const type = settings["color-type"] ?? (values.some((value) => typeof value === "string") ? "category" : gradientType(values));
    const color = colorEncoding(values, look, { title: settings["color-title"] ?? readableName(settings.value), type, fills: true });
    if (settings["small-is-dark"] === "true") color.scale.reverse = true;
    const numbers = cellNumbers(cells, color, look, cell);
    if (numbers.length && values.every((value) => value === 0 || value === 1)) color.legend = null;
    const gaps = Math.min(cell.width, cell.height) > 8 ? { stroke: "white", strokeWidth: 1 } : {};
    const picked = rows.flatMap((label, row) => (label === look.picked ? [{ y: row }] : []));
    return {
        width,
        height,
        params: [{ name: "xNames", value: columns }, { name: "yNames", value: rows.map(readableLabel) }],
        layer: [
            { name: "cells", data: { values: cells }, mark: { type: "rect", ...gaps }, encoding: { x, y, color, ...(!gaps.stroke && { stroke: { ...color, field: "seam", legend: null } }) } },
            { data: { values: numbers }, mark: { type: "text", text: { expr: "datum.text" }, color: { expr: "datum.ink" } }, encoding: { x, y } },
            { data: { values: picked }, mark: { type: "rect", filled: false, color: INK, strokeWidth: 1.5 }, encoding: { y } },
        ],
    };
}

/**
 * @param {View} view
 * @param {Table} whole
 */
function valuesOfAllPanels(view, whole) {
    const columns = view.settings.value ? [view.settings.value] : view.valueColumns("columns");
    return columns.flatMap((name) => [...whole.column(name)]).filter((cell) => cell !== null);
}

registerView("heatmap", async (view, element) => {
    const table = view.tables.at(0);
    const title = view.settings["color-title"] ?? view.settings.value ?? "value";
    const matrix = matrixOf(view, table);
    const visible = visibleCells(matrix, title);
    const values = table && table.whole !== table ? valuesOfAllPanels(view, table.whole) : visible.cells.map(({ color }) => color);
    await addChart(element, { spec: (look) => heatmapSpec(view, look, visible, values) });

    const [nRows, nColumns] = table ? [matrix.rows.length, matrix.columns.length] : view.parts[0].fullShape;
    if (visible.rows.length < nRows) addNote(element, `${visible.rows.length} of ${formatCount(nRows)} rows are drawn, evenly spaced.`);
    if (visible.columns.length < nColumns) addNote(element, `${visible.columns.length} of ${formatCount(nColumns)} columns are drawn, evenly spaced.`);
    if (table && table.names.length < table.totalColumns) addNote(element, `The page holds the first ${table.names.length} of the ${formatCount(table.totalColumns)} columns of ${table.name}.csv.`);
});
