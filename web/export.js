/** Saving a chart as a figure for a paper. */
import { addButton, addControl } from "#web/controls.js";
import { add } from "#web/dom.js";
import { pickedLabel } from "#web/picking.js";
import { render } from "#web/render.js";
import { toGrey } from "#web/theme.js";

/**
 * @import { Spec } from "#web/render.js"
 * @import { Look } from "#web/theme.js"
 * @typedef {{millimetres: number, points: number, grey: boolean}} Choices
 */

const PIXELS_PER_MM = 96 / 25.4;
const PIXELS_PER_POINT = 96 / 72;
const PNG_DOTS_PER_MM = 300 / 25.4;

/** The chunk `pHYs` for that resolution, by which a word processor knows the picture's width. */
const PNG_RESOLUTION = Uint8Array.of(0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118);
const PNG_HEADER_SIZE = 33;

/**
 * Greys the colours that a chart fixed by itself.
 * @param {Record<string, any>} item of the scene graph
 */
function removeColor(item) {
    for (const key of ["fill", "stroke"]) {
        const paint = item[key];
        if (typeof paint === "string" && paint !== "none") item[key] = toGrey(paint);
        for (const stop of paint?.stops ?? []) stop.color = toGrey(stop.color);
    }
    item.items?.forEach(removeColor);
}

/**
 * @param {(look: Look) => Spec} specOf
 * @param {Choices} choices
 * @returns {Promise<SVGSVGElement>}
 */
async function toSvg(specOf, { millimetres, points, grey }) {
    const look = { room: Math.round(millimetres * PIXELS_PER_MM), fontSize: points * PIXELS_PER_POINT, grey, picked: pickedLabel() };
    const { view } = await render(specOf, look, 4 * look.fontSize);
    if (grey) removeColor(view.scenegraph().root);
    // XML has no way to hold most control characters.
    const text = (await view.toSVG()).replace(/(?![\t\n\r])\p{Cc}/gu, " ");
    view.finalize();

    const svg = /** @type {SVGSVGElement} */ (new DOMParser().parseFromString(text, "image/svg+xml").querySelector("svg"));
    const { width, height } = svg.viewBox.baseVal;
    const paddedWidth = Math.max(width, look.room);
    svg.setAttribute("viewBox", `0 0 ${paddedWidth} ${height}`);
    svg.setAttribute("width", `${millimetres}mm`);
    svg.setAttribute("height", `${((millimetres * height) / paddedWidth).toFixed(2)}mm`);
    return svg;
}

/** @param {SVGSVGElement} svg */
function svgBlob(svg) {
    return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

/**
 * @param {SVGSVGElement} svg
 * @returns {Promise<Blob>}
 */
async function pngBlob(svg) {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(svgBlob(svg)) });
    await image.decode();
    const [width, height] = [svg.width, svg.height].map((side) => Math.round(side.baseVal.valueInSpecifiedUnits * PNG_DOTS_PER_MM));
    const canvas = new OffscreenCanvas(width, height);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.fillStyle = "white";
    context.fillRect(0, 0, width, height);
    context.drawImage(image, 0, 0, width, height);
    URL.revokeObjectURL(image.src);
    const png = await canvas.convertToBlob();
    return new Blob([png.slice(0, PNG_HEADER_SIZE), PNG_RESOLUTION, png.slice(PNG_HEADER_SIZE)], { type: png.type });
}

/**
 * @param {HTMLElement} element
 * @param {string} title
 * @param {{value: string, min: string, max: string}} range
 */
function addNumber(element, title, range) {
    return add(addControl(element, title), "input", { type: "number", step: "any", required: true, ...range });
}

/**
 * @param {HTMLElement} element
 * @param {string} title of the chart
 * @param {(look: Look) => Spec} specOf
 */
export function addExport(element, title, specOf) {
    const menu = add(element, "details", { className: "export" });
    add(menu, "summary", {}, "Export");
    const width = addNumber(menu, "Width (mm)", { value: "160", min: "50", max: "600" });
    const font = addNumber(menu, "Font (pt)", { value: "9", min: "4", max: "36" });
    const grey = add(addControl(menu, "Greyscale"), "input", { type: "checkbox" });
    const stem = title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "chart";

    for (const [format, blobOf] of Object.entries({ svg: svgBlob, png: pngBlob })) {
        addButton(menu, format.toUpperCase(), async () => {
            if (!width.reportValidity() || !font.reportValidity()) return;
            const svg = await toSvg(specOf, { millimetres: width.valueAsNumber, points: font.valueAsNumber, grey: grey.checked });
            const href = URL.createObjectURL(await blobOf(svg));
            Object.assign(document.createElement("a"), { href, download: `${stem}.${format}` }).click();
            setTimeout(() => URL.revokeObjectURL(href), 60_000);
        });
    }
}
