/** Contours of a fitted surface over two factors, with the others held where the reader puts them. */
import { extent, indices } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { colorEncoding } from "#web/colors.js";
import { addSelect, addSlider } from "#web/controls.js";
import { add } from "#web/dom.js";
import { formatNumber } from "#web/format.js";
import { makePlane } from "#web/plane.js";
import { registerView } from "#web/registry.js";
import { ACCENT, HIGHLIGHT, INK } from "#web/theme.js";

/**
 * @import { Plane } from "#web/plane.js"
 * @import { Look } from "#web/theme.js"
 * @import { View } from "#web/view.js"
 *
 * @typedef {{target: number, across: number, up: number, held: number[]}} Slice `up` is -1 for a curve
 */

const CELLS = 44;
const LINES = 10;

/**
 * @param {View} view
 * @param {Slice} slice
 * @returns {(x: number, y: number) => number} in the response's own units
 */
function surfaceOf(view, { target, across, up, held }) {
    const [terms, coefficients] = [view.part("terms"), view.part("coefficients")];
    return (x, y) => {
        const point = [1, ...held.map((value, j) => (j === across ? x : j === up ? y : value))];
        let sum = 0;
        for (let t = 0; t < terms.shape[0]; t++) sum += coefficients.at(target, t) * point[terms.at(t, 0)] * point[terms.at(t, 1)];
        return view.part("logged").at(target, 0) ? Math.exp(sum) : sum;
    };
}

/**
 * @param {View} view
 * @param {number} variable
 */
function spanOf(view, variable) {
    const [name, levels] = [view.part("variables").labels[variable], levelsOf(view, variable)];
    const title = levels.length > 0 ? `${name} (0 is ${levels[0]}, 1 is ${levels[1]})` : name;
    return { values: [0, 1].map((end) => view.part("ranges").at(variable, end)), title };
}

/**
 * The labels of 0 and 1; none for a variable that holds numbers.
 * @param {View} view
 * @param {number} variable
 */
function levelsOf(view, variable) {
    return view.part("levels").labels.slice(2 * variable, 2 * variable + 2).filter((label) => label !== "");
}

/**
 * @param {View} view
 * @param {"optimum" | "settings"} name
 * @param {number} variable
 */
function settingsOf(view, name, variable) {
    const [table, levels] = [view.table(name), levelsOf(view, variable)];
    const column = table.names[variable + (name === "optimum" ? 1 : 0)];
    return levels.length > 0 ? table.texts(column).map((label) => levels.indexOf(label)) : table.numbers(column);
}

/**
 * The rings of each level, in units of cells, where a cell's value lies at its middle.
 * @param {number[]} values on a square grid
 * @param {number[]} levels
 * @returns {{value: number, coordinates: number[][][][]}[]}
 */
function traceContours(values, levels) {
    const side = Math.sqrt(values.length);
    const data = [{ name: "lines", values: [{ width: side, height: side, values }], transform: [{ type: "isocontour", thresholds: levels }] }];
    return new vega.View(vega.parse({ data })).run().data("lines").map((/** @type {any} */ { contour }) => contour);
}

/**
 * The grid reaches a cell past the plane, so that the rings close out of sight.
 * @param {(x: number, y: number) => number} surface
 * @param {Plane} plane
 * @param {Look} look
 * @param {string} title
 */
function contourLayers(surface, { x, y }, look, title) {
    const [xAt, yAt] = [x, y].map(({ scale: { domain: [low, high] } }) => (/** @type {number} */ cells) => low + ((high - low) * (cells - 1)) / CELLS);
    const grid = indices(CELLS + 2).flatMap((row) => indices(CELLS + 2).map((column) => ({ column, row, color: surface(xAt(column + 0.5), yAt(row + 0.5)) })));
    const isInside = (/** @type {number[]} */ place, margin = 0) => place.every((cells) => cells >= 1 + margin && cells <= CELLS - margin);
    const cells = grid.filter(({ column, row }) => isInside([column, row])).map(({ column, row, color }) => ({
        x: xAt(column), x2: xAt(column + 1), y: yAt(row), y2: yAt(row + 1), color, seam: color,
        tip: () => [[x.title, xAt(column + 0.5)], [y.title, yAt(row + 0.5)], [title, color]],
    }));
    const values = cells.map(({ color }) => color);
    const levels = vega.scale("linear")().domain(extent(values)).ticks(LINES);
    const rings = traceContours(grid.map(({ color }) => color), levels).flatMap(({ value, coordinates }) => coordinates.flat().map((ring) => ({ value, ring })));
    const lines = rings.flatMap(({ ring }, line) => ring.map(([column, row], order) => ({ x: xAt(column), y: yAt(row), line, order })));
    const labels = rings.flatMap(({ value, ring }) => {
        const visible = ring.filter((place) => isInside(place, 2));
        return visible.length > 8 ? [visible[Math.floor(0.3 * visible.length)]].map(([column, row]) => ({ x: xAt(column), y: yAt(row), text: formatNumber(value) })) : [];
    });
    const color = colorEncoding(values, look, { title, type: "sequential", fills: true });
    const text = { type: "text", text: { expr: "datum.text" } };
    return [
        { data: { values: cells }, mark: "rect", encoding: { x, y, x2: { field: "x2" }, y2: { field: "y2" }, color, stroke: { ...color, field: "seam", legend: null } } },
        { data: { values: lines }, mark: { type: "line", color: INK, strokeWidth: 0.7, clip: true }, encoding: { x, y, detail: { field: "line" }, order: { field: "order" } } },
        { data: { values: labels }, mark: { ...text, stroke: "white", strokeWidth: 3 }, encoding: { x, y } },
        { data: { values: labels }, mark: { ...text, color: INK }, encoding: { x, y } },
    ];
}

/**
 * @param {View} view
 * @param {Slice} slice
 * @param {Look} look
 */
function sliceSpec(view, slice, look) {
    const { across, up } = slice;
    const surface = surfaceOf(view, slice);
    const title = view.part("targets").labels[slice.target];
    const span = spanOf(view, across);
    const curve = indices(CELLS + 1).map((step) => span.values[0] + ((span.values[1] - span.values[0]) * step) / CELLS).map((x) => ({ x, y: surface(x, NaN) }));
    const plane = makePlane(view, { ...look, width: Math.min(look.width, 60 * look.fontSize) }, span, up < 0 ? { values: curve.map(({ y }) => y), title } : spanOf(view, up), 0.75);
    const encoding = { x: plane.x, y: plane.y };
    /** @type {(name: "optimum" | "settings") => {x: number, y: number}[]} */
    const pointsOf = (name) => {
        const [xs, ys] = [across, Math.max(up, 0)].map((j) => settingsOf(view, name, j));
        return xs.map((x, row) => ({ x, y: up < 0 ? surface(x, NaN) : ys[row] }));
    };
    const layer = [
        ...(up < 0 ? [{ data: { values: curve }, mark: { type: "line", color: ACCENT }, encoding }] : contourLayers(surface, plane, look, title)),
        { data: { values: pointsOf("settings").slice(0, 500) }, mark: { type: "point", fill: "white", stroke: INK, strokeWidth: 1, opacity: 1 }, encoding },
        { data: { values: pointsOf("optimum").slice(0, 1) }, mark: { type: "point", shape: "cross", size: 240, fill: HIGHLIGHT, stroke: "white", strokeWidth: 1, opacity: 1 }, encoding },
    ];
    return { width: plane.width, height: plane.height, layer };
}

registerView("response-surface", async (view, element) => {
    const [variables, targets] = ["variables", "targets"].map((name) => view.part(name).labels);
    const varying = indices(variables.length).filter((j) => spanOf(view, j).values[0] < spanOf(view, j).values[1]);
    const settable = varying.filter((j) => j < view.table("settings").names.length);
    const numeric = settable.filter((j) => levelsOf(view, j).length === 0);
    const factors = numeric.length > 0 ? numeric : settable.slice(0, 1);
    /** @type {Slice} */
    const slice = { target: 0, across: factors[0] ?? 0, up: factors[1] ?? -1, held: variables.map((_, j) => settingsOf(view, "optimum", j)[0]) };
    const controls = add(element, "div", {});
    const chart = await addChart(element, { spec: (look) => sliceSpec(view, slice, look) });

    /** @type {(side: "across" | "up", title: string) => void} */
    const addAxisChoice = (side, title) => {
        addSelect(controls, title, { choices: factors.map((j) => variables[j]), value: variables[slice[side]] }, (_, index) => {
            const other = side === "across" ? "up" : "across";
            if (slice[other] === factors[index]) slice[other] = slice[side];
            slice[side] = factors[index];
            offerControls();
            chart.redraw();
        });
    };
    function offerControls() {
        controls.replaceChildren();
        if (targets.length > 1) {
            addSelect(controls, "Response", { choices: targets, value: targets[slice.target] }, (_, index) => {
                slice.target = index;
                chart.redraw();
            });
        }
        if (factors.length > 2) {
            addAxisChoice("across", "Across");
            addAxisChoice("up", "Up");
        }
        for (const j of varying.filter((other) => other !== slice.across && other !== slice.up)) {
            const [min, max] = spanOf(view, j).values;
            const choices = levelsOf(view, j);
            const hold = (/** @type {number} */ value) => {
                slice.held[j] = value;
                chart.redraw();
            };
            if (choices.length > 0) addSelect(controls, variables[j], { choices, value: choices[slice.held[j]] }, (_, index) => hold(index));
            else addSlider(controls, variables[j], { min, max, step: (max - min) / 100, value: slice.held[j] }, hold);
        }
    }
    offerControls();
}, { wide: true });
