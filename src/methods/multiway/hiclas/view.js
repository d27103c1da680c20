/** The data in order of class, with the cells that the model gets wrong. picture.c makes the parts. */
import { extent, indices } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { colorEncoding } from "#web/colors.js";
import { addNote, addPanel } from "#web/controls.js";
import { formatCount } from "#web/format.js";
import { registerView } from "#web/registry.js";
import { ACCENT, HIGHLIGHT, INK, textWidth } from "#web/theme.js";

/**
 * @import { Spec } from "#web/render.js"
 * @import { Look } from "#web/theme.js"
 *
 * @typedef {{labels: string[], classes: number[]}} Side
 * @typedef {{rows: Side, columns: Side, at: (row: number, column: number) => {value: number, fitted: number}}} Picture
 * @typedef {(cell: {value: number, fitted: number}) => string | number | null} Shade null leaves a cell blank
 */

const KINDS = ["0", "1", "1, but 0 in the model", "0, but 1 in the model", "missing"];
const COLORS = ["#ffffff", "#b4bcc4", ACCENT, HIGHLIGHT, "#f5eeb0"];
const GREYS = ["#ffffff", "#cccccc", "#000000", "#707070", "#ececec"];
const MOST_SEPARATE_CELLS = 10000;
const MOST_BORDERS = 60;

/** @type {Shade} */
function kindOf({ value, fitted }) {
    if (Number.isNaN(value)) return KINDS[4];
    if (value === fitted) return value ? KINDS[1] : null;
    return value ? KINDS[2] : KINDS[3];
}

/**
 * In a large picture, neighbours of one colour share a mark.
 * @param {Picture} picture
 * @param {Shade} shade
 */
function cellsOf({ rows, columns, at }, shade) {
    const merges = rows.labels.length * columns.labels.length > MOST_SEPARATE_CELLS;
    /** @type {{x: number, x2: number, y: number, y2: number, color: string | number, tip: () => unknown[][]}[]} */
    const cells = [];
    for (const [x, column] of columns.labels.entries()) {
        for (const [y, row] of rows.labels.entries()) {
            const cell = at(y, x);
            const color = shade(cell);
            const last = cells.at(-1);
            if (color === null) continue;
            if (merges && last?.x === x && last.y2 === y && last.color === color) last.y2++;
            else cells.push({ x, x2: x + 1, y, y2: y + 1, color, tip: () => [["row", row], ["column", column], ["value", cell.value], ["model", cell.fitted]] });
        }
    }
    return cells;
}

/** @param {Side} side */
function bordersOf({ classes }) {
    const places = indices(classes.length).filter((place) => place > 0 && classes[place] !== classes[place - 1]);
    return places.length > MOST_BORDERS ? [] : places;
}

/**
 * @param {"x" | "y"} field
 * @param {Side} side
 * @param {number} every so many cells get a name
 * @param {Spec} axis
 */
function cellAxis(field, { labels }, every, axis) {
    const values = indices(labels.length).filter((place) => place % Math.ceil(every) === 0).map((place) => place + 0.5);
    return {
        field,
        type: "quantitative",
        scale: { domain: [0, labels.length], nice: false, reverse: field === "y" },
        axis: { values, labelExpr: `${field}Names[floor(datum.value)]`, title: null, grid: false, ticks: false, domain: false, labelOverlap: false, labelFlush: false, labelPadding: 4, ...axis },
    };
}

/**
 * @param {Picture} picture
 * @param {ReturnType<typeof cellsOf>} cells
 * @param {Spec} color
 * @param {Look} look
 */
function pictureSpec({ rows, columns }, cells, color, { width: room, fontSize }) {
    const [nRows, nColumns] = [rows.labels.length, columns.labels.length];
    const width = Math.min(room, 4 * fontSize * nColumns);
    const height = fontSize * Math.min(2 * nRows, Math.max(45, nRows <= 110 ? 0.9 * nRows : 0));
    const isUpright = extent(columns.labels.map((name) => textWidth(name, fontSize)))[1] < width / nColumns - 4;
    const x = cellAxis("x", columns, (fontSize * nColumns) / width, { orient: "top", labelLimit: 14 * fontSize, ...(!isUpright && { labelAngle: -90, labelAlign: "left", labelBaseline: "middle" }) });
    const y = cellAxis("y", rows, (0.89 * fontSize * nRows) / height, { labelFontSize: 0.85 * fontSize });
    const borders = [
        ...bordersOf(rows).map((place) => ({ x: 0, x2: nColumns, y: place, y2: place })),
        ...bordersOf(columns).map((place) => ({ x: place, x2: place, y: 0, y2: nRows })),
    ];
    const encoding = { x, y, x2: { field: "x2" }, y2: { field: "y2" } };
    return {
        width,
        height,
        view: { stroke: INK, strokeWidth: 0.5 },
        params: [{ name: "xNames", value: columns.labels }, { name: "yNames", value: rows.labels }],
        layer: [
            { data: { values: cells }, mark: { type: "rect" }, encoding: { ...encoding, color } },
            { data: { values: borders }, mark: { type: "rule", color: INK, strokeWidth: 0.5 }, encoding },
        ],
    };
}

/**
 * @param {HTMLElement} element
 * @param {Picture} picture
 */
function drawBinary(element, picture) {
    const cells = cellsOf(picture, kindOf);
    const kinds = KINDS.slice(0, cells.some(({ color }) => color === KINDS[4]) ? 5 : 4);
    return addChart(element, {
        spec: (look) => {
            const color = colorEncoding(kinds, look, { type: "category", inOrder: true });
            color.scale.range = look.grey ? GREYS : COLORS;
            Object.assign(color.legend, { symbolStrokeColor: INK, symbolStrokeWidth: 0.5, symbolType: "square" });
            return pictureSpec(picture, cells, color, look);
        },
    });
}

/**
 * @param {HTMLElement} element
 * @param {Picture} picture
 */
async function drawValued(element, picture) {
    /** @type {[string, string, Shade][]} */
    const panels = [
        ["Data", "sequential", ({ value }) => (Number.isNaN(value) ? null : value)],
        ["Data less the model", "diverging", ({ value, fitted }) => value - fitted || null],
    ];
    const holders = panels.map(([title]) => addPanel(element, title));
    for (const [index, [, type, shade]] of panels.entries()) {
        const cells = cellsOf(picture, shade);
        const values = [0, ...cells.map(({ color }) => color)];
        await addChart(holders[index], { spec: (look) => pictureSpec(picture, cells, colorEncoding(values, look, { type, fills: true }), look) });
    }
}

registerView("hiclas-data", async (view, element) => {
    const [scale, nRows, nColumns] = view.part("picture-scale").values;
    const cells = view.part("picture");
    const [rows, columns] = ["row", "column"].map((side) => ({ labels: view.part(`picture-${side}s`).labels, classes: view.part(`picture-${side}-classes`).values }));
    /* Floats keep seven digits, and a missing cell is negative. */
    const read = (/** @type {number} */ share) => (share < 0 ? NaN : Number((share * scale).toPrecision(4)));
    /** @type {Picture} */
    const picture = { rows, columns, at: (row, column) => ({ value: read(cells.at(row, column, 0)), fitted: read(cells.at(row, column, 1)) }) };
    await (view.settings.binary ? drawBinary : drawValued)(element, picture);
    if (rows.labels.length < nRows) addNote(element, `${rows.labels.length} of ${formatCount(nRows)} rows are drawn, evenly spaced.`);
    if (columns.labels.length < nColumns) addNote(element, `${columns.labels.length} of ${formatCount(nColumns)} columns are drawn, evenly spaced.`);
}, { wide: true });
