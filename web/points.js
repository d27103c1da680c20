/** Rows as points on a plane, with their colours, sizes and labels. */
import { clamp, distinct, extent, groupBy, mean } from "#web/arrays.js";
import { colorEncoding, colorOptions, shapeEncoding, withPattern } from "#web/colors.js";
import { labelLayers } from "#web/labels.js";
import { pixelsOn } from "#web/plane.js";
import { ACCENT, INK } from "#web/theme.js";

/**
 * @import { Plane } from "#web/plane.js"
 * @import { Spec } from "#web/render.js"
 * @import { Table } from "#web/table.js"
 * @import { Look } from "#web/theme.js"
 * @import { View } from "#web/view.js"
 *
 * @typedef {ReturnType<typeof pointsOf>[number]} Point
 * @typedef {{drawn: Point[], all: Point[], arrows?: Point[]}} Points `all` fix the scales
 */

/**
 * @param {View} view
 * @param {Table} table
 * @param {string} set the table's name in the legend
 */
export function pointsOf(view, table, set) {
    const { x, y, color, size } = view.settings;
    // Only the first table must have the optional columns.
    const has = (/** @type {string} */ name) => table.has(name) || table === view.tables[0];
    const [xs, ys] = [x, y].map((name) => (name ? table.numbers(name) : undefined));
    const colors = color && has(color) ? table.column(color) : undefined;
    const sizes = size && has(size) ? table.numbers(size) : undefined;
    return view.rows(table).map((datum) => ({
        ...datum,
        table,
        set,
        x: xs?.[datum.row] ?? 0,
        y: ys?.[datum.row] ?? 0,
        color: color ? (colors?.[datum.row] ?? null) : set,
        size: sizes?.[datum.row] ?? NaN,
    }));
}

/**
 * The channels that tell points apart.
 * @param {View} view
 * @param {Point[]} points
 * @param {Look} look
 * @returns {Spec}
 */
export function pointColors(view, points, look) {
    const sets = distinct(points.map(({ set }) => set));
    const column = view.settings.color;
    if (!column && sets.length < 2) return { color: { value: ACCENT } };
    const color = colorEncoding(points.map((point) => point.color), look, colorOptions(view, column));
    if (sets.length < 2) return withPattern(color, look, "shape");
    return { color, shape: { ...shapeEncoding(sets, look), field: column ? "set" : "color" } };
}

/**
 * A point's area in square pixels: less in a crowd, and in proportion to its `size` if it has one.
 * @param {Points} points
 * @param {Look} look
 * @returns {(point: Point) => number}
 */
function areas({ drawn, all }, { width }) {
    const share = (width * width) / drawn.length;
    const usual = clamp(share / 25, 10, 64);
    const largest = clamp(share / 9, 60, width * 2.5);
    const [, most] = extent(all.map(({ size }) => size));
    return ({ size }) => (size >= 0 && most > 0 ? Math.max(16, (largest * size) / most) : usual);
}

/**
 * @param {Points} points
 * @param {Plane} plane
 * @param {Spec} colors
 * @param {Look} look
 * @returns {Spec[]}
 */
export function pointLayers({ drawn, all }, { x, y }, colors, look) {
    const areaOf = areas({ drawn, all }, look);
    const values = drawn.map((point) => ({ ...point, area: areaOf(point) })).sort((a, b) => b.area - a.area);
    const isCrowd = drawn.length > 500;
    // A gradient's palest points need a dark rim.
    const rim = isCrowd ? {} : { stroke: colors.color.type === "quantitative" ? "#0006" : "white", strokeWidth: 0.5 };
    return [
        {
            name: "points",
            data: { values },
            mark: { type: "point", filled: true, opacity: isCrowd ? 0.6 : 0.88, size: { expr: "datum.area" }, invalid: null, ...rim },
            encoding: { x, y, ...colors },
        },
        {
            name: "picked",
            data: { values: values.filter(({ label }) => label && label === look.picked) },
            mark: { type: "point", color: INK, strokeWidth: 2, opacity: 1, size: { expr: "pow(sqrt(datum.area) + 8, 2)" } },
            encoding: { x, y },
        },
    ];
}

/**
 * Labels the picked point, then arrows, then the largest or outermost points of each set, the smallest set first.
 * @param {View} view
 * @param {Points} points
 * @param {Plane} plane
 * @param {Look} look
 */
export function pointLabelLayers({ settings }, { drawn, all, arrows = [] }, plane, look) {
    const pixels = pixelsOn(plane);
    const areaOf = areas({ drawn, all }, look);
    /** @param {Point} datum */
    const anchorOf = (datum) => {
        const strong = datum.label !== undefined && datum.label === look.picked;
        const radius = Math.sqrt(areaOf(datum)) / 2 + (strong ? 5 : 0);
        return { ...pixels(datum), text: datum.label, radius, strong, datum };
    };
    const anchors = drawn.map(anchorOf);
    const centre = { x: mean(anchors.map(({ x }) => x)), y: mean(anchors.map(({ y }) => y)) };
    /** @param {typeof anchors[number]} anchor */
    const weight = ({ x, y, datum }) => (settings.size ? datum.size || 0 : Math.hypot(x - centre.x, y - centre.y));
    const sets = [...groupBy(anchors.sort((a, b) => weight(b) - weight(a)), ({ datum }) => datum.set).values()].sort((a, b) => a.length - b.length);

    const first = [...anchors.filter(({ strong }) => strong), ...arrows.map(anchorOf)];
    // In a crowd, labels are clutter unless they mark its edge.
    const usual = drawn.length > 300 ? 30 : Infinity;
    const count = settings.labels === "none" ? 0 : Number(settings.labels) || usual;
    // A few points among many others, such as columns among rows, are what the map is read by.
    const rest = sets.flatMap((set) => set.filter(({ strong }) => !strong).map((anchor, rank) =>
        (rank < count && anchor.datum.set === (settings["labelled-set"] ?? anchor.datum.set) ? { ...anchor, needed: 2 * set.length < drawn.length } : { ...anchor, text: undefined })));
    return labelLayers([...first, ...rest], { ...plane, fontSize: 0.92 * look.fontSize });
}
