/** Builds the page. `data-state` on the body and on each figure tells tests how far it got. */
import { fitAllCharts } from "#web/chart.js";
import { readContent } from "#web/content.js";
import { addNote } from "#web/controls.js";
import { add } from "#web/dom.js";
import { keepAsTyped } from "#web/names.js";
import { drawView, isWide } from "#web/registry.js";
import { addHeading, addProvenance, addTables } from "#web/sections.js";
import { named } from "#web/view.js";

/** @import { Content, StoredView } from "#web/content.js" */

/** @param {StoredView} view */
function settingsOf(view) {
    return Object.fromEntries(view.settings.map(([name, text]) => [name, text ?? undefined]));
}

/**
 * @param {HTMLElement} figures
 * @param {StoredView} view
 */
function addFigure(figures, view) {
    const figure = add(figures, "figure", { className: isWide({ kind: view.kind, settings: settingsOf(view) }) ? "wide" : "" });
    figure.dataset.kind = view.kind;
    const caption = add(figure, "figcaption");
    add(caption, "h3", {}, view.title ?? "");
    addNote(caption, view.caption ?? "");
    return figure;
}

/**
 * One view's failure leaves the others standing.
 * @param {HTMLElement} figure
 * @param {StoredView} view
 * @param {Content} content
 */
async function fillFigure(figure, view, content) {
    try {
        const tables = view.tables.map((name) => named(content.tables, name));
        const parts = view.parts.map((name) => named(content.parts, name));
        await drawView(figure, { ...view, tables, parts, settings: settingsOf(view) });
        figure.dataset.state = "drawn";
    } catch (error) {
        console.error(`${view.kind} view:`, error);
        addNote(figure, `This chart could not be drawn (${error}).`);
        figure.dataset.state = "failed";
    }
}

async function buildPage() {
    const content = readContent();
    keepAsTyped(content.roles.flatMap(({ columns }) => columns));
    const page = add(document.body, "main");
    addHeading(page, content);
    const gallery = add(page, "section", { className: "figures", ariaLabel: "Charts", hidden: !content.views.length });
    // How the starts fared comes after all that the data say.
    const views = [...content.views].sort((a, b) => Number(a.kind === "starts") - Number(b.kind === "starts"));
    const figures = views.map((view) => addFigure(gallery, view));
    addTables(page, content);
    addProvenance(page, content);
    for (const [index, view] of views.entries()) {
        // Lets the browser show what there is so far.
        await new Promise((resolve) => setTimeout(resolve));
        await fillFigure(figures[index], view, content);
    }
    document.body.dataset.state = "ready";
}

for (const event of ["beforeprint", "afterprint"]) {
    addEventListener(event, () => {
        document.body.classList.toggle("printing", event === "beforeprint");
        fitAllCharts();
    });
}

buildPage();
