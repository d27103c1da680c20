/** One self-organising map: a shaded grid of nodes, under dots that sit on them. */
import { clamp, extent, groupBy, indices } from "#web/arrays.js";
import { colorEncoding, withPattern } from "#web/colors.js";
import { labelLayers } from "#web/labels.js";
import { INK } from "#web/theme.js";

/**
 * @import { Part } from "#web/part.js"
 * @import { Spec } from "#web/render.js"
 * @import { Cell, Table } from "#web/table.js"
 * @import { Look } from "#web/theme.js"
 * @import { Tip } from "#web/tooltip.js"
 *
 * @typedef {{row: number, column: number}} Spot row 0 is at the bottom
 * @typedef {{title: string, type: "borders" | "sequential" | "diverging", at: (spot: Spot) => number}} Shading
 *
 * @typedef {object} Dot
 * @property {Spot} spot
 * @property {number} size its diameter, in cells
 * @property {string} [label]
 * @property {number} [index] in its table
 * @property {Cell} [color]
 * @property {boolean} [hollow]
 * @property {boolean} [ringed]
 * @property {string} [text] written beside it
 * @property {() => Tip} [tip] by default its spot's
 *
 * @typedef {object} Scene
 * @property {Shading} shading
 * @property {Dot[]} dots
 * @property {Spot[]} [marked]
 * @property {(spot: Spot) => Tip} [describe]
 * @property {boolean} [faint] the dots are background
 * @property {boolean} [textNamesColors] so that they need no legend
 * @property {(look: Look) => Spec} [colors] the encoding of the dots' `color`
 */

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const LARGEST_IN_LINES = 50;
/** Pixels left for rims, so that all maps have one size whatever their legends. */
const FRAME = 8;
/** The unit of dots' sizes is a cell's side, kept between these many lines of text. */
const UNIT_IN_LINES = { least: 1.2, most: 1.8 };

export class Grid {
    /** @param {Part} umatrix */
    constructor(umatrix) {
        this.height = umatrix.fullShape[0];
        this.width = umatrix.fullShape[1];
        this.spots = indices(this.height * this.width).map((node) => ({ row: Math.floor(node / this.width), column: node % this.width }));
        /** @type {Shading} */
        this.borders = { title: "Distance to neighbouring spots", type: "borders", at: ({ row, column }) => umatrix.at(row, column) };
    }

    /**
     * The spot of each row of `label,x,y`, if it has one.
     * @param {Table} table
     * @returns {(Spot | undefined)[]}
     */
    place(table) {
        const ys = table.numbers("y");
        const node = (/** @type {number} */ position, /** @type {number} */ side) => Math.round(((position + 1) / 2) * (side - 1));
        return table.numbers("x").map((x, row) => this.spots[node(ys[row], this.height) * this.width + node(x, this.width)]);
    }
}

/**
 * Dots that share a spot are spread over it like a sunflower's seeds.
 * @param {Dot[]} dots
 * @param {(spot: Spot) => {x: number, y: number}} centreOf
 * @param {number} cell its side, in pixels
 */
function spread(dots, centreOf, cell) {
    return [...groupBy(dots, ({ spot }) => spot)].flatMap(([spot, crowd]) => crowd.map((dot, k) => {
        const radius = crowd.length > 1 ? 0.42 * cell * Math.sqrt((k + 0.5) / crowd.length) : 0;
        const angle = crowd.length > 3 ? k * GOLDEN_ANGLE : (2 * Math.PI * k) / crowd.length;
        const { x, y } = centreOf(spot);
        return { ...dot, x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle) };
    }));
}

/**
 * @param {Shading} shading
 * @param {number[]} values
 * @param {Look} look
 */
function shadeEncoding({ title, type }, values, look) {
    const encoding = colorEncoding(values, look, { title, type, fills: true });
    // Dots and labels must stay legible on the darkest spots.
    if (type === "borders" || look.grey) encoding.scale.range = ["#fbfcfd", "#8593a3"];
    else if (type === "sequential") encoding.scale.range = encoding.scale.range.slice(0, -1);
    return { ...encoding, field: "shade" };
}

/**
 * @param {Grid} grid
 * @param {Scene} scene
 * @param {Look} look
 * @returns {Spec}
 */
export function gridSpec(grid, { shading, dots, marked = [], describe = () => [], faint, textNamesColors, colors }, look) {
    const side = Math.min(look.room - FRAME, LARGEST_IN_LINES * look.fontSize);
    const cell = side / Math.max(grid.width, grid.height);
    const unit = clamp(cell, UNIT_IN_LINES.least * look.fontSize, UNIT_IN_LINES.most * look.fontSize);
    const [width, height] = [cell * grid.width, cell * grid.height];
    const centreOf = (/** @type {Spot} */ { row, column }) => ({ x: (column + 0.5) * cell, y: height - (row + 0.5) * cell });
    const tipOf = (/** @type {Spot} */ spot) => () => [...describe(spot), [shading.title, shading.at(spot)]];

    const cells = grid.spots.map((spot) => {
        const value = shading.at(spot);
        return { spot, ...centreOf(spot), shade: value, seam: value, tip: tipOf(spot) };
    });
    const shade = shadeEncoding(shading, extent(cells.map((datum) => datum.shade)), look);
    const points = spread(dots, centreOf, cell).map((dot) => ({
        tip: tipOf(dot.spot),
        ...dot,
        x: clamp(dot.x, (dot.size * unit) / 2, width - (dot.size * unit) / 2),
        y: clamp(dot.y, (dot.size * unit) / 2, height - (dot.size * unit) / 2),
        diameter: dot.size * unit,
        ringed: dot.ringed || (dot.label !== undefined && dot.label === look.picked),
    }));
    const anchors = points
        .map((dot) => ({ ...dot, radius: dot.diameter / 2 + (dot.ringed ? 4 : 0), strong: dot.ringed, needed: textNamesColors, text: dot.text ?? (dot.ringed ? dot.label : undefined), datum: dot }))
        .sort((a, b) => Number(b.strong) - Number(a.strong));

    const color = colors && { ...colors(look), ...(textNamesColors && { legend: null }) };
    const channels = color ? withPattern(color, look, "shape") : {};
    const at = { x: { expr: "datum.x" }, y: { expr: "datum.y" } };
    const square = { type: "rect", x: { expr: `datum.x - ${cell / 2}` }, y: { expr: `datum.y - ${cell / 2}` }, x2: { expr: `datum.x + ${cell / 2}` }, y2: { expr: `datum.y + ${cell / 2}` } };
    const dot = { type: "point", ...at, filled: true, size: { expr: "pow(datum.diameter, 2)" }, opacity: faint ? 0.45 : 1, strokeWidth: faint ? 0 : 0.8, invalid: null };
    const plain = { fill: { expr: `datum.hollow ? 'white' : '${INK}'` }, stroke: { expr: `datum.hollow ? '${INK}' : 'white'` } };
    return {
        width,
        height,
        resolve: { scale: { fill: "independent", stroke: "independent" } },
        layer: [
            { name: "cells", data: { values: cells }, mark: { ...square, strokeWidth: 0.6 }, encoding: { fill: shade, stroke: { ...shade, field: "seam", legend: null } } },
            { name: "dots", data: { values: points }, mark: { ...dot, ...(color ? { stroke: "white" } : plain) }, encoding: channels },
            { name: "marked", data: { values: cells.filter(({ spot }) => marked.includes(spot)) }, mark: { ...square, filled: false, color: INK, strokeWidth: 2.5 } },
            { name: "rings", data: { values: points.filter(({ ringed }) => ringed) }, mark: { type: "point", ...at, clip: true, color: INK, opacity: 1, strokeWidth: 2, size: { expr: "pow(datum.diameter + 8, 2)" } } },
            ...labelLayers(anchors, { width, height, fontSize: 0.88 * look.fontSize }),
        ],
    };
}
