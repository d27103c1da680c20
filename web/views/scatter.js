/** The kinds `map` and `scatter`. */
import { addChart } from "#web/chart.js";
import { addNote, addSelect } from "#web/controls.js";
import { formatCount } from "#web/format.js";
import { readableName } from "#web/names.js";
import { arrowLayers, curveLayers, densityLayers, ellipseOutlines, outlineLayers, pathLayers } from "#web/overlays.js";
import { isPlottable, makeEqualPlane, makePlane, referenceLayers } from "#web/plane.js";
import { pointColors, pointLabelLayers, pointLayers, pointsOf } from "#web/points.js";
import { noteSampling, registerView } from "#web/registry.js";

/**
 * @import { Table } from "#web/table.js"
 * @import { Look } from "#web/theme.js"
 * @import { View } from "#web/view.js"
 */

/** @param {View} view */
function pointTables({ tables, settings }) {
    return tables.filter(({ name }, index) => index === 0 || ![settings.arrows, settings.curves].includes(name));
}

/**
 * @param {View} view
 * @param {Table[]} tables
 */
function plottable(view, tables) {
    const names = view.list("sets");
    return tables.flatMap((table, index) => pointsOf(view, table, names[index] ?? table.name)).filter((point) => isPlottable(view, point));
}

/**
 * @param {View} view
 * @param {Look} look
 * @param {(import("#web/content.js").Density | null)[]} densities of the tables of points
 */
function scatterSpec(view, look, densities) {
    const { settings } = view;
    const tables = pointTables(view);
    const points = plottable(view, tables);
    const everyFacet = plottable(view, tables.map((table) => table.whole));
    const arrows = settings.arrows ? plottable(view.with({ color: undefined, size: undefined }), [view.table(settings.arrows)]) : [];
    const shaded = densities.filter((density) => density !== null);
    const corners = shaded.flatMap(({ x, y }) => [0, 1].map((end) => ({ x: x[end], y: y[end] })));
    const inSight = [...everyFacet, ...ellipseOutlines(view, everyFacet), ...corners, ...arrows, ...(arrows.length ? [{ x: 0, y: 0 }] : [])];

    const titleOf = (/** @type {string | undefined} */ name) => view.list("axis-titles")[view.columns("axes").indexOf(name ?? "")] ?? name;
    const across = { values: inSight.map(({ x }) => x), title: titleOf(settings.x) };
    const up = { values: inSight.map(({ y }) => y), title: titleOf(settings.y) };
    const plane = view.kind === "map" && settings.y ? makeEqualPlane(view, look, across, up) : makePlane(view, look, across, up, settings.y ? 0.64 : 0.3);
    if (!settings.y) plane.y.axis = null;

    const colors = pointColors(view, everyFacet, look);
    const replaced = new Set(settings.color ? [] : tables.filter((_, index) => densities[index]));
    const drawn = points.filter(({ table, label }) => !replaced.has(table) || (label && label === look.picked));
    const limit = settings.labels ?? (view.kind === "map" && !(shaded.length && settings.color) ? "all" : "none");
    return {
        width: plane.width,
        height: plane.height,
        resolve: { scale: { fill: "independent", stroke: "independent" } },
        layer: [
            ...densityLayers(shaded, plane, look, drawn.length > 1),
            ...referenceLayers(view, plane),
            ...outlineLayers(ellipseOutlines(view, points), plane, colors.color),
            ...pathLayers(view, points, plane, colors.color),
            ...arrowLayers(arrows, plane),
            ...pointLayers({ drawn, all: everyFacet }, plane, colors, look),
            ...curveLayers(view, plane),
            ...pointLabelLayers(view.with({ labels: limit }), { drawn, all: everyFacet, arrows }, plane, look),
        ],
    };
}

/**
 * @param {View} given
 * @param {HTMLElement} element
 */
async function drawScatter(given, element) {
    const axes = given.columns("axes");
    const colors = given.columns("color");
    const free = (axes.length ? axes : given.with({ x: undefined }).valueColumns("axes")).filter((name) => ![given.settings.x, given.settings.y].includes(name));
    let view = given.with({ x: given.settings.x ?? free.shift(), y: given.settings.y ?? free.shift(), color: colors[0] });
    const start = view.settings;

    /** Densities were counted for the given columns, on linear scales. */
    const densities = () => {
        const { x, y, ...rest } = view.settings;
        const hold = x === given.settings.x && y === given.settings.y && !rest["x-scale"] && !rest["y-scale"];
        return pointTables(view).map((table) => (hold && view.densities[view.tables.indexOf(table)]) || null);
    };
    const explain = () => {
        notes.replaceChildren();
        const table = pointTables(view).find((_, index) => densities()[index]);
        if (!table) return noteSampling(view, notes);
        const sample = view.settings.color ? `, under a sample of ${formatCount(table.nRows)}` : "";
        return addNote(notes, `The shading shows the density of all ${formatCount(table.totalRows)} rows${sample}.`);
    };
    /** @type {(title: string, setting: string, choices: string[]) => unknown} */
    const offer = (title, setting, choices) => addSelect(element, title, { choices: choices.map(readableName), value: readableName(view.settings[setting]) }, (_, index) => {
        const choice = choices[index];
        view = view.with({ [setting]: choice, [`${setting}-title`]: choice === given.settings[setting] ? given.settings[`${setting}-title`] : undefined });
        // Covariances hold for the given axes alone.
        const hold = given.settings.ellipses === "color" || (view.settings.x === start.x && view.settings.y === start.y);
        view = view.with({ ellipses: hold ? given.settings.ellipses : undefined });
        explain();
        chart.redraw();
    });

    if (axes.length > 2) {
        offer("Across", "x", axes);
        offer("Up", "y", axes);
    }
    if (colors.length > 1) offer("Colour", "color", colors);
    const chart = await addChart(element, { spec: (look) => scatterSpec(view, look, densities()) });
    const notes = document.createElement("div");
    chart.plot.after(notes);
    explain();
}

registerView("map", drawScatter, { notesSampling: true });
registerView("scatter", drawScatter, { notesSampling: true });
