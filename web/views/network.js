import { extent, indices } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { addNote } from "#web/controls.js";
import { add } from "#web/dom.js";
import { formatCount } from "#web/format.js";
import { addListing } from "#web/listing.js";
import { onPick, pickedLabel } from "#web/picking.js";
import { makeEqualPlane } from "#web/plane.js";
import { pointColors, pointLabelLayers, pointLayers, pointsOf } from "#web/points.js";
import { registerView } from "#web/registry.js";
import { INK } from "#web/theme.js";
import { View } from "#web/view.js";

/**
 * @import { Point } from "#web/points.js"
 * @import { Table } from "#web/table.js"
 * @typedef {{source: number, target: number, strength: number}} Edge `strength` is at most 1
 */

const MOST_VERTICES = 400;
const MOST_EDGES = 3000;
const FEW_VERTICES = 60;

/**
 * The edges between drawn vertices, heaviest first.
 * @param {View} view
 * @param {string[]} labels
 * @returns {Edge[]}
 */
function edgesOf({ tables: [, table], settings }, labels) {
    const { from = "from", to = "to", weight = table.has("weight") ? "weight" : undefined } = settings;
    const places = new Map(labels.map((label, index) => [label, index]));
    const [sources, targets] = [from, to].map((name) => table.texts(name).map((label) => places.get(label) ?? -1));
    const weights = weight ? table.numbers(weight).map(Math.abs) : Array(table.nRows).fill(1);
    const rows = indices(table.nRows).filter((row) => sources[row] >= 0 && targets[row] >= 0 && sources[row] !== targets[row] && weights[row] > 0);
    const [, heaviest] = extent(rows.map((row) => weights[row]));
    return rows.map((row) => ({ source: sources[row], target: targets[row], strength: weights[row] / heaviest })).sort((a, b) => b.strength - a.strength);
}

/**
 * A force-directed layout, the same each time. Edges within a colour pull harder, so that
 * communities stand apart.
 * @param {import("#web/table.js").Cell[]} colors one for each vertex
 * @param {Edge[]} edges
 * @returns {Promise<{x: number, y: number}[]>}
 */
async function layOut(colors, edges) {
    const degrees = colors.map(() => 0);
    for (const { source, target, strength } of edges) for (const end of [source, target]) degrees[end] += strength;
    const links = edges.map(({ source, target, strength }) => {
        const kinship = colors[source] === colors[target] ? 1 : 0.3;
        return { source, target, pull: (kinship * strength) / Math.min(degrees[source], degrees[target]) };
    });
    const forces = [
        { force: "link", links: "links", distance: 30, strength: { field: "pull" } },
        { force: "nbody", strength: -60 },
        { force: "collide", radius: colors.length <= FEW_VERTICES ? 20 : 9 },
        { force: "x", x: "centre", strength: 0.05 },
        { force: "y", y: "centre", strength: 0.08 },
    ];
    const vertices = { name: "vertices", values: colors.map(() => ({ centre: 0 })), transform: [{ type: "force", static: true, iterations: 300, forces }] };
    const simulation = new vega.View(vega.parse({ data: [{ name: "links", values: links }, vertices] }), { renderer: "none" });
    await simulation.runAsync();
    simulation.finalize();
    return simulation.data("vertices");
}

/**
 * @param {View} view
 * @param {import("#web/theme.js").Look} look
 * @param {Point[]} points
 * @param {Edge[]} edges
 */
function networkSpec(view, look, points, edges) {
    const plane = makeEqualPlane(view, look, { values: points.map(({ x }) => x) }, { values: points.map(({ y }) => y) });
    plane.x.axis = plane.y.axis = null;
    const [weakest] = extent(edges.map(({ strength }) => strength));
    const values = edges.map(({ source, target, strength }) => {
        const [from, to] = [points[source], points[target]];
        const isPicked = look.picked !== undefined && [from.label, to.label].includes(look.picked);
        return { x: from.x, y: from.y, x2: to.x, y2: to.y, isPicked, width: weakest < 1 ? 0.4 + 4 * strength : 1 };
    });
    const mark = {
        type: "rule",
        color: INK,
        strokeWidth: { expr: "datum.width" },
        opacity: { expr: `datum.isPicked ? 0.85 : ${edges.length > 600 ? 0.1 : 0.22}` },
    };
    const drawn = { drawn: points, all: points };
    return {
        width: plane.width,
        height: plane.height,
        layer: [
            { name: "edges", data: { values }, mark, encoding: { x: plane.x, y: plane.y, x2: { field: "x2" }, y2: { field: "y2" } } },
            ...pointLayers(drawn, plane, pointColors(view, points, look), look),
            ...pointLabelLayers(view, drawn, plane, look),
        ],
    };
}

/**
 * Lists the members of whichever vertex is picked.
 * @param {HTMLElement} element
 * @param {Table} members
 * @param {string} column
 * @param {string[]} labels of the vertices
 */
function followPicks(element, members, column, labels) {
    const holder = add(element, "div");
    const owners = members.texts(column);
    addNote(holder, "Click a disc to list its members.");
    onPick(() => {
        const picked = pickedLabel();
        if (picked === undefined || !labels.includes(picked)) return;
        holder.replaceChildren();
        add(holder, "h4", {}, `Members of ${picked}`);
        addListing(holder, members.filter((row) => owners[row] === picked));
    });
}

registerView("network", async (given, element) => {
    const { x, y, color, members, "member-of": memberOf = "cluster" } = given.settings;
    const [table] = given.tables;
    const vertices = table.filter((row) => row < Math.min(Number(given.settings.limit ?? Infinity), MOST_VERTICES));
    const labels = given.labels(vertices) ?? vertices.texts(vertices.names[0]);
    const allEdges = edgesOf(given, labels);
    const edges = allEdges.slice(0, MOST_EDGES);
    const places = x && y ? undefined : await layOut(color ? vertices.column(color) : labels.map(() => null), edges);

    const view = new View({ ...given, tables: [vertices] });
    const points = pointsOf(view, vertices, "").map((point, row) => ({ ...point, label: labels[row], ...(places && { x: places[row].x, y: places[row].y }) }));
    await addChart(element, { spec: (look) => networkSpec(view, look, points, edges) });

    if (vertices.nRows < table.totalRows) addNote(element, `These are the first ${vertices.nRows} of ${formatCount(table.totalRows)} ${given.settings.plural ?? "vertices"}.`);
    if (edges.length < allEdges.length) addNote(element, `These are the ${formatCount(edges.length)} heaviest of ${formatCount(allEdges.length)} edges.`);
    if (members) followPicks(element, given.table(members), memberOf, labels);
});
