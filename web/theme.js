/** The one look of all charts. */
import { formatNumber } from "#web/format.js";

/**
 * @typedef {object} Look
 * @property {number} room the whole chart's width, in pixels
 * @property {number} width what its axes and legends leave of that for the plot
 * @property {number} fontSize in pixels
 * @property {boolean} grey
 * @property {string} [picked] the label that the reader has picked out
 */

const FONT = "Helvetica, Arial, sans-serif";
export const INK = "#1c2530";
export const SOFT_INK = "#566270";
export const ACCENT = "#0072b2";
export const HIGHLIGHT = "#d55e00";

/** Okabe and Ito's palette, with darker hues in place of its yellow: ten, for the most clusters that are tried by default. */
export const PALETTE = [ACCENT, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", HIGHLIGHT, "#332288", "#999933", "#882255", "#663d00"];

/** The `labelExpr` of a numeric axis or legend. */
export const TICK_LABEL = "tickLabel(datum.value)";
vega.expressionFunction("tickLabel", (/** @type {number} */ value) => formatNumber(value, 12));

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/**
 * @param {string} text
 * @param {number} fontSize
 */
export function textWidth(text, fontSize) {
    ruler.font = `${fontSize}px ${FONT}`;
    return ruler.measureText(text).width;
}

/**
 * The grey of the same lightness as any CSS colour.
 * @param {string} color
 */
export function toGrey(color) {
    ruler.fillStyle = color;
    const { fillStyle } = ruler;
    const hex = fillStyle.match(/^#(..)(..)(..)$/)?.slice(1).map((digits) => parseInt(digits, 16));
    const [red, green, blue, alpha = 1] = hex ?? fillStyle.match(/[\d.]+/g)?.map(Number) ?? [];
    const level = Math.round(0.299 * red + 0.587 * green + 0.114 * blue);
    return alpha < 1 ? `rgba(${level},${level},${level},${alpha})` : `rgb(${level},${level},${level})`;
}

/**
 * Vega-Lite's configuration.
 * @param {Look} look
 */
export function theme({ fontSize, room }) {
    const guide = {
        labelFontSize: fontSize,
        labelColor: SOFT_INK,
        titleFontSize: fontSize,
        titleFontWeight: "normal",
        titleColor: INK,
        titleLimit: room,
    };
    return {
        // Descriptions of marks would put titles, which may be users' text, into expressions.
        aria: false,
        font: FONT,
        background: "white",
        padding: 2,
        view: { stroke: null },
        axis: { ...guide, domainColor: "#aab3bd", tickColor: "#aab3bd", gridColor: "#edf0f3", labelLimit: 0.35 * room, labelSeparation: 4, titlePadding: 6 },
        legend: { ...guide, orient: "bottom", offset: 10, columnPadding: 10, gradientThickness: 10, layout: { bottom: { direction: "vertical", margin: 8 } } },
        header: { ...guide, labelColor: INK, labelFontWeight: "bold", labelPadding: 4 },
        mark: { color: ACCENT },
        text: { color: INK, fontSize },
        range: { category: PALETTE },
    };
}
