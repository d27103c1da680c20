/** The kinds `selection` and `starts`: which of several fits was kept. */
import { extent, indices } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { addPanel } from "#web/controls.js";
import { add } from "#web/dom.js";
import { formatCount, formatNumber } from "#web/format.js";
import { labelLayers } from "#web/labels.js";
import { pixelsOn } from "#web/plane.js";
import { drawView, registerView } from "#web/registry.js";
import { makeTable } from "#web/table.js";
import { HIGHLIGHT } from "#web/theme.js";
import { lineChart } from "#web/views/lines.js";

/**
 * @import { Table } from "#web/table.js"
 * @import { View } from "#web/view.js"
 */

const SAME_RESULT = 1e-6;

/**
 * @param {Table} table
 * @param {string} column
 */
function flagsOf(table, column) {
    return table.texts(column).map((text) => ["1", "true", "yes"].includes(text));
}

/**
 * Obstacles that keep a label off a line.
 * @param {{x: number, y: number}[]} corners in pixels
 */
function dotsAlong(corners) {
    return corners.slice(1).flatMap((to, index) => {
        const from = corners[index];
        const count = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 6);
        return indices(count).map((k) => ({ x: from.x + ((to.x - from.x) * k) / count, y: from.y + ((to.y - from.y) * k) / count, radius: 1 }));
    });
}

/**
 * @param {View} view
 * @param {import("#web/theme.js").Look} look
 */
function selectionSpec(view, look) {
    const [table] = view.tables;
    const { x = table.names[0], chosen, hull } = view.settings;
    const { plane, steps, spec } = lineChart(view, look);
    const flagged = table.has("chosen") ? flagsOf(table, "chosen") : [];
    const isChosen = chosen ? table.texts(x).map((text) => text === chosen || Number(text) === Number(chosen)) : flagged;
    const onHull = hull ? flagsOf(table, hull) : undefined;
    const pixels = pixelsOn(plane);
    const anchors = steps
        .map((step) => ({ ...pixels(step), ...(isChosen[step.row] && { text: "chosen", radius: 9, strong: true }) }));
    const ring = {
        name: "chosen",
        data: { values: steps.filter(({ row }) => isChosen[row]) },
        mark: { type: "point", size: 240, color: HIGHLIGHT, strokeWidth: 2, opacity: 1 },
        encoding: { x: plane.x, y: plane.y },
    };
    const joined = onHull ? steps.filter(({ row }) => onHull[row]).map((step) => ({ ...step, series: "hull", color: steps[0].color })) : steps;
    return spec(joined, ring, ...labelLayers([...anchors, ...dotsAlong(joined.map(pixels))], { ...plane, fontSize: look.fontSize }));
}

registerView("selection", async (view, element) => {
    const columns = view.settings.y ? view.columns("y") : ["loss"];
    const panels = columns.map(() => (columns.length > 1 ? addPanel(element) : element));
    for (const [k, y] of columns.entries()) {
        const one = view.with({ y, "y-title": view.list("axis-titles")[k] ?? view.settings["y-title"], low: view.columns("low")[k], high: view.columns("high")[k], points: "true" });
        await addChart(panels[k], { spec: (look) => selectionSpec(one, look) });
    }
}, { wide: ({ y = "" }) => /[,*]/.test(y) });

registerView("starts", (view, element) => {
    const [table] = view.tables;
    const { y = "loss" } = view.settings;
    const losses = table.numbers(y);
    const sign = view.flag("maximise") ? -1 : 1;
    const places = Array(table.nRows).fill(0);
    indices(table.nRows).sort((a, b) => sign * (losses[a] - losses[b])).forEach((row, place) => (places[row] = place + 1));
    const converged = table.has("converged") ? flagsOf(table, "converged") : [];
    const outcomes = converged.map((done) => (done ? "converged" : "stopped early"));
    const [least, most] = extent(losses);
    if (most - least <= SAME_RESULT * Math.abs(most) && !converged.includes(false) && table.nRows === table.totalRows) {
        const who = table.nRows === 1 ? "The one start" : `All ${formatCount(table.nRows)} starts`;
        return add(element, "p", { className: "status" }, `${who} reached a ${y.replaceAll("_", " ")} of ${formatNumber(most)}.`);
    }
    const ranked = makeTable(table.name, [...table.columns, ["place", places], ["outcome", outcomes]]);
    const color = converged.includes(false) ? "outcome" : undefined;
    const settings = { "x-title": "Starts, best first", "color-title": "", color, tooltip: table.names.join(), ...view.settings, x: "place", y, facet: undefined };
    return drawView(element, { kind: "scatter", tables: [ranked], settings });
});
