/** The kind `geography`: a matrix of geographic maps that pan and zoom together. */
import { clamp, extent, groupBy, indices } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { colorEncoding } from "#web/colors.js";
import { addButton, addNote, addPanel } from "#web/controls.js";
import { readableLabel } from "#web/names.js";
import { registerView } from "#web/registry.js";
import { ACCENT, INK, SOFT_INK } from "#web/theme.js";

/**
 * @import { Chart } from "#web/chart.js"
 * @import { Cell, Table } from "#web/table.js"
 * @import { Look } from "#web/theme.js"
 * @import { View } from "#web/view.js"
 *
 * @typedef {ReturnType<typeof featuresOf>[number]} Feature
 */

const MOST_ZOOM = 64;
const BUTTON_ZOOM = 1.6;
const MARGIN = 1.04;
const LEAST_DRAG = 4;

/**
 * A feature for each label: its rings, or a point if none of them has an area.
 * @param {Table} shapes
 */
function featuresOf(shapes) {
    const [labels, rings, x, y] = [shapes.texts("label"), shapes.numbers("ring"), shapes.numbers("x"), shapes.numbers("y")];
    return [...groupBy(indices(shapes.nRows), (row) => labels[row])].map(([label, rows]) => {
        const outlines = [...groupBy(rows, (row) => rings[row]).values()].map((ring) => [...ring, ring[0]].map((row) => [x[row], y[row]]));
        const areas = outlines.filter((outline) => outline.length > 3);
        const geometry = areas.length ? { type: "Polygon", coordinates: areas } : { type: "Point", coordinates: outlines[0][0] };
        return { type: "Feature", geometry, label: label || undefined };
    });
}

/** The part of the map that all panels show. Lengths on the page are shares of a panel's width. */
class Viewport {
    /** @type {Chart[]} */
    charts = [];
    zoom = 1;
    north = 1;

    /** @param {Table} shapes */
    constructor(shapes) {
        const places = shapes.filter((row) => shapes.column("label")[row] !== null);
        this.limits = ["x", "y"].map((axis) => extent(places.numbers(axis)));
        const [across, up] = this.limits.map(([least, most]) => most - least || 1);
        this.aspect = clamp(up / across, 0.4, 1.1);
        this.span = MARGIN * Math.max(across, up / this.aspect);
        this.centre = this.middle();
    }

    middle() {
        return this.limits.map(([least, most]) => (least + most) / 2);
    }

    /** @param {number} width */
    projection(width) {
        const scale = (width * this.zoom) / this.span;
        const translate = [width / 2 - scale * this.centre[0], (width * this.aspect) / 2 + this.north * scale * this.centre[1]];
        return { type: "identity", reflectY: this.north > 0, scale, translate };
    }

    /**
     * @param {number} right
     * @param {number} down
     */
    pan(right, down) {
        const steps = [-right, this.north * down].map((share) => (share * this.span) / this.zoom);
        this.centre = this.limits.map(([least, most], axis) => clamp(this.centre[axis] + steps[axis], least, most));
        for (const chart of this.charts) chart.redraw();
    }

    /**
     * Keeps still the point that lies so far from a panel's middle.
     * @param {number} factor
     */
    magnify(factor, right = 0, down = 0) {
        const before = this.zoom;
        this.zoom = clamp(before * factor, 1, MOST_ZOOM);
        if (this.zoom === 1) this.centre = this.middle();
        const drift = this.zoom === 1 ? 0 : 1 - this.zoom / before;
        // A finger scrolls the page until there is something to pan to.
        for (const { plot } of this.charts) plot.style.touchAction = this.zoom > 1 ? "none" : "";
        this.pan(drift * right, drift * down);
    }

    /** @param {Chart} chart */
    steer(chart) {
        const { plot } = chart;
        this.charts.push(chart);
        plot.style.userSelect = "none";
        /** @type {PointerEvent | undefined} */
        let last;
        plot.addEventListener("pointerdown", (event) => (last = event));
        plot.addEventListener("pointerup", () => (last = undefined));
        plot.addEventListener("pointermove", (event) => {
            if (!last || event.buttons !== 1) return;
            const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
            // Capturing the pointer would swallow a click.
            if (!plot.hasPointerCapture(event.pointerId) && Math.hypot(right, down) < LEAST_DRAG) return;
            plot.setPointerCapture(event.pointerId);
            last = event;
            this.pan(right / plot.clientWidth, down / plot.clientWidth);
        });
        plot.addEventListener("wheel", (event) => {
            if (!event.ctrlKey && !event.metaKey) return;
            event.preventDefault();
            const { left, top, width } = plot.getBoundingClientRect();
            const factor = Math.exp(-clamp(event.deltaY, -30, 30) / 100);
            this.magnify(factor, (event.clientX - left) / width - 0.5, (event.clientY - top) / width - this.aspect / 2);
        }, { passive: false });
    }
}

/**
 * @param {Cell[]} values
 * @param {Look} look
 * @param {string | undefined} type
 */
function fillsOf(values, look, type) {
    if (!values.every((value) => value === 0 || value === 1)) return { colorOf: (/** @type {Cell} */ value) => value, color: colorEncoding(values, look, { type, fills: true }) };
    const color = colorEncoding(["member", "other"], look);
    color.scale.range = [ACCENT, "#e3e8ed"];
    return { colorOf: (/** @type {Cell} */ value) => (value ? "member" : "other"), color };
}

/**
 * @param {View} view
 * @param {Table} table
 * @param {string} column
 * @param {Feature[]} features
 * @param {Viewport} viewport
 * @returns {(look: Look) => import("#web/render.js").Spec}
 */
function mapSpec(view, table, column, features, viewport) {
    const values = table.column(column);
    const rows = new Map(view.rows(table).filter(({ row }) => values[row] !== null).map((datum) => [datum.label, datum]));
    return (look) => {
        const { color, colorOf } = fillsOf(values, look, view.settings["color-type"]);
        const filled = features.flatMap((feature) => {
            const datum = rows.get(feature.label);
            return datum ? [{ ...feature, tip: datum.tip, color: colorOf(values[datum.row]) }] : [];
        });
        const strokeWidth = Math.min(0.35, (look.width * viewport.zoom) / (100 * Math.sqrt(features.length)));
        const mark = { type: "geoshape", clip: true, stroke: SOFT_INK, strokeWidth, strokeJoin: "round" };
        return {
            width: look.width,
            height: look.width * viewport.aspect,
            projection: viewport.projection(look.width),
            layer: [
                { data: { values: features.filter(({ label }) => !rows.has(label)) }, mark: { ...mark, fill: "white", strokeDash: [2, 2] } },
                { name: "places", data: { values: filled }, mark, encoding: { color } },
                { data: { values: filled.filter(({ label }) => label === look.picked) }, mark: { ...mark, filled: false, stroke: INK, strokeWidth: 2 } },
            ],
        };
    };
}

/**
 * @param {View} view
 * @param {HTMLElement} element
 */
async function drawGeography(view, element) {
    const shapes = view.tables[view.tables.length - 1];
    const features = featuresOf(shapes);
    const viewport = new Viewport(shapes);
    addButton(element, "Zoom in", () => viewport.magnify(BUTTON_ZOOM));
    addButton(element, "Zoom out", () => viewport.magnify(1 / BUTTON_ZOOM));
    addButton(element, "Whole map", () => viewport.magnify(0));
    if (view.flag("flippable")) {
        addButton(element, "Flip north and south", () => {
            viewport.north = -viewport.north;
            viewport.pan(0, 0);
        });
    }
    const maps = view.tables.slice(0, -1).flatMap((table) =>
        view.valueColumns("columns", table).filter((column) => table.has(column)).map((column) => ({ table, column, panel: addPanel(element, readableLabel(column)) })));
    for (const { table, column, panel } of maps) viewport.steer(await addChart(panel, { spec: mapSpec(view, table, column, features, viewport) }));
    const blank = features.some(({ label }) => !label) ? " Dashed areas have no data." : "";
    addNote(element, `Drag any map to move them all. Hold Ctrl and scroll to zoom.${blank}`);
}

registerView("geography", drawGeography, { wide: true });
