/** The kind `dendrogram`: a tree, alone or beside the matrix whose rows it orders. */
import { clamp, extent, indices } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { colorEncoding, gradientType } from "#web/colors.js";
import { addNote } from "#web/controls.js";
import { formatCount, shorten } from "#web/format.js";
import { axisEncoding } from "#web/plane.js";
import { registerView } from "#web/registry.js";
import { HIGHLIGHT, INK, SOFT_INK, textWidth } from "#web/theme.js";

/**
 * @import { Spec } from "#web/render.js"
 * @import { Table } from "#web/table.js"
 * @import { Look } from "#web/theme.js"
 * @import { View } from "#web/view.js"
 *
 * @typedef {ReturnType<typeof layOut>} Tree
 * @typedef {Tree["branches"][number]} Branch
 * @typedef {(level: number, place: number) => number[]} Placing in pixels
 */

const LONGEST_LABEL = 22;
const PIXELS = { x: { field: "left", type: "quantitative", scale: null }, y: { field: "top", type: "quantitative", scale: null } };
const SPANS = { ...PIXELS, x2: { field: "right" }, y2: { field: "bottom" } };

/**
 * Gives each branch its `place` along the tips, and the `level` at which it is drawn. A merge that is
 * lower than one of its own is lifted just past it, so that no lines cross.
 * @param {View} view
 * @param {Table} table
 */
function layOut(view, table) {
    const optional = (/** @type {string} */ name) => (table.has(name) ? table.numbers(name) : []);
    const [parents, heights, sizes, clusters, jaccards] = ["parent", "height", "size", "cluster", "jaccard"].map(optional);
    const lift = 0.015 * extent(heights)[1];
    const nTips = (table.nRows + 1) / 2;
    const branches = view.rows(table).map(({ row, label, tip }) => ({
        tip,
        label: label || undefined,
        name: label ? shorten(label, LONGEST_LABEL) : `(${formatCount(sizes[row])})`,
        parent: parents[row] - 1,
        height: heights[row],
        level: heights[row],
        place: row < nTips ? row + 0.5 : 0,
        color: clusters[row] || null,
        jaccard: jaccards[row],
    }));
    for (const { parent, place, level } of branches.slice(0, -1)) {
        branches[parent].place += place / 2;
        if (branches[parent].height < level * (1 - 1e-9)) branches[parent].level = Math.max(branches[parent].level, level + lift);
    }
    return { branches, tips: branches.slice(0, nTips), top: extent(branches.map(({ level }) => level))[1] || 1 };
}

/**
 * @param {number[]} from
 * @param {number[]} to
 */
function span([left, top], [right, bottom]) {
    return { left, top, right, bottom };
}

/**
 * @param {Tree} tree
 * @param {Placing} at
 * @param {Look} look
 * @returns {Spec[]}
 */
function branchLayers({ branches, tips }, at, look) {
    const lines = branches.slice(0, -1).flatMap((branch, row) => {
        const { level, place, color, tip } = branches[branch.parent];
        const corner = at(level, branch.place);
        return [{ ...branch, ...span(at(row < tips.length ? 0 : branch.level, branch.place), corner) }, { color, tip, ...span(corner, at(level, place)) }];
    });
    const coloured = lines.filter(({ color }) => color !== null).map((line) => ({ ...line, tint: line.color }));
    const stroke = { ...colorEncoding(coloured.map(({ color }) => color), look, { title: "Cluster", type: "category" }), field: "tint" };
    const lifted = branches.filter(({ level, height }) => level > height).map((branch) => ({ ...branch, ...span(at(branch.height, branch.place), at(branch.level, branch.place)) }));
    const rule = { type: "rule", strokeWidth: 1.5, strokeCap: "square" };
    return [
        { data: { values: lines.filter(({ color }) => color === null) }, mark: { ...rule, color: SOFT_INK }, encoding: SPANS },
        { data: { values: coloured }, mark: rule, encoding: { ...SPANS, stroke } },
        { data: { values: lifted }, mark: { type: "rule", color: HIGHLIGHT, strokeDash: [2, 2] }, encoding: SPANS },
        { data: { values: lifted }, mark: { type: "point", shape: "diamond", filled: true, opacity: 1, size: 30, color: HIGHLIGHT }, encoding: PIXELS },
    ].filter(({ data }) => data.values.length);
}

/**
 * @template {Branch} T
 * @param {T[]} branches
 * @param {(branch: T) => number[]} at
 * @param {Spec} style
 * @param {Look} look
 */
function nameLayer(branches, at, style, look) {
    const values = branches.map((branch) => ({ ...branch, left: at(branch)[0], top: at(branch)[1], weight: branch.label && branch.label === look.picked ? "bold" : "normal" }));
    const mark = { type: "text", align: "left", baseline: "middle", color: INK, text: { expr: "datum.name" }, fontWeight: { expr: "datum.weight" }, ...style };
    return { data: { values }, mark, encoding: PIXELS };
}

/**
 * @param {View} view
 * @param {Tree} rows
 * @param {Tree} columns
 * @param {Placing} at from a place among the columns and one among the rows
 * @param {Look} look
 */
function cellLayer({ parts: [matrix], settings }, rows, columns, at, look) {
    const title = settings["color-title"] ?? "value";
    const values = rows.tips.flatMap(({ name, label }, row) => columns.tips.map((column, index) => {
        const color = matrix.at(row, index);
        return { ...span(at(index, row), at(index + 1.02, row + 1.04)), color, label, tip: [["row", name], ["column", column.name], [title, color]] };
    }));
    const fill = colorEncoding(matrix.values, look, { title, type: gradientType(matrix.values), fills: true });
    return { name: "cells", data: { values }, mark: "rect", encoding: { ...SPANS, fill } };
}

/** @param {Tree} tree @param {number} fontSize */
function widestName({ tips }, fontSize) {
    return extent(tips.map(({ name }) => textWidth(name, fontSize)))[1] + 6;
}

/**
 * @param {View} view
 * @param {Tree} tree
 * @param {Look} look
 */
function treeSpec(view, tree, look) {
    const fontSize = look.fontSize * (tree.tips.length > 30 ? 0.8 : 1);
    const step = fontSize * clamp(25 / tree.tips.length, 1.05, 2);
    const [width, height] = [look.width, step * tree.tips.length];
    const x = axisEncoding(view, "x", { values: [0, tree.top], title: "Height", padding: 0 }, width / look.fontSize);
    /** @type {Placing} */
    const at = (level, place) => [width * (1 - level / tree.top), step * place];
    const judged = tree.branches.filter(({ jaccard }) => jaccard >= 0).map((branch) => ({ ...branch, name: `${Math.round(100 * branch.jaccard)}` }));
    return {
        width,
        height,
        layer: [
            { data: { values: [{ x: 0 }] }, mark: { type: "rule", opacity: 0 }, encoding: { x: { ...x, scale: { ...x.scale, reverse: true } } } },
            ...branchLayers(tree, at, look),
            nameLayer(tree.tips, ({ place }) => at(0, place), { dx: 4, fontSize }, look),
            nameLayer(judged, ({ level, place }) => at(level, place), { align: "right", baseline: "bottom", dx: -3, dy: -1, fontWeight: "bold" }, look),
        ],
    };
}

/**
 * @param {View} view
 * @param {Tree} rows
 * @param {Tree} columns
 * @param {Look} look
 */
function matrixSpec(view, rows, columns, look) {
    const fontSize = 0.8 * look.fontSize;
    const step = fontSize * clamp(35 / rows.tips.length, 1.05, 2);
    const [treeWidth, treeHeight] = [0.25 * look.width, 5 * look.fontSize];
    const across = Math.min((look.width - treeWidth) / columns.tips.length, 6 * look.fontSize);
    /** @type {Placing} */
    const at = (column, row) => [treeWidth + across * column, treeHeight + step * row];
    const named = indices(columns.tips.length).filter((index) => index % Math.ceil(fontSize / across) === 0).map((index) => columns.tips[index]);
    const isLevel = widestName(columns, fontSize) < across;
    const slant = isLevel ? { align: "center", baseline: "top", dy: 4 } : { angle: 270, align: "right", dx: -4 };
    const [width, height] = at(columns.tips.length, rows.tips.length);
    return {
        width,
        height: height + (isLevel ? fontSize : widestName(columns, fontSize)),
        layer: [
            cellLayer(view, rows, columns, at, look),
            ...branchLayers(rows, (level, place) => [(treeWidth - 3) * (1 - level / rows.top), at(0, place)[1]], look),
            ...branchLayers(columns, (level, place) => [at(place, 0)[0], (treeHeight - 3) * (1 - level / columns.top)], look),
            nameLayer(rows.tips, ({ place }) => at(columns.tips.length, place), { dx: 4, fontSize }, look),
            nameLayer(named, ({ place }) => at(place, rows.tips.length), { ...slant, fontSize }, look),
        ],
    };
}

registerView("dendrogram", async (view, element) => {
    const [rows, columns = rows] = view.tables.map((table) => layOut(view, table));
    await addChart(element, { spec: (look) => (view.parts.length ? matrixSpec(view, rows, columns, look) : treeSpec(view, rows, look)) });
    if (view.parts.length) return;
    if (rows.branches.some(({ jaccard }) => jaccard >= 0)) addNote(element, "Bold numbers are the clusters' Jaccard stabilities, in percent.");
    if (rows.tips.some(({ label }) => !label)) addNote(element, "The lowest merges are folded: brackets hold a branch's number of leaves.");
    if (rows.branches.some(({ level, height }) => level > height)) addNote(element, "A diamond marks the true height of an inversion: a merge that is lower than an earlier one within it.");
});
