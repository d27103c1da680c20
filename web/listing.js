/** A table as text, which sorts by any column. */
import { compareCells, indices } from "#web/arrays.js";
import { addNote } from "#web/controls.js";
import { add } from "#web/dom.js";
import { formatCount, formatValue } from "#web/format.js";
import { onPick, pick, pickedLabel } from "#web/picking.js";

/** @import { Table } from "#web/table.js" */

/** As many as src/report keeps from the top of every table. */
const MOST_ROWS = 200;
const MOST_COLUMNS = 40;

/**
 * @param {HTMLElement} element
 * @param {Table} table
 * @param {string[]} [chosen] columns
 */
export function addListing(element, table, chosen) {
    const names = chosen ?? table.names.slice(0, MOST_COLUMNS);
    const classes = names.map((name) => (table.isNumeric(name) ? "number" : ""));
    const labels = table.has("label") ? table.texts("label") : [];
    const grid = add(add(element, "div", { className: "rows" }), "table");
    const head = add(add(grid, "thead"), "tr");
    const body = add(grid, "tbody");

    const lines = indices(Math.min(table.nRows, MOST_ROWS)).map((row) => {
        const line = add(body, "tr", { onclick: () => pick(labels[row]) });
        names.forEach((name, c) => add(line, "td", { className: classes[c] }, formatValue(table.column(name)[row])));
        return line;
    });
    const markPicked = () => lines.forEach((line, row) => line.classList.toggle("picked", row in labels && labels[row] === pickedLabel()));
    markPicked();
    onPick(markPicked);

    names.forEach((name, c) => {
        const heading = add(head, "th", { className: classes[c], scope: "col" });
        add(heading, "button", { type: "button" }, name).addEventListener("click", () => {
            const sign = heading.ariaSort === "ascending" ? -1 : 1;
            for (const other of head.children) other.ariaSort = null;
            heading.ariaSort = sign > 0 ? "ascending" : "descending";
            const cells = table.column(name);
            body.append(...indices(lines.length).sort((a, b) => sign * compareCells(cells[a], cells[b])).map((row) => lines[row]));
        });
    });

    const cuts = [];
    if (lines.length < table.totalRows) cuts.push(`${lines.length} of ${formatCount(table.totalRows)} rows`);
    if (!chosen && names.length < table.totalColumns) cuts.push(`${names.length} of ${formatCount(table.totalColumns)} columns`);
    if (cuts.length) addNote(element, `The first ${cuts.join(" and ")}; ${table.name}.csv has them all.`);
}
