/** The parts of the page that are text. */
import { addButton } from "#web/controls.js";
import { add, addPairs, addProse } from "#web/dom.js";
import { capitalised, formatCount, formatValue } from "#web/format.js";
import { addListing } from "#web/listing.js";
import { readableStatistic } from "#web/names.js";

/** @import { Content, Pairs } from "#web/content.js" */

const MOST_HEADLINE_STATISTICS = 8;
const LONGEST_HEADLINE = 24;
const MOST_ROWS_SHOWN_OPEN = 6;

/** Statistics that tell of the computation, and not of the data. A warning says when one of them matters. */
const BOOKKEEPING = /^(starts|iterations|converged|degenerate|epochs|draws|burn_in|missing|triple_congruence)|_(folds|megabytes|ss|macro_f)$/;

/**
 * @param {Pairs} pairs
 * @returns {[string, string][]}
 */
function readable(pairs) {
    return pairs.filter(([, value]) => value !== null).map(([name, value]) => [readableStatistic(name), formatValue(value)]);
}

/**
 * The few statistics to show at the top, with the fit first.
 * @param {Pairs} statistics
 */
function headlines(statistics) {
    const fit = statistics.filter(([name]) => name === "fit");
    const others = statistics.filter(([name]) => name !== "fit" && !BOOKKEEPING.test(name) && !(name === "loss" && fit.length));
    return readable([...fit, ...others]).filter(([, text]) => text.length <= LONGEST_HEADLINE).slice(0, MOST_HEADLINE_STATISTICS);
}

/**
 * @param {HTMLElement} page
 * @param {string} title
 */
function addSection(page, title) {
    const section = add(page, "section");
    add(section, "h2", {}, title);
    return section;
}

/**
 * @param {HTMLElement} element
 * @param {string[]} sentences
 */
function addList(element, sentences) {
    const list = add(element, "ul");
    for (const sentence of sentences) addProse(list, "li", sentence);
}

/**
 * @param {HTMLElement} element
 * @param {string} title
 * @param {string} note
 */
function addFold(element, title, note) {
    const fold = add(element, "details", { className: "listing" });
    add(add(fold, "summary", {}, title), "span", { className: "note" }, note);
    return fold;
}

/**
 * @param {HTMLElement} page
 * @param {Content} content
 */
export function addHeading(page, { method, isPrediction, input, findings, warnings, statistics }) {
    const source = String(new Map(input).get("source") ?? "").replace(/^.*[/\\]/, "");
    const title = capitalised(method.title) + (isPrediction ? ": predictions" : "");
    document.title = source ? `${title} – ${source}` : title;

    const header = add(page, "header");
    add(header, "p", { className: "source" }, [`manyway ${method.name}`, source].filter(Boolean).join(" · "));
    add(header, "h1", {}, title);
    add(header, "p", { className: "question" }, isPrediction ? "" : (method.question ?? ""));
    addList(header, findings);
    if (warnings.length) {
        const box = add(header, "aside", { className: "warnings" });
        add(box, "h3", {}, warnings.length > 1 ? "Warnings" : "Warning");
        addList(box, warnings);
    }
    addPairs(header, "statistics", headlines(statistics));
}

/**
 * @param {HTMLElement} page
 * @param {Content} content
 */
export function addTables(page, { method, tables, statistics }) {
    const section = addSection(page, "Tables");
    const helps = new Map(method.outputs);
    addPairs(addFold(section, "summary.json", "All statistics"), "pairs", readable(statistics));
    for (const table of tables) {
        const help = helps.get(table.name) ?? helps.get(table.name.replace(/-\d+$/, "-N"));
        const size = `${formatCount(table.totalRows)} ${table.totalRows === 1 ? "row" : "rows"}`;
        const fold = addFold(section, `${table.name}.csv`, help ? `${capitalised(help)} (${size})` : size);
        fold.addEventListener("toggle", () => addListing(fold, table), { once: true });
        fold.open = table.totalRows <= MOST_ROWS_SHOWN_OPEN;
    }
}

/**
 * @param {HTMLElement} section
 * @param {string} title
 * @param {"p" | "pre"} tag
 * @param {string} text
 */
function addCopyable(section, title, tag, text) {
    add(section, "h3", {}, title);
    const element = add(section, tag, {}, text);
    addButton(section, "Copy", () => {
        getSelection()?.selectAllChildren(element);
        // A browser may refuse; the text is then left selected for the reader to copy.
        navigator.clipboard?.writeText(text).catch(() => {});
    });
}

/**
 * @param {HTMLElement} page
 * @param {Content} content
 */
export function addProvenance(page, { method, version, command, procedure, options, input, roles }) {
    const section = addSection(page, "How this was made");
    addCopyable(section, "Methods paragraph", "p", [...procedure, `The analysis used manyway ${version}.`].join(" "));
    if (command) addCopyable(section, "Command", "pre", command);

    /** @type {[string, string][]} */
    const columns = roles.map(({ name, count, columns: names }) =>
        [capitalised(name), names.join(", ") + (count > names.length ? `, … (${formatCount(count)} in all)` : "")]);
    addPairs(addFold(section, "Input", "Its size, and the role of each column"), "pairs", [...readable(input), ...columns]);
    const given = options.filter(([, value]) => value !== null);
    addPairs(addFold(section, "Options", "With the defaults filled in"), "pairs", given.map(([name, value]) => [`--${name}`, String(value)]));

    add(section, "h3", {}, "What to cite");
    addList(section, [...method.citations, `manyway: structure in multiway, relational and categorical data. Version ${version}.`]);
}
