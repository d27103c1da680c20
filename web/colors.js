/** Encodings of the field `color` that colour-blind readers, and greyscale, can tell apart. */
import { compareCells, distinct, extent } from "#web/arrays.js";
import { readableName } from "#web/names.js";
import { PALETTE, TICK_LABEL, textWidth } from "#web/theme.js";

/**
 * @import { Spec } from "#web/render.js"
 * @import { Cell } from "#web/table.js"
 * @import { Look } from "#web/theme.js"
 *
 * @typedef {object} ColorOptions
 * @property {string | null} [title]
 * @property {string} [type] category, sequential or diverging
 * @property {boolean} [inOrder] categories keep their order of appearance
 * @property {boolean} [areColumns] categories are the names of a table's columns
 * @property {boolean} [bare] categories need no legend
 * @property {boolean} [fills] the colours fill cells, and so may start from white
 */

const MOST_NUMBERED_CATEGORIES = 20;
const MOST_IN_LEGEND = 30;
const GREYS = ["#111111", "#999999", "#555555", "#c4c4c4", "#333333", "#777777", "#dcdcdc", "#b0b0b0"];
const SHAPES = ["circle", "triangle-up", "square", "diamond", "cross", "triangle-down", "triangle-left"];
const DASHES = [[1, 0], [6, 3], [2, 2], [8, 3, 2, 3], [12, 4]];

const RAMPS = {
    sequential: ["#f1d43b", "#5ec962", "#21918c", "#3b528b", "#440154"],
    fills: ["#f7fafd", "#b5d4ea", "#5ba3d0", "#1c6bb0", "#08306b"],
    diverging: ["#2166ac", "#85b9d9", "#f4f3f0", "#f4a56b", "#b8480f"],
    grey: ["#f0f0f0", "#222222"],
};

/** @param {Cell[]} values */
function colorType(values) {
    const present = values.filter((value) => value !== null);
    if (present.some((value) => typeof value === "string")) return "category";
    return present.every(Number.isInteger) && new Set(present).size <= MOST_NUMBERED_CATEGORIES ? "category" : gradientType(values);
}

/** @param {Cell[]} values */
export function gradientType(values) {
    const [least, most] = extent(values.map(Number));
    return least < 0 && most > 0 ? "diverging" : "sequential";
}

/**
 * @param {Cell[]} domain
 * @param {Look} look
 * @param {boolean} [areColumns] the categories are the names of a table's columns
 */
function categoryLegend(domain, { room, fontSize }, areColumns = false) {
    if (domain.length > MOST_IN_LEGEND) return null;
    const labelLimit = Math.min(16 * fontSize, room / 2);
    const widest = Math.min(labelLimit, Math.max(...domain.map((value) => textWidth(readableName(String(value ?? "none")), fontSize))));
    const columns = Math.max(1, Math.floor((room - 4 * fontSize) / (widest + 28)));
    return { direction: "horizontal", columns, labelLimit, symbolOpacity: 1, symbolLimit: 0, labelExpr: areColumns ? "readableName(datum.value)" : "readableLabel(datum.value)" };
}

/**
 * Vega leaves no room for a label that reaches over the gradient's end, hence the padding.
 * @param {Look} look
 */
export function gradientLegend({ room, fontSize }) {
    return { direction: "horizontal", gradientLength: Math.min(200, 0.6 * room), labelExpr: TICK_LABEL, padding: 0.8 * fontSize, offset: 0 };
}

/**
 * @param {Cell[]} values
 * @param {Look} look
 * @param {ColorOptions} [options]
 * @returns {Spec}
 */
export function colorEncoding(values, look, { title = null, type = colorType(values), inOrder = false, areColumns = false, bare = false, fills = false } = {}) {
    if (type === "category") {
        const domain = inOrder ? distinct(values) : distinct(values).sort(compareCells);
        const palette = look.grey ? GREYS : PALETTE;
        const range = domain.map((value, index) => (value === null ? "#b4bcc4" : palette[index % palette.length]));
        return { field: "color", type: "nominal", title, scale: { domain, range }, legend: bare ? null : categoryLegend(domain, look, areColumns) };
    }
    const [least, most] = extent(values.map((value) => Number(value ?? NaN)));
    const reach = Math.max(-least, most) || 1;
    const ramp = look.grey ? "grey" : type === "diverging" ? type : fills ? "fills" : "sequential";
    const domain = type === "diverging" ? [-reach, reach] : [least, most];
    return {
        field: "color",
        type: "quantitative",
        title,
        scale: { domain, range: RAMPS[ramp], interpolate: "lab", clamp: true },
        // Left to itself, Vega replaces fewer than three ticks by the unrounded ends.
        legend: { ...gradientLegend(look), values: vega.scale("linear")().domain(domain).ticks(4) },
    };
}

/**
 * Adds shapes or dashes to categories that colour alone would not tell apart.
 * @param {Spec} color a colour encoding
 * @param {Look} look
 * @param {"shape" | "strokeDash"} channel
 * @returns {Spec} both channels
 */
export function withPattern(color, look, channel) {
    if (color.type !== "nominal" || (!look.grey && color.scale.domain.length <= PALETTE.length)) return { color };
    const patterns = channel === "shape" ? SHAPES : DASHES;
    /** @type {Cell[]} */
    const domain = color.scale.domain;
    const range = domain.map((_, index) => patterns[(look.grey ? index : Math.floor(index / PALETTE.length)) % patterns.length]);
    return { color, [channel]: { ...color, scale: { domain, range } } };
}

/**
 * Shapes for the field `set`.
 * @param {string[]} domain
 * @param {Look} look
 */
export function shapeEncoding(domain, look) {
    return { field: "set", type: "nominal", title: null, scale: { domain, range: SHAPES }, legend: categoryLegend(domain, look) };
}

/**
 * @param {import("#web/view.js").View} view
 * @param {string | undefined} column
 * @returns {ColorOptions}
 */
export function colorOptions({ settings }, column) {
    const title = settings["color-title"] ?? readableName(column) ?? null;
    const bare = column !== undefined && column === settings.facet;
    return { title, type: settings["color-type"], inOrder: !column, areColumns: !column && !settings.sets, bare };
}
