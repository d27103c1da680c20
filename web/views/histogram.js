import { compareCells, extent, groupBy, indices } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { colorEncoding, colorOptions } from "#web/colors.js";
import { formatNumber } from "#web/format.js";
import { makePlane, referenceLayers } from "#web/plane.js";
import { registerView } from "#web/registry.js";
import { ACCENT } from "#web/theme.js";

/** @import { Table } from "#web/table.js" */

const MOST_BINS = 36;

/**
 * Round bins; whole numbers in a short range get one each.
 * @param {number[]} values
 * @returns {{start: number, stop: number, step: number}}
 */
function binsFor(values) {
    const [least, most] = extent(values);
    const isWhole = values.every((value) => Number.isInteger(value) || Number.isNaN(value));
    if (isWhole && most - least < MOST_BINS) return { start: least - 0.5, stop: most + 0.5, step: 1 };
    return vega.bin({ extent: [least, most], maxbins: Math.min(MOST_BINS, 4 + 2 * Math.sqrt(values.length)), minstep: Number(isWhole) });
}

/**
 * @param {Table} table
 * @param {string} column
 * @param {string | undefined} colorColumn
 */
function stackedBars(table, column, colorColumn) {
    const { start, stop, step } = binsFor(table.whole.numbers(column));
    const values = table.numbers(column);
    const last = Math.max(0, Math.round((stop - start) / step) - 1);
    const rows = indices(table.nRows).filter((row) => !Number.isNaN(values[row]));
    return [...groupBy(rows, (row) => Math.min(last, Math.floor((values[row] - start) / step + 1e-9)))].flatMap(([bin, members]) => {
        const [x, x2] = [start + bin * step, start + (bin + 1) * step];
        const groups = [...groupBy(members, (row) => (colorColumn ? table.column(colorColumn)[row] : null))];
        let y = 0;
        return groups.sort(([a], [b]) => compareCells(a, b)).map(([color, { length }]) => {
            y += length;
            const tip = [[column, `${formatNumber(x)} to ${formatNumber(x2)}`], [colorColumn, color], ["rows", length]];
            return { x, x2, y, y2: y - length, color, tip };
        });
    });
}

registerView("histogram", (view, element) => {
    const [table] = view.tables;
    const [column] = view.valueColumns("value");
    const colorColumn = view.settings.color;
    const values = stackedBars(table, column, colorColumn);
    const across = { values: stackedBars(table.whole, column, undefined).flatMap(({ x, x2 }) => [x, x2]), title: column };
    const up = { values: [0, ...values.map(({ y }) => y)], title: "Rows", padding: 0 };
    return addChart(element, {
        spec: (look) => {
            const plane = makePlane(view, look, across, up, 0.5);
            const options = { ...colorOptions(view, colorColumn), type: "category" };
            const color = colorColumn ? colorEncoding(table.whole.column(colorColumn), look, options) : { value: ACCENT };
            const encoding = { x: plane.x, y: plane.y, x2: { field: "x2" }, y2: { field: "y2" }, color };
            const bars = { name: "bars", data: { values }, mark: { type: "rect", stroke: "white", strokeWidth: 0.5 }, encoding };
            return { width: plane.width, height: plane.height, layer: [bars, ...referenceLayers(view, plane)] };
        },
    });
});
