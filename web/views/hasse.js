/** Linked Hasse diagrams: one mode's hierarchy above its bundles, and another's upside down below. */
import { distinct, groupBy, indices, sum } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { addNote, addSlider } from "#web/controls.js";
import { add } from "#web/dom.js";
import { formatCount, formatNumber } from "#web/format.js";
import { Hierarchy, liesWithin, supportsOf } from "#web/hierarchy.js";
import { arrangeLayers } from "#web/layers.js";
import { registerView } from "#web/registry.js";
import { ACCENT, HIGHLIGHT, INK, SOFT_INK, textWidth } from "#web/theme.js";

/**
 * @import { Edge, Node } from "#web/hierarchy.js"
 * @import { Table } from "#web/table.js"
 * @import { Look } from "#web/theme.js"
 *
 * @typedef {{bundles: number[], value: number, support: number}} Term a bundle of each mode
 * @typedef {Edge & {text: string}} Link
 * @typedef {{hierarchies: Hierarchy[], terms: Term[], limit: number, chosen?: Node}} State
 */

const USUAL_CLASSES = 16;
const MOST_CLASSES = 48;
const TEXT_LINES = 3;
/* In font sizes. */
const BOX = { narrowest: 9.5, widest: 15, gap: 0.9, line: 1.15 };
const PITCH = { classes: 7.2, bundles: 5.6, links: 6.5 };

/**
 * @param {Table} table
 * @param {number} nModes
 * @returns {Term[]}
 */
function termsOf(table, nModes) {
    const [values, ...columns] = [nModes, ...indices(nModes)].map((place) => table.numbers(table.names[place]));
    return supportsOf(table).map((support, row) => ({ bundles: columns.map((column) => column[row]), value: values[row], support }));
}

/**
 * @param {State} state
 * @param {number[]} pair the two modes that are drawn
 * @param {Node[][]} bundleNodes theirs
 * @returns {Link[]}
 */
function linksOf({ hierarchies, terms }, pair, bundleNodes) {
    const hasValues = terms.some(({ value }) => value !== 1);
    const describe = (/** @type {Term} */ { bundles, value }) => [
        ...hierarchies.flatMap(({ mode }, n) => (pair.includes(n) ? [] : [`${mode} ${bundles[n]}`])),
        ...(hasValues ? [formatNumber(value, 3)] : []),
    ].join(": ");
    return [...groupBy(terms, ({ bundles }) => pair.map((n) => bundles[n]).join()).values()].map((group) => {
        const [from, to] = pair.map((n, half) => bundleNodes[half].filter(({ number }) => number === group[0].bundles[n])[0]);
        return { from, to, support: Math.max(...group.map(({ support }) => support)), text: distinct(group.map(describe)).join(", ") };
    });
}

/**
 * A level that is too wide becomes several layers.
 * @param {Node[]} level
 * @param {number} most
 */
function fold(level, most) {
    const count = Math.ceil(level.length / most);
    return indices(count).map((layer) => level.filter((_, place) => place % count === layer));
}

/**
 * @param {string} text
 * @param {number} width
 * @param {number} fontSize
 */
function clip(text, width, fontSize) {
    const letters = [...text];
    while (letters.length > 1 && textWidth(letters.join(""), fontSize) > width) letters.splice(-2, 2, "…");
    return letters.join("");
}

/**
 * As many members as fit, and their number if that is not all.
 * @param {Node} node
 * @param {number} width
 * @param {number} fontSize
 */
function boxLines({ members = "", size }, width, fontSize) {
    const names = members.replace(/ and \d+ more$/, "").replace(/ and (?!.* and )/, size > 1 ? ", " : "$&").split(/(?<=,) /);
    /** @type {string[]} */
    const lines = [];
    for (const name of names) {
        const joined = `${lines.at(-1)} ${name}`;
        if (lines.length && textWidth(joined, fontSize) <= width) lines.splice(-1, 1, joined);
        else lines.push(name);
    }
    if (lines.length > TEXT_LINES || names.length < size) lines.splice(TEXT_LINES - 1, Infinity, `… ${formatCount(size)} in all`);
    return lines.map((line) => clip(line, width, fontSize));
}

/**
 * Bundles that are linked one to one move as pairs, which keeps the links upright.
 * @param {Node[][]} layers
 * @param {number} middle the layer of the lower mode's bundles
 * @param {Edge[]} edges
 * @param {Link[]} links
 */
function arrange(layers, middle, edges, links) {
    const twins = new Map(links.map(({ from, to }) => [to, from]));
    const arePaired = [twins.size, new Set(twins.values()).size, layers[middle].length].every((count) => count === links.length);
    if (!arePaired) return arrangeLayers(layers, [...edges, ...links]);
    arrangeLayers(layers.map((layer, index) => (index === middle ? [] : layer)), edges.map(({ from, to }) => ({ from, to: twins.get(to) ?? to })));
    for (const [lower, { x }] of twins) Object.assign(lower, { x, layer: middle });
}

/**
 * @param {State} state
 * @param {number[]} pair
 * @param {Look} look
 */
function layOut(state, pair, { width, fontSize }) {
    const halves = pair.map((n) => state.hierarchies[n].diagram(state.limit, state.terms.map(({ bundles }) => bundles[n])));
    const links = linksOf(state, pair, halves.map(({ bundles }) => bundles));
    const most = Math.max(2, Math.floor(width / (BOX.narrowest * fontSize)));
    const [upper, lower] = halves.map(({ bundles, levels }) => [bundles, ...levels.flatMap((level) => fold(level, most))]);
    const layers = [...upper.reverse(), ...lower];
    arrange(layers, upper.length, halves.flatMap(({ edges }) => edges), links);

    const steps = layers.map((_, layer) => [PITCH.links, PITCH.bundles][Math.abs(layer - upper.length)] ?? PITCH.classes);
    steps[0] = 4;
    const y = (/** @type {Node} */ { layer }) => sum(steps.slice(0, layer + 1)) * fontSize;
    const boxWidth = (/** @type {Node} */ { layer }) => Math.min(BOX.widest * fontSize, width / layers[layer].length - BOX.gap * fontSize);
    return { halves, links, y, boxWidth, height: (sum(steps) + 4) * fontSize };
}

/** @param {number} support */
function opacityOf(support) {
    return Number.isNaN(support) ? 1 : 0.08 + 0.92 * support * support;
}

/** @param {number} support */
function supportTip(support) {
    return Number.isNaN(support) ? [] : [["support", support]];
}

/**
 * The nodes that the chosen class leads to, on its own side and across the links.
 * @param {Node | undefined} chosen
 * @param {ReturnType<typeof layOut>} layout
 */
function reachedFrom(chosen, { halves, links }) {
    const own = halves.findIndex(({ drawn }) => chosen && drawn.includes(chosen));
    if (!chosen || own < 0) return new Set();
    const near = [...halves[own].drawn, ...halves[own].bundles].filter((node) => liesWithin(node, chosen));
    const far = links.flatMap(({ from, to }) => (near.includes(from) ? [to] : near.includes(to) ? [from] : []));
    return new Set([...near, ...far, ...halves[1 - own].drawn.filter((node) => far.some((bundle) => liesWithin(bundle, node)))]);
}

/**
 * @param {State} state
 * @param {number[]} pair
 * @param {Look} look
 */
function marksOf(state, pair, look) {
    const { width, fontSize } = look;
    const layout = layOut(state, pair, look);
    const { halves, links, y, boxWidth, height } = layout;
    const reached = reachedFrom(state.chosen, layout);
    const ink = (/** @type {string} */ usual, /** @type {Node[]} */ ...nodes) => (nodes.every((node) => reached.has(node)) ? HIGHLIGHT : usual);
    const small = 0.92 * fontSize;

    const boxes = halves.flatMap(({ drawn }, half) => drawn.map((node) => {
        const text = boxLines(node, boxWidth(node) - 8, small);
        const reach = ((text.length * BOX.line + 0.6) * small) / 2;
        const tip = [[state.hierarchies[pair[half]].mode, node.members], ["class", node.number], ["size", node.size], ["bundles", node.bundles.join(", ")], ...supportTip(node.support)];
        return { node, half, text, reach, tip, span: Math.max(...text.map((row) => textWidth(row, small))) / 2 + 4 };
    }));
    const reachOf = (/** @type {Node} */ node) => boxes.find((box) => box.node === node)?.reach ?? 0;
    const line = (/** @type {Edge} */ { from, to, support }, /** @type {string} */ color, /** @type {number} */ weight) => {
        const down = Math.sign(to.layer - from.layer);
        const ends = { x: from.x * width, y: y(from) + down * reachOf(from), x2: to.x * width, y2: y(to) - down * reachOf(to) };
        return { ...ends, stroke: ink(color, from, to), weight, opacity: opacityOf(support), ...(support >= 0 && { tip: supportTip(support) }) };
    };
    const bundles = halves.flatMap((half) => half.bundles).map((node) => ({ x: node.x * width, y: y(node), fill: ink(ACCENT, node), text: String(node.number) }));
    const linkLabels = links.filter(({ text }) => text).map(({ from, to, text }) => {
        const along = from.x === to.x ? 0.5 : 0.3;
        return { x: (from.x + along * (to.x - from.x)) * width, y: y(from) + along * (y(to) - y(from)), text: clip(text, width / halves[0].bundles.length, small), tip: [["link", text]] };
    });
    return {
        height,
        lines: [...halves.flatMap(({ edges }) => edges).map((edge) => line(edge, SOFT_INK, 1.1)), ...links.map((link) => line(link, ACCENT, 2.5))],
        boxes: boxes.map(({ node, half, reach, span, tip }) => ({
            x: node.x * width - span, x2: node.x * width + span, y: y(node) - reach, y2: y(node) + reach,
            fill: half ? "#fdf3e0" : "#e8f2f9", stroke: ink(SOFT_INK, node), weight: reached.has(node) ? 2 : 1, opacity: opacityOf(node.support), tip, find: () => node,
        })),
        bundles,
        texts: [
            ...boxes.map(({ node, text, tip }) => ({ x: node.x * width, y: y(node) - ((text.length - 1) * BOX.line * small) / 2, text, fill: INK, tip, find: () => node })),
            ...bundles.map((bundle) => ({ ...bundle, fill: "white" })),
        ],
        linkLabels,
        titles: pair.map((n, half) => ({ x: 0, y: half ? height - fontSize / 2 : fontSize / 2, text: state.hierarchies[n].mode })),
    };
}

/**
 * A Vega specification, in pixels.
 * @param {ReturnType<typeof marksOf>} marks
 * @param {Look} look
 */
function hasseSpec({ height, ...sets }, { width, fontSize }) {
    /** @type {(type: string, data: string, fields: Record<string, string>, values?: Record<string, unknown>) => object} */
    const mark = (type, data, fields, values = {}) => ({
        type,
        from: { data },
        encode: {
            update: Object.fromEntries([
                ...Object.entries({ x: "x", y: "y", ...fields }).map(([channel, field]) => [channel, { field }]),
                ...Object.entries(values).map(([channel, value]) => [channel, { value }]),
            ]),
        },
    });
    const stroked = { x2: "x2", y2: "y2", stroke: "stroke", strokeWidth: "weight", strokeOpacity: "opacity" };
    const centred = { align: "center", baseline: "middle", fontSize: 0.92 * fontSize, lineHeight: 0.92 * BOX.line * fontSize };
    return {
        width,
        height,
        data: Object.entries(sets).map(([name, values]) => ({ name, values })),
        marks: [
            mark("rule", "lines", stroked),
            mark("rect", "boxes", { ...stroked, fill: "fill" }, { cornerRadius: 4 }),
            mark("symbol", "bundles", { fill: "fill" }, { size: (1.8 * fontSize) ** 2 }),
            mark("text", "texts", { text: "text", fill: "fill" }, centred),
            mark("text", "linkLabels", { text: "text" }, { ...centred, stroke: "white", strokeWidth: 5 }),
            mark("text", "linkLabels", { text: "text" }, { ...centred, fill: INK }),
            mark("text", "titles", { text: "text" }, { baseline: "middle", fontSize, fontWeight: "bold", fill: INK, limit: width }),
        ],
    };
}

/**
 * @param {Hierarchy} hierarchy
 * @param {number} limit
 */
function whatIsLeftOut({ mode, classes }, limit) {
    const [bundled, empty] = [true, false].map((has) => classes.filter(({ bundles }) => bundles.length > 0 === has));
    const count = (/** @type {Node[]} */ nodes) => formatCount(sum(nodes.map(({ size }) => size)));
    const largest = `The ${limit} largest of the ${formatCount(classes.length)} classes of ${mode} are drawn; they hold ${count(bundled.slice(0, limit))} of its ${count(classes)} elements.`;
    return [...(bundled.length > limit ? [largest] : []), ...empty.map(({ members }) => `In no bundle of ${mode}: ${members}.`)];
}

registerView("hasse", async ({ tables: [classes, implications, links] }, element) => {
    const hierarchies = distinct(classes.texts("mode")).map((mode) => new Hierarchy(mode, classes, implications));
    /** @type {State} */
    const state = { hierarchies, terms: termsOf(links, hierarchies.length), limit: USUAL_CLASSES };
    /** @type {import("#web/chart.js").Chart[]} */
    const charts = [];
    const refresh = () => {
        note.textContent = ["Click a class to follow its paths.", ...hierarchies.flatMap((hierarchy) => whatIsLeftOut(hierarchy, state.limit))].join(" ");
        return Promise.all(charts.map((chart) => chart.redraw()));
    };
    const most = Math.min(MOST_CLASSES, Math.max(...hierarchies.map((hierarchy) => hierarchy.classes.length)));
    if (most > USUAL_CLASSES) {
        addSlider(element, "Classes of each mode", { min: 2, max: most, step: 1, value: state.limit }, (limit) => {
            state.limit = limit;
            refresh();
        });
    }
    const holder = add(element, "div");
    const note = addNote(element, "");
    await refresh();
    for (const n of indices(hierarchies.length).filter((mode) => mode !== 1)) {
        if (hierarchies.length > 2) add(holder, "h4", {}, `${hierarchies[n].mode} and ${hierarchies[1].mode}`);
        charts.push(await addChart(add(holder, "div"), {
            spec: (look) => hasseSpec(marksOf(state, [n, 1], look), look),
            onClick: (datum) => {
                state.chosen = datum?.find?.();
                refresh();
            },
        }));
    }
}, { wide: true });
