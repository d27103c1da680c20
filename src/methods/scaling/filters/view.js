/** The between-set distances, through a percentile filter that the reader moves. */
import { addNote, addSlider } from "#web/controls.js";
import { add } from "#web/dom.js";
import { formatCount, formatNumber } from "#web/format.js";
import { drawView, registerView } from "#web/registry.js";
import { makeTable } from "#web/table.js";

/** Distances that differ by rounding alone pass or fail together. */
const TIE = 1 + 1e-9;

/**
 * @param {Float64Array} sorted
 * @param {number} share
 */
function quantile(sorted, share) {
    const place = share * (sorted.length - 1);
    const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
    return below + (place % 1) * (above - below);
}

/**
 * @param {import("#web/table.js").Table} whole its first column holds the labels
 * @param {number} threshold
 */
function filtered(whole, threshold) {
    const table = makeTable(whole.name, whole.names.map((name, index) =>
        [name, whole.column(name).map((cell) => (index === 0 || Number(cell) <= TIE * threshold ? cell : null))]));
    return Object.assign(table, { whole });
}

registerView("filters", async (view, element) => {
    const [table] = view.tables;
    const sorted = Float64Array.from(table.names.slice(1).flatMap((name) => table.numbers(name))).sort();
    let percentile = Number(view.settings.percentile);

    const draw = async () => {
        const threshold = quantile(sorted, percentile / 100);
        const count = sorted.filter((distance) => distance <= TIE * threshold).length;
        note.textContent = `${formatCount(count)} of the ${formatCount(sorted.length)} distances are ${formatNumber(threshold, 3)} or less.`;
        // The old chart stays until the new one is drawn, so that the page does not jump.
        const fresh = add(stage, "div");
        await drawView(fresh, { kind: "heatmap", tables: [filtered(table, threshold)], settings: { "color-title": "Distance", "small-is-dark": "true" } });
        while (stage.firstChild !== fresh) stage.firstChild?.remove();
    };
    let drawing = Promise.resolve();
    addSlider(element, "Percentile", { min: 0, max: 100, step: 1, value: percentile }, (value) => {
        percentile = value;
        drawing = drawing.then(() => (value === percentile ? draw() : undefined));
    });
    const note = addNote(element, "");
    const stage = add(element, "div");
    drawing = draw();
    await drawing;
}, { wide: true });
