/** Two numeric axes, and the reference lines that settings ask for. */
import { clamp, extent } from "#web/arrays.js";
import { readableName } from "#web/names.js";
import { SOFT_INK, TICK_LABEL } from "#web/theme.js";

/**
 * @import { Spec } from "#web/render.js"
 * @import { Look } from "#web/theme.js"
 * @import { View } from "#web/view.js"
 *
 * @typedef {object} Span
 * @property {number[]} values that must be in sight
 * @property {string | null} [title]
 * @property {number} [padding] on each side, as a share of the values' range
 *
 * @typedef {{width: number, height: number, x: Spec, y: Spec}} Plane `x` and `y` encode the fields of those names
 */

const TALLEST_IN_LINES = 48;
const TALLEST_MAP_IN_LINES = 64;

/**
 * @param {View} view
 * @param {"x" | "y"} side
 */
function rulesOf(view, side) {
    return view.list(`rule-${side}`).map(Number);
}

/**
 * The encoding of a numeric axis.
 * @param {View} view
 * @param {"x" | "y"} side
 * @param {Span} span
 * @param {number} length in lines of text
 * @returns {Spec}
 */
export function axisEncoding(view, side, { values, title = null, padding = 0.04 }, length) {
    const isLog = view.settings[`${side}-scale`] === "log" && values.some((value) => value > 0);
    const all = [...values, ...rulesOf(view, side)];
    const [least, most] = extent(isLog ? all.map(Math.log10) : all);
    // A range within rounding error would be all noise, and its ticks all digits.
    const isFlat = most - least <= 1e-9 * Math.abs(most);
    const margin = isFlat ? 1e-4 * Math.abs(most) || 1 : padding * (most - least);
    const domain = [least - margin, most + margin].map((end) => (isLog ? 10 ** end : end));
    const tickCount = Math.max(2, Math.round(length / (side === "x" ? 7 : 4.5)));
    const isWhole = !view.settings.slope && values.every((value) => Number.isInteger(value) || Number.isNaN(value));
    const ticks = isLog ? logTicks(domain, tickCount) : linearTicks(domain, tickCount);
    const wholeTicks = ticks.filter(Number.isInteger);
    return {
        field: side,
        type: "quantitative",
        title: view.settings[`${side}-title`] ?? readableName(title),
        scale: { type: isLog ? "log" : "linear", domain, nice: false, zero: false },
        axis: { values: isWhole && wholeTicks.length ? wholeTicks : ticks, labelExpr: TICK_LABEL, labelFlush: false, labelOverlap: true },
    };
}

/**
 * About `count` round numbers, and enough of them to read a scale from.
 * @param {number[]} domain
 * @param {number} count
 * @returns {number[]}
 */
function linearTicks(domain, count) {
    const scale = vega.scale("linear")().domain(domain);
    const ticks = scale.ticks(count);
    return ticks.length < 3 ? scale.ticks(2 * count) : ticks;
}

/**
 * Powers of ten; over a shorter range, also their doubles and halves.
 * @param {number[]} domain
 * @param {number} count
 */
function logTicks(domain, count) {
    /** @type {number[]} */
    const ticks = vega.scale("log")().domain(domain).ticks(10);
    const choices = [/^1e/, /^[125]e/].map((round) => ticks.filter((tick) => round.test(tick.toExponential())));
    return choices.find(({ length }) => length >= 3) ?? linearTicks(domain, count);
}

/**
 * @param {View} view
 * @param {Look} look
 * @param {Span} across
 * @param {Span} up
 * @returns {Plane}
 */
export function makePlane(view, { width, fontSize }, across, up, aspect = 0.6) {
    const height = Math.round(clamp(aspect * width, 15 * fontSize, 0.9 * aspect * TALLEST_IN_LINES * fontSize));
    return { width, height, x: axisEncoding(view, "x", across, width / fontSize), y: axisEncoding(view, "y", up, height / fontSize) };
}

/**
 * A plane on which a unit is as long across as up.
 * @param {View} view
 * @param {Look} look
 * @param {Span} across
 * @param {Span} up
 * @returns {Plane}
 */
export function makeEqualPlane(view, { width, fontSize }, across, up) {
    const [xEnds, yEnds] = [extent([...across.values, ...rulesOf(view, "x")]), extent([...up.values, ...rulesOf(view, "y")])];
    const [xRange, yRange] = [xEnds, yEnds].map(([least, most]) => most - least);
    const aspect = clamp(yRange / xRange || 1, 0.55, 1);
    const height = Math.round(Math.min(aspect * width, TALLEST_MAP_IN_LINES * fontSize));
    const unitsPerPixel = 1.16 * Math.max(xRange / width, yRange / height) || (Math.abs(xEnds[0]) + Math.abs(yEnds[0]) || 1) / width;
    /** @type {(side: "x" | "y", span: Span, ends: number[], pixels: number) => Spec} */
    const encode = (side, { title }, [least, most], pixels) => {
        const values = [-1, 1].map((sign) => (least + most + sign * pixels * unitsPerPixel) / 2);
        return axisEncoding(view, side, { values, title, padding: 0 }, (pixels / fontSize) * (side === "x" ? 1 : 4.5 / 7));
    };
    return { width, height, x: encode("x", across, xEnds, width), y: encode("y", up, yEnds, height) };
}

/**
 * @param {Plane} plane
 * @returns {(point: {x: number, y: number}) => {x: number, y: number}}
 */
export function pixelsOn({ width, height, x, y }) {
    const across = vega.scale(x.scale.type)().domain(x.scale.domain).range([0, width]);
    const up = vega.scale(y.scale.type)().domain(y.scale.domain).range([height, 0]);
    return (point) => ({ x: across(point.x), y: up(point.y) });
}

/**
 * Whether a point has a place: it has no empty cell, and none that a log scale cannot take.
 * @param {View} view
 * @param {{x: number, y: number}} point
 */
export function isPlottable({ settings }, { x, y }) {
    return x > (settings["x-scale"] === "log" ? 0 : -Infinity) && y > (settings["y-scale"] === "log" ? 0 : -Infinity);
}

/**
 * @param {View} view
 * @param {{x: Spec, y?: Spec}} axes
 * @returns {Spec[]}
 */
export function referenceLayers(view, axes) {
    const dashed = { color: SOFT_INK, strokeDash: [4, 3], strokeWidth: 1, clip: true };
    /** @type {Spec[]} */
    const layers = [];
    for (const side of /** @type {const} */ (["x", "y"])) {
        const values = rulesOf(view, side).map((value) => ({ [side]: value }));
        if (axes[side] && values.length) layers.push({ data: { values }, mark: { type: "rule", ...dashed }, encoding: { [side]: axes[side] } });
    }
    if (axes.y && view.settings.slope) {
        const values = axes.x.scale.domain.map((/** @type {number} */ x) => ({ x, y: x * Number(view.settings.slope) }));
        layers.push({ data: { values }, mark: { type: "line", ...dashed }, encoding: { x: axes.x, y: axes.y } });
    }
    return layers;
}
