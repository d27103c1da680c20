/** What a map may draw besides its points. */
import { extent, groupBy, indices, mean, sum } from "#web/arrays.js";
import { gradientLegend } from "#web/colors.js";
import { isPlottable, pixelsOn } from "#web/plane.js";
import { INK, SOFT_INK } from "#web/theme.js";

/**
 * @import { Plane } from "#web/plane.js"
 * @import { Point } from "#web/points.js"
 * @import { Spec } from "#web/render.js"
 * @import { Look } from "#web/theme.js"
 * @import { View } from "#web/view.js"
 *
 * @typedef {{x: number, y: number, color: import("#web/table.js").Cell, covariance: number[]}} Ellipse
 */

/** The square root of the 95% point of chi-square on two degrees of freedom. */
const ELLIPSE_RADIUS = Math.sqrt(-2 * Math.log(0.05));
const ELLIPSE_SIDES = 48;
const MOST_ELLIPSES = 300;

const IN_ORDER = { detail: { field: "series", type: "nominal" }, order: { field: "row", type: "quantitative" } };

/**
 * @param {Point[]} points
 * @returns {Ellipse}
 */
function normalEllipse(points) {
    const [x, y] = [mean(points.map((point) => point.x)), mean(points.map((point) => point.y))];
    const products = points.map((point) => [(point.x - x) ** 2, (point.x - x) * (point.y - y), (point.y - y) ** 2]);
    const covariance = indices(3).map((k) => sum(products.map((product) => product[k])) / (points.length - 1));
    return { x, y, color: points[0].color, covariance };
}

/**
 * @param {View} view
 * @param {Point[]} points
 * @returns {Ellipse[]}
 */
function ellipsesOf(view, points) {
    if (!view.settings.ellipses) return [];
    if (view.settings.ellipses === "color") {
        return [...groupBy(points, ({ color }) => color).values()].filter((group) => group.length > 2).map(normalEllipse);
    }
    const names = view.columns("ellipses");
    return points
        .filter(({ table }) => table === view.tables[0] || table.has(names[0]))
        .map((point) => ({ ...point, covariance: names.map((name) => Number(point.table.column(name)[point.row] ?? NaN)) }));
}

/**
 * The corners of every ellipse: a circle under the Cholesky factor of its covariance.
 * @param {View} view
 * @param {Point[]} points
 */
export function ellipseOutlines(view, points) {
    const ellipses = ellipsesOf(view, points).filter(({ covariance }) => covariance.every(Number.isFinite));
    return ellipses.slice(0, MOST_ELLIPSES).flatMap(({ x, y, color, covariance: [xx, xy, yy] }, series) => {
        const across = Math.sqrt(xx);
        const shear = across ? xy / across : 0;
        const up = Math.sqrt(Math.max(0, yy - shear * shear));
        return indices(ELLIPSE_SIDES + 1).map((row) => {
            const [u, v] = [Math.cos, Math.sin].map((wave) => ELLIPSE_RADIUS * wave((2 * Math.PI * row) / ELLIPSE_SIDES));
            return { x: x + across * u, y: y + shear * u + up * v, tint: color, series, row };
        });
    });
}

/**
 * @param {object[]} values with `x`, `y`, `tint`, `series` and `row`
 * @param {Plane} plane
 * @param {Spec} color
 * @param {Spec} [line] by default faint, as for ellipses
 * @returns {Spec[]}
 */
export function outlineLayers(values, { x, y }, color, line = { strokeWidth: 1, opacity: 0.55 }) {
    if (!values.length) return [];
    // Under the points' own field, these lines would take the points' legend away.
    const stroke = color.type === "nominal" ? { ...color, field: "tint", legend: null } : { value: color.value ?? SOFT_INK };
    return [{ data: { values }, mark: { type: "line", invalid: null, ...line }, encoding: { x, y, stroke, ...IN_ORDER } }];
}

/**
 * @param {View} view
 * @param {Point[]} points
 * @param {Plane} plane
 * @param {Spec} color
 */
export function pathLayers(view, points, plane, color) {
    const { path } = view.settings;
    if (!path) return [];
    const joined = points.filter(({ table, row }) => (table === view.tables[0] || table.has(path)) && table.column(path)[row] !== null);
    const paths = [...groupBy(joined, ({ set, table, row }) => `${set}\n${table.column(path)[row]}`).values()];
    const isOneColor = paths.every((steps) => steps.every((step) => step.color === steps[0].color));
    const order = view.settings["path-order"];
    const placeOf = (/** @type {Point} */ { table, row }) => (order ? table.column(order)[row] : row);
    const values = paths.flatMap((steps, series) => steps.map((step) => ({ x: step.x, y: step.y, tint: step.color, row: placeOf(step), series })));
    return outlineLayers(values, plane, isOneColor ? color : {}, { strokeWidth: 1.8, opacity: 0.7, strokeJoin: "round" });
}

/**
 * @param {View} view
 * @param {Plane} plane
 * @returns {Spec[]}
 */
export function curveLayers(view, { x, y }) {
    const { settings } = view;
    if (!settings.curves) return [];
    const table = view.table(settings.curves);
    const [xs, ys] = [[settings.x, "x"], [settings.y, "y"]].map(([name = "", plain = ""]) => table.numbers(table.has(name) ? name : plain));
    const series = table.has("series") ? table.column("series") : [];
    const values = indices(table.nRows).map((row) => ({ x: xs[row], y: ys[row], series: series[row], row })).filter((point) => isPlottable(view, point));
    return [{ data: { values }, mark: { type: "line", color: INK, strokeWidth: 1.4, clip: true }, encoding: { x, y, ...IN_ORDER } }];
}

/**
 * @param {Point[]} tips
 * @param {Plane} plane
 * @returns {Spec[]}
 */
export function arrowLayers(tips, plane) {
    if (!tips.length) return [];
    const pixels = pixelsOn(plane);
    const origin = pixels({ x: 0, y: 0 });
    const values = tips.map((tip) => {
        const { x, y } = pixels(tip);
        return { ...tip, origin: 0, angle: (Math.atan2(x - origin.x, origin.y - y) * 180) / Math.PI };
    });
    const { x, y } = plane;
    const head = { type: "point", shape: "M0,-0.6L0.7,1.4L-0.7,1.4Z", filled: true, opacity: 1, size: 70, angle: { expr: "datum.angle" } };
    return [
        { data: { values }, mark: { type: "rule", color: SOFT_INK }, encoding: { x, y, x2: { field: "origin" }, y2: { field: "origin" } } },
        { data: { values }, mark: { ...head, color: SOFT_INK }, encoding: { x, y } },
    ];
}

/**
 * @param {import("#web/content.js").Density[]} densities
 * @param {Plane} plane
 * @param {Look} look
 * @param {boolean} isBackdrop to coloured points
 * @returns {Spec[]}
 */
export function densityLayers(densities, plane, look, isBackdrop) {
    const values = densities.flatMap(({ size, x, y, counts }) => {
        const edge = (/** @type {number[]} */ [from, to], /** @type {number} */ index) => from + ((to - from) * index) / size;
        return counts.map((count, cell) => {
            const [column, row] = [cell % size, Math.floor(cell / size)];
            return { x: edge(x, column), x2: edge(x, column + 1), y: edge(y, row), y2: edge(y, row + 1), count, seam: count, tip: [["rows", count]] };
        }).filter(({ count }) => count > 0);
    });
    if (!values.length) return [];
    const most = Math.max(2, extent(values.map(({ count }) => count))[1]);
    const range = isBackdrop ? ["#eceff2", "#9aa4af"] : ["#cfe2f2", "#3f8fc5", "#08306b"];
    const ticks = indices(Math.floor(Math.log10(most)) + 1).map((power) => 10 ** power);
    const legend = { ...gradientLegend(look), values: ticks };
    const fill = { field: "count", type: "quantitative", title: "Rows in a cell", scale: { type: "log", domain: [1, most], range }, legend };
    const encoding = { x: plane.x, y: plane.y, x2: { field: "x2" }, y2: { field: "y2" }, fill, stroke: { ...fill, field: "seam", legend: null } };
    return [{ name: "density", data: { values }, mark: { type: "rect", strokeWidth: 0.6 }, encoding }];
}
