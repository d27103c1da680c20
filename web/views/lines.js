import { distinct, thinned } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { colorEncoding, colorOptions, withPattern } from "#web/colors.js";
import { isPlottable, makePlane, referenceLayers } from "#web/plane.js";
import { registerView } from "#web/registry.js";
import { ACCENT, INK } from "#web/theme.js";

/**
 * @import { Spec } from "#web/render.js"
 * @import { Table } from "#web/table.js"
 * @import { Look } from "#web/theme.js"
 * @import { View } from "#web/view.js"
 */

const MOST_WITH_TOOLTIPS = 1500;

/**
 * Text that is not numbers, such as dates, is spaced evenly in its order of appearance.
 * @param {Table} table
 * @param {string} column
 */
function namedPositions(table, column) {
    const texts = table.texts(column).filter(Boolean);
    return texts.every((text) => Number.isFinite(Number(text))) ? undefined : distinct(texts);
}

/**
 * A datum for each row and `y` column, in order of x.
 * @param {View} view
 * @param {Table} table
 * @param {string[] | undefined} positions
 */
function stepsOf(view, table, positions) {
    const { x = "", color = view.settings.series, series = color } = view.settings;
    const optional = (/** @type {string | undefined} */ name) => (name && (table.has(name) || table === view.tables[0]) ? table.column(name) : undefined);
    const [seriesCells, colorCells] = [series, color].map(optional);
    const place = new Map(positions?.map((text, index) => [text, index]));
    const xs = positions ? table.texts(x).map((text) => place.get(text) ?? NaN) : table.numbers(x);
    const rows = view.rows(table);

    return view.valueColumns("y").flatMap((column, k) => {
        const ys = table.numbers(column);
        const [lows, highs] = ["low", "high"].map((end) => optional(view.columns(end)[k]));
        return rows.map(({ row, ...datum }) => ({
            ...datum,
            row,
            column,
            x: xs[row],
            y: ys[row],
            low: Number(lows?.[row] ?? NaN),
            high: Number(highs?.[row] ?? NaN),
            series: `${k} ${seriesCells?.[row]}`,
            color: color ? (colorCells?.[row] ?? null) : column,
        }));
    }).filter((step) => isPlottable(view, step)).sort((a, b) => a.x - b.x).map((step, order) => ({ ...step, order, tint: step.color }));
}

/**
 * @param {View} view
 * @param {import("#web/table.js").Cell[]} colors
 * @param {Look} look
 * @returns {Spec}
 */
function lineColors(view, colors, look) {
    const columns = view.valueColumns("y");
    const column = view.settings.color ?? view.settings.series;
    if (!column && columns.length < 2) return { color: { value: ACCENT } };
    const color = colorEncoding(colors, look, colorOptions(view, column));
    if (!column || columns.length < 2) return withPattern(color, look, "strokeDash");
    return { color, strokeDash: { field: "column", type: "nominal", title: null, scale: { domain: columns } } };
}

/**
 * The parts of a line chart, for kinds that add to it.
 * @param {View} given
 * @param {Look} look
 */
export function lineChart(given, look) {
    const [table] = given.tables;
    const view = given.with({ x: given.settings.x ?? table.names[0] });
    const { x: xColumn = "", behind } = view.settings;
    const positions = namedPositions(table.whole, xColumn);
    const steps = stepsOf(view, table, positions);
    const faint = behind ? stepsOf(view, view.table(behind), positions) : [];
    const all = [table, ...(behind ? [view.table(behind)] : [])].flatMap(({ whole }) => stepsOf(view, whole, positions));

    const columns = view.valueColumns("y");
    const across = { values: all.map((step) => step.x), title: xColumn, padding: view.flag("points") ? 0.04 : 0.01 };
    const up = { values: all.flatMap((step) => [step.y, step.low, step.high]), title: columns.length === 1 ? columns[0] : null };
    const plane = makePlane(view, look, across, up, view.settings.slope ? 0.85 : 0.56);
    if (positions) Object.assign(plane.x.axis, { values: thinned([...positions.keys()], 24), labelExpr: "positions[datum.value]" });

    const { x, y } = plane;
    const colors = lineColors(view, all.map((step) => step.color), look);
    const { color } = colors;
    const detail = { field: "series", type: "nominal" };
    const interpolate = view.flag("steps") ? "step-after" : "linear";
    const isCrowd = distinct(steps.map((step) => step.series)).length > 20;
    /** @type {(values: object[], style: Spec) => Spec} */
    const lineLayer = (values, style = {}) => ({
        data: { values },
        mark: { type: "line", interpolate, strokeWidth: isCrowd ? 0.9 : 2, strokeJoin: "round", invalid: null, ...style },
        encoding: { x, y, detail, order: { field: "order", type: "quantitative" }, ...colors },
    });
    // Under a field of their own, bands and points stay out of the lines' legend.
    const fill = color.field ? { ...color, field: "tint", legend: null } : color;
    const marked = view.flag("points") || steps.length === 1;
    const under = [
        ...referenceLayers(view, plane),
        lineLayer(faint, { strokeWidth: 0.6, strokeOpacity: 0.25 }),
        {
            data: { values: steps.filter(({ low, high }) => isPlottable(view, { x: 1, y: low }) && high >= low) },
            mark: { type: "area", interpolate, fillOpacity: 0.18 },
            encoding: { x, y: { ...y, field: "low" }, y2: { field: "high" }, detail, fill },
        },
    ];
    const over = [
        {
            name: "points",
            data: { values: thinned(steps, MOST_WITH_TOOLTIPS) },
            mark: { type: "point", filled: true, size: marked ? 50 : 120, opacity: 1, fillOpacity: Number(marked) },
            encoding: { x, y, fill },
        },
        { data: { values: steps.filter(({ label }) => label && label === look.picked) }, mark: { type: "point", color: INK, size: 90, opacity: 1 }, encoding: { x, y } },
    ];
    /** @type {(joined: object[], ...more: Spec[]) => Spec} */
    const spec = (joined, ...more) => ({
        width: plane.width,
        height: plane.height,
        params: [{ name: "positions", value: positions ?? [] }],
        layer: [...under, lineLayer(joined, {}), ...over, ...more],
    });
    return { plane, steps, spec };
}

registerView("lines", (view, element) => addChart(element, {
    spec: (look) => {
        const { steps, spec } = lineChart(view, look);
        return spec(steps);
    },
}));
