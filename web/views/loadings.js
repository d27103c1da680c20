import { groupBy } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { colorEncoding } from "#web/colors.js";
import { addNote } from "#web/controls.js";
import { formatCount } from "#web/format.js";
import { axisEncoding } from "#web/plane.js";
import { drawView, registerView } from "#web/registry.js";
import { barsOf, labelledRows, sortedLabels } from "#web/views/bars.js";

/**
 * @import { Bar } from "#web/views/bars.js"
 * @import { View } from "#web/view.js"
 */

const MOST_BARS = 60;
const FEWEST_ON_CURVE = 9;
const SPACING = 14;

/**
 * Labels 1 to n merely count the rows; but a mode too long for bars is better seen whole.
 * @param {string[]} labels
 */
function formsCurve(labels) {
    const numbers = labels.map((label) => (label ? Number(label) : NaN));
    const counts = numbers.every((number, row) => number === row + 1);
    return numbers.every(Number.isFinite) && labels.length >= (counts ? MOST_BARS + 1 : FEWEST_ON_CURVE);
}

/**
 * The labels with the largest loadings, taken from each component in turn, in table order.
 * @param {Bar[]} bars
 */
function leadingLabels(bars) {
    const rankings = [...groupBy(bars, ({ column }) => column).values()].map((component) => sortedLabels(component, "magnitude"));
    const leading = new Set();
    for (let rank = 0; rank < MOST_BARS; rank++) {
        for (const ranking of rankings) if (leading.size < MOST_BARS) leading.add(ranking[rank]);
    }
    return sortedLabels(bars, undefined).filter((label) => leading.has(label));
}

/**
 * Every so many ticks, counted from zero, so that their numbers stay apart in a narrow panel.
 * @param {import("#web/render.js").Spec} encoding
 * @param {number} length in lines of text
 */
function spacedTicks({ axis, scale: { domain } }, length) {
    /** @type {number[]} */
    const ticks = axis.values;
    const step = ticks[1] - ticks[0];
    const every = Math.ceil((2.6 * (domain[1] - domain[0])) / (step * length)) || 1;
    return ticks.filter((tick) => !(Math.round(tick / step) % every));
}

/**
 * @param {View} view
 * @param {import("#web/theme.js").Look} look
 * @param {{bars: Bar[], labels: string[], columns: string[]}} data
 */
function panelsSpec(view, look, { bars, labels, columns }) {
    const mostAcross = Math.max(1, Math.floor(look.room / (9 * look.fontSize)));
    const across = Math.ceil(columns.length / Math.ceil(columns.length / mostAcross));
    const width = (look.width - SPACING * (across - 1)) / across;
    // `x-title` and `y-title` name the axes of the curves, which bars turn over.
    const titles = view.with({ "x-title": view.settings["y-title"] });
    const x = axisEncoding(titles, "x", { values: [0, ...bars.map((bar) => bar.x)] }, width / look.fontSize);
    const { y, opacity, params } = labelledRows(labels, look);
    const color = { ...colorEncoding(columns, look, { type: "category", inOrder: true }), field: "column", legend: null };
    return {
        params: [...params, { name: "components", value: columns }],
        data: { values: bars.map((bar) => ({ ...bar, panel: columns.indexOf(bar.column) })) },
        facet: { field: "panel", type: "ordinal", title: null, header: { labelExpr: "readableLabel(components[datum.value])", labelLimit: width } },
        columns: across,
        spacing: SPACING,
        spec: {
            width,
            height: labels.length * look.fontSize * (labels.length > 12 ? 1.25 : 1.8),
            mark: { type: "bar", opacity },
            encoding: { x: { ...x, axis: { ...x.axis, values: spacedTicks(x, width / look.fontSize), labelBound: true } }, x2: { field: "base" }, y, color },
        },
    };
}

registerView("loadings", async (view, element) => {
    const [table] = view.tables;
    const columns = view.valueColumns("columns");
    const { as = formsCurve(view.labels() ?? []) ? "curves" : "bars", label = "label" } = view.settings;
    if (as === "curves") {
        const y = columns.map((name) => name.replaceAll(",", "\\,")).join();
        const settings = { "x-title": "", "y-title": "Loading", ...view.settings, x: label, y, facet: undefined };
        await drawView(element, { kind: "lines", tables: [table.filter(() => true)], settings });
        return;
    }
    const every = barsOf(view, table, columns);
    const labels = leadingLabels(every);
    const bars = every.filter((bar) => labels.includes(bar.label));
    await addChart(element, { spec: (look) => panelsSpec(view, look, { bars, labels, columns }) });
    if (bars.length < every.length) addNote(element, `These are the ${labels.length} of ${formatCount(table.nRows)} with the largest loadings.`);
});
