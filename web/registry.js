/** The kinds of view, and what the settings `join` and `facet` do for all of them. */
import { compareCells, distinct } from "#web/arrays.js";
import { addNote, addPanel } from "#web/controls.js";
import { formatCount } from "#web/format.js";
import { readableLabel, readableName } from "#web/names.js";
import { View } from "#web/view.js";

/**
 * @typedef {(view: View, element: HTMLElement) => unknown} Draw
 * @typedef {object} Traits
 * @property {boolean | ((settings: View["settings"]) => boolean)} [wide] it takes the page's whole width
 * @property {boolean} [notesSampling] it says by itself when it draws a sample
 */

const MOST_FACETS = 24;

/** @type {Map<string, Traits & {draw: Draw}>} */
const kinds = new Map();

/**
 * @param {string} kind
 * @param {Draw} draw
 * @param {Traits} [traits]
 */
export function registerView(kind, draw, traits = {}) {
    if (kinds.has(kind)) throw new Error(`two views are called ${kind}`);
    kinds.set(kind, { ...traits, draw });
}

/** @param {import("#web/view.js").Request} request */
export function isWide({ kind, settings = {} }) {
    if (settings.wide) return settings.wide === "true";
    const wide = kinds.get(kind)?.wide;
    return Boolean(settings.facet || (typeof wide === "function" ? wide(settings) : wide));
}

/** @param {View} view */
function joined(view) {
    if (!view.settings.join) return view;
    const other = view.table(view.settings.join);
    const kept = (/** @type {unknown} */ _, /** @type {number} */ t) => view.tables[t] !== other;
    const [first, ...rest] = view.tables.filter(kept);
    const tables = [first.join(other), ...rest];
    return new View({ ...view.with({ join: undefined }), tables, densities: view.densities.filter(kept) });
}

/**
 * @param {View} view
 * @param {string} column
 * @param {HTMLElement} element
 * @param {Draw} draw
 */
async function drawFacets(view, column, element, draw) {
    const values = distinct(view.tables[0].column(column)).sort(compareCells);
    const name = String(view.settings["facet-title"] ?? column);
    const titles = values.slice(0, MOST_FACETS).map((value) => String(value ?? "none"));
    const panels = titles.map((title) => addPanel(element, title.startsWith(name) ? readableLabel(title) : `${readableName(name)}: ${title}`));
    for (const [index, panel] of panels.entries()) {
        const tables = view.tables.map((whole) =>
            whole.has(column) ? Object.assign(whole.filter((row) => whole.column(column)[row] === values[index]), { whole }) : whole);
        await draw(new View({ ...view, tables, densities: [] }), panel);
    }
    if (values.length > panels.length) addNote(element, `These are the first ${panels.length} of ${values.length} panels.`);
}

/**
 * @param {View} view
 * @param {HTMLElement} element
 */
export function noteSampling(view, element) {
    for (const { name, nRows, totalRows } of view.tables) {
        if (nRows < totalRows) addNote(element, `Drawn from a sample of ${formatCount(nRows)} of the ${formatCount(totalRows)} rows of ${name}.csv.`);
    }
}

/**
 * @param {HTMLElement} element
 * @param {import("#web/view.js").Request} request
 */
export async function drawView(element, request) {
    const kind = kinds.get(request.kind);
    if (!kind) throw new Error(`there is no kind of view called ${request.kind}`);
    const view = joined(new View(request));
    const { facet } = view.settings;
    await (facet ? drawFacets(view, facet, element, kind.draw) : kind.draw(view, element));
    if (facet || !kind.notesSampling) noteSampling(view, element);
}
