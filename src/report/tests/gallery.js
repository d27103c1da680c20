/** A made-up result with a view of every shared kind, whose labels all end in `suffix`. */
import { readFileSync, writeFileSync } from "node:fs";
import { scratchPath } from "./browser.js";

const range = (count, valueOf = (i) => i) => Array.from({ length: count }, (_, i) => valueOf(i));
const encode = (values) => ({ type: "float64", base64: Buffer.from(Float64Array.from(values).buffer).toString("base64") });

/** A fixed, roughly normal sequence. */
function noise(i) {
    return range(3, (k) => (Math.abs(Math.sin(12.9898 * i + 78.233 * k + 1) * 43758.5453) % 1) * 2 - 1).reduce((a, b) => a + b);
}

function table(name, nRows, columns) {
    const stored = Object.entries(columns).map(([column, valueOf]) => {
        const cells = range(nRows, valueOf);
        return typeof cells[0] === "string" ? { name: column, levels: cells, values: encode(range(nRows)) } : { name: column, values: encode(cells) };
    });
    return { name, totalRows: nRows, totalColumns: stored.length, columns: stored };
}

function view(kind, title, tables, settings = {}, parts = []) {
    return { kind, title, caption: `A view of the kind ${kind}.`, tables, parts, settings: Object.entries(settings), densities: [] };
}

export function gallery(suffix = "") {
    const [x, y, group] = ["dim1", "dim2", "group"].map((name) => name + suffix);
    const label = (prefix) => (i) => `${prefix} ${i + 1}${suffix}`;
    const groupOf = (i) => (suffix ? ["constructor", "__proto__", suffix] : ["north", "south", "west"])[i % 3];
    const tables = [
        table("rows", 45, { label: label("Row"), [x]: (i) => noise(i) + 2 * (i % 3), [y]: (i) => noise(i + 99) - (i % 3 === 1) * 2, dim3: (i) => noise(i + 7), [group]: groupOf, mass: (i) => 1 + (i % 7) }),
        table("clusters", 45, { label: label("Row"), cluster: (i) => 1 + (i % 3) }),
        table("columns", 6, { label: label("Column"), [x]: (i) => 2 * noise(i + 200), [y]: (i) => 2 * noise(i + 300), dim3: noise, xx: () => 0.05, xy: () => 0.02, yy: () => 0.03, set: (i) => i >> 1 }),
        table("boundary", 20, { x: (i) => i / 3 - 1, y: (i) => Math.sin(i / 3) }),
        table("spectra", 60, { label: (i) => `${250 + 2 * i}`, [x]: (i) => Math.exp(-(((i - 20) / 7) ** 2)), [y]: (i) => Math.exp(-(((i - 35) / 9) ** 2)) }),
        table("means", 36, { day: (i) => `2020-01-${10 + Math.floor(i / 3)}`, [group]: groupOf, mean: (i) => (i % 3) * Math.log(i + 1), low: (i) => (i % 3) * Math.log(i + 1) - 0.5, high: (i) => (i % 3) * Math.log(i + 1) + 0.5 }),
        table("effects", 6, { label: label("Effect"), value: (i) => i - 2, low: (i) => i - 2.6, high: (i) => i - 1.5, other: (i) => 3 - i / 2 }),
        table("selection", 6, { rank: (i) => i + 1, loss: (i) => 90000 / (i + 1) ** 2, bic: (i) => (i - 2) ** 2, hull: (i) => Number(i !== 3) }),
        table("starts", 12, { start: (i) => i + 1, loss: (i) => 5 + (i % 4 === 0) * i * 0.01, converged: (i) => Number(i !== 8) }),
        table("edges", 90, { from: (i) => label("Row")(i % 45), to: (i) => label("Row")((i + (i % 11 ? 3 * (1 + (i % 4)) : 1)) % 45), weight: (i) => 1 + (i % 5) ** 2 }),
        table("branches", 5, { label: (i) => (i < 3 ? label("Row")(i) : ""), parent: (i) => [4, 4, 5, 5, NaN][i], height: (i) => [0, 0, 0, 2, 1.5][i], size: (i) => Math.max(1, i - 1), cluster: (i) => [1, 1, 2, 1, NaN][i] }),
        table("shapes", 24, { label: (i) => (i < 20 ? label("Column")(i >> 2) : ""), ring: (i) => i >> 2, x: (i) => (i >> 2) + [0, 1, 1, 0][i % 4], y: (i) => [0, 0, 1, 1][i % 4] }),
        table("people", 90, { label: label("Person"), owner: (i) => label("Row")(i % 45) }),
        table("classes", 6, { mode: (i) => groupOf(Number(i > 2)), class: (i) => 1 + (i % 3), bundles: (i) => ["1", "2", "1+2"][i % 3], size: () => 1, members: label("Member"), support: (i) => 1 - i / 10 }),
        table("implications", 4, { mode: (i) => groupOf(Number(i > 1)), if_class: (i) => 1 + (i % 2), then_class: () => 3, support: (i) => 1 - i / 5 }),
        table("links", 3, { upper: (i) => 1 + (i % 2), lower: (i) => 1 + Number(i > 0), value: (i) => i + 1 }),
    ];
    const views = [
        view("map", "Two sets", ["rows", "columns"], { x, y, axes: "dim*", sets: "Rows,Columns", "rule-x": "0", "rule-y": "0" }),
        view("map", "Groups and arrows", ["rows", "columns"], { x, y, color: group, size: "mass", ellipses: "color", arrows: "columns", labels: "5" }),
        view("map", "Paths", ["columns"], { path: "set", ellipses: "xx,xy,yy" }),
        view("scatter", "Joined", ["rows", "clusters", "boundary"], { x, y, join: "clusters", color: "cluster,dim3", curves: "boundary", slope: "1" }),
        view("map", "Facets", ["rows"], { x, y, facet: group, color: "dim3" }),
        view("lines", "Bands", ["means"], { x: "day", y: "mean", series: group, low: "low", high: "high" }),
        view("lines", "Steps", ["selection"], { y: "loss", "y-scale": "log", steps: "true", points: "true" }),
        view("bars", "Intervals", ["effects"], { value: "value", low: "low", high: "high", sort: "descending" }),
        view("bars", "Side by side", ["effects"], { value: "value,other", "rule-x": "0" }),
        view("bars", "Stacked", ["effects"], { value: "value,other", stacked: "true" }),
        view("bars", "Dots", ["effects"], { value: "value", low: "low", high: "high", dots: "true" }),
        view("loadings", "Curves", ["spectra"]),
        view("loadings", "Panels", ["columns"], { columns: "dim*" }),
        view("heatmap", "Wide", ["rows"], { columns: "dim*", sort: "largest" }),
        view("heatmap", "Long", ["means"], { x: "day", y: group, value: "mean" }),
        view("heatmap", "Part", [], {}, ["matrix", "names"]),
        view("starts", "Starts", ["starts"]),
        view("selection", "Selection", ["selection"], { y: "loss,bic", chosen: "3", hull: "hull" }),
        view("histogram", "Histogram", ["rows"], { value: x, color: group, "rule-x": "0" }),
        view("network", "Network", ["rows", "edges", "people"], { color: group, size: "mass", members: "people", "member-of": "owner" }),
        view("dendrogram", "Dendrogram", ["branches"]),
        view("dendrogram", "Ordered heatmap", ["branches"], {}, ["matrix"]),
        view("hasse", "Hasse diagrams", ["classes", "implications", "links"]),
        view("geography", "Geography", ["columns", "shapes"], { columns: "dim*" }),
        view("table", "Table", ["effects"]),
    ];
    const parts = [
        { name: "matrix", fullShape: [3, 4], steps: [1, 1], values: encode(range(12, (i) => i * i)) },
        { name: "names", fullShape: [3], steps: [1], labels: range(3, groupOf) },
    ];
    return {
        method: { name: "gallery", title: "Every kind of view", question: "Do they draw?", citations: [], outputs: [] },
        version: "0",
        command: `manyway gallery${suffix}`,
        options: [["group", group]],
        input: [["source", `made-up${suffix}`]],
        statistics: [["loss", 5], ["fit", 0.912345]],
        warnings: [`A warning${suffix}`],
        findings: [`A finding${suffix}`],
        procedure: [`A step${suffix}`],
        roles: [{ name: "group", count: 1, columns: [group] }],
        tables,
        parts,
        views,
    };
}

/** Writes a copy of a report with other content, and gives its path. */
export function withContent(report, content) {
    const json = JSON.stringify(content).replaceAll("<", "\\u003c");
    const file = scratchPath("report.html");
    writeFileSync(file, readFileSync(report, "utf8").replace(/(?<=<script id="content"[^>]*>)[^<]*/, () => json));
    return file;
}
