import { distinct, groupBy, sum } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { colorEncoding, colorOptions } from "#web/colors.js";
import { addNote } from "#web/controls.js";
import { formatCount, formatNumber } from "#web/format.js";
import { axisEncoding, referenceLayers } from "#web/plane.js";
import { registerView } from "#web/registry.js";
import { ACCENT, INK, textWidth } from "#web/theme.js";

/**
 * @import { Spec } from "#web/render.js"
 * @import { Table } from "#web/table.js"
 * @import { Look } from "#web/theme.js"
 * @import { View } from "#web/view.js"
 *
 * @typedef {ReturnType<typeof barsOf>[number]} Bar
 */

const USUAL_LIMIT = 40;

/** @type {Record<string, (values: number[]) => number>} Labels are sorted by ascending key. */
const SORT_KEYS = {
    ascending: (values) => sum(values),
    descending: (values) => -sum(values),
    magnitude: (values) => -Math.max(...values.map(Math.abs)),
};

/**
 * A datum for each row and each of `columns`, reaching from `base` to `x`.
 * @param {View} view
 * @param {Table} table
 * @param {string[]} columns
 */
export function barsOf(view, table, columns) {
    const labels = view.labels(table) ?? table.texts(table.names[0]);
    const colors = view.settings.color ? table.column(view.settings.color) : undefined;
    const rows = view.rows(table);
    const heights = new Map();
    return columns.flatMap((column, k) => {
        const values = table.numbers(column);
        const [lows, highs] = ["low", "high"].map((end) => view.columns(end)[k]).map((name) => (name ? table.numbers(name) : []));
        return rows.filter(({ row }) => !Number.isNaN(values[row])).map(({ row, tip }) => {
            const value = values[row];
            const stack = `${value < 0} ${labels[row]}`;
            const base = view.flag("stacked") ? (heights.get(stack) ?? 0) : 0;
            heights.set(stack, base + value);
            return { tip, label: labels[row], column, value, base, x: base + value, low: lows[row], high: highs[row], color: colors ? colors[row] : column };
        });
    });
}

/**
 * @param {Bar[]} bars
 * @param {string | undefined} sort
 */
export function sortedLabels(bars, sort) {
    const groups = [...groupBy(bars, ({ label }) => label)];
    if (!sort) return groups.map(([label]) => label);
    const keyed = groups.map(([label, group]) => ({ label, key: SORT_KEYS[sort](group.map(({ value }) => value)) }));
    return keyed.sort((a, b) => a.key - b.key).map(({ label }) => label);
}

/**
 * The axis of labels, and the opacity that picks one of them out.
 * @param {string[]} labels
 * @param {Look} look
 * @returns {{y: Spec, opacity: Spec, params: Spec[]}}
 */
export function labelledRows(labels, { picked }) {
    return {
        y: { field: "label", type: "nominal", title: null, scale: { type: "band", domain: labels, paddingInner: 0.22, paddingOuter: 0.15 }, axis: { ticks: false, domain: false, labelPadding: 6, labelExpr: "readableLabel(datum.value)" } },
        opacity: { expr: "!picked || datum.label === picked ? 1 : 0.35" },
        params: [{ name: "picked", value: picked && labels.includes(picked) ? picked : "" }],
    };
}

/**
 * Each bar's value: inside its end if it fits there, and otherwise beside it.
 * @param {Bar[]} bars
 * @param {Spec} encoding
 * @param {Look} look
 */
function numberLayer(bars, encoding, { width, fontSize }) {
    const [least, most] = encoding.x.scale.domain;
    const values = bars.map((bar) => {
        const text = formatNumber(bar.value);
        const isInside = (width * Math.abs(bar.value)) / (most - least) > textWidth(text, fontSize) + 10;
        return { ...bar, lane: 0, text, x: isInside ? bar.x : Math.max(0, bar.x), side: isInside && bar.value > 0 ? -1 : 1, ink: isInside ? "white" : INK };
    });
    const place = { align: { expr: "datum.side < 0 ? 'right' : 'left'" }, dx: { expr: "5 * datum.side" } };
    return { data: { values }, mark: { type: "text", text: { expr: "datum.text" }, color: { expr: "datum.ink" }, ...place }, encoding };
}

/**
 * @param {View} view
 * @param {Look} look
 * @param {{bars: Bar[], all: Bar[], labels: string[]}} data
 */
function barsSpec(view, look, { bars, all, labels }) {
    const { settings } = view;
    const columns = view.valueColumns("value");
    const isDots = view.flag("dots");
    const values = [...all.flatMap((bar) => [bar.x, bar.low, bar.high]), ...(isDots ? [] : [0])];
    const x = axisEncoding(view, "x", { values, title: columns.length === 1 ? columns[0] : null, padding: isDots ? 0.04 : 0.01 }, look.width / look.fontSize);
    const hasColor = settings.color || columns.length > 1;
    const color = hasColor ? colorEncoding(all.map((bar) => bar.color), look, colorOptions(view, settings.color)) : { value: settings.low && !isDots ? "#5ba3d0" : ACCENT };

    const lanes = distinct(bars.map((bar) => `${bar.column}\n${bar.color}`));
    const isShared = !view.flag("stacked") && bars.length > labels.length;
    const data = { values: bars.map((bar) => ({ ...bar, lane: isShared ? lanes.indexOf(`${bar.column}\n${bar.color}`) : 0 })) };
    const { y, opacity, params } = labelledRows(labels, look);
    const rows = { y: { ...y, title: settings["y-title"] ?? null, axis: { ...y.axis, grid: isDots } }, yOffset: { field: "lane", type: "ordinal" } };
    const step = look.fontSize * Math.max(labels.length > 12 ? 1.5 : 2.2, isShared ? 0.9 * Math.min(lanes.length, 12) : 0);
    const main = isDots
        ? { mark: { type: "point", filled: true, size: 60, opacity }, encoding: { ...rows, x, color } }
        : { mark: { type: "bar", opacity }, encoding: { ...rows, x, x2: { field: "base" }, color } };
    const intervals = {
        data: { values: data.values.filter(({ low, high }) => high >= low) },
        mark: { type: "rule", color: INK, strokeWidth: 1.2, opacity },
        encoding: { ...rows, x: { ...x, field: "low" }, x2: { field: "high" } },
    };
    const isPlain = !isDots && !hasColor && !settings.low && bars.length === labels.length;
    const layers = [{ name: "bars", data, ...main }, intervals];
    const over = [...referenceLayers(view, { x }), ...(isPlain ? [numberLayer(bars, { ...rows, x }, look)] : [])];
    return { width: look.width, height: step * Math.max(1, labels.length), params, layer: [...(isDots ? layers.reverse() : layers), ...over] };
}

registerView("bars", async (view, element) => {
    const [table] = view.tables;
    const columns = view.valueColumns("value");
    const every = barsOf(view, table, columns);
    const sorted = sortedLabels(every, view.settings.sort);
    const labels = sorted.slice(0, Number(view.settings.limit ?? USUAL_LIMIT));
    const bars = every.filter(({ label }) => labels.includes(label));
    const all = table.whole === table ? bars : barsOf(view, table.whole, columns);
    await addChart(element, { spec: (look) => barsSpec(view, look, { bars, all, labels }) });
    if (labels.length < sorted.length) addNote(element, `These are the first ${labels.length} of ${formatCount(sorted.length)}.`);
});
