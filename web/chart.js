/** A chart in the page: it follows its width and the picked label, and has tooltips and export. */
import { add } from "#web/dom.js";
import { addExport } from "#web/export.js";
import { onPick, pick, pickedLabel } from "#web/picking.js";
import { render } from "#web/render.js";
import { hideTooltip, showTooltip } from "#web/tooltip.js";

/**
 * @import { Datum, Rendering, Spec } from "#web/render.js"
 * @import { Look } from "#web/theme.js"
 *
 * @typedef {object} Definition
 * @property {(look: Look) => Spec} spec
 * @property {(datum: Datum | undefined, event: MouseEvent) => unknown} [onClick] by default, picks the datum's label
 */

const FONT_SIZE = 12;
const USUAL_MARGIN = 50;
const MOST_SVG_MARKS = 4000;

/** @type {Chart[]} */
const charts = [];

/** @param {HTMLElement} element */
function titleOf(element) {
    const headings = [element.closest("figure")?.querySelector("h3"), element.closest(".panel")?.querySelector("h4")];
    return headings.flatMap((heading) => heading?.textContent ?? []).join(": ");
}

export class Chart {
    /** @type {Rendering | undefined} */
    #shown;
    #room = 0;
    #queue = Promise.resolve();
    #waiting = false;

    /**
     * @param {HTMLElement} element
     * @param {Definition} definition
     */
    constructor(element, { spec, onClick }) {
        this.spec = spec;
        this.onClick = onClick;
        this.plot = add(element, "div", { className: "plot", role: "img", ariaLabel: titleOf(element) });
        this.plot.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && hideTooltip());
        addExport(element, titleOf(element), spec);
        new ResizeObserver(() => requestAnimationFrame(() => this.fitWidth())).observe(this.plot);
        onPick((earlier) => {
            const changed = [earlier, pickedLabel()];
            if (this.#shown?.data.some(({ label }) => label !== undefined && changed.includes(label))) this.redraw();
        });
    }

    /** Calls that come while one is waiting share its drawing. */
    redraw() {
        if (!this.#waiting) this.#queue = this.#queue.then(() => this.#draw());
        this.#waiting = true;
        return this.#queue;
    }

    fitWidth() {
        if (this.plot.clientWidth > 0 && this.plot.clientWidth !== this.#room) this.redraw();
    }

    async #draw() {
        this.#waiting = false;
        this.#room = this.plot.clientWidth;
        const look = { room: this.#room, fontSize: FONT_SIZE, grey: false, picked: pickedLabel() };
        const rendering = await render(this.spec, look, this.#shown?.margin ?? USUAL_MARGIN);
        const { view, data } = rendering;
        const holder = document.createElement("div");
        await view.renderer(data.length > MOST_SVG_MARKS ? "canvas" : "svg").initialize(holder).runAsync();
        this.#listen(view);
        this.#shown?.view.finalize();
        this.#shown = rendering;
        this.plot.replaceChildren(holder);
    }

    /** @param {Rendering["view"]} view */
    #listen(view) {
        view.addEventListener("pointermove", (/** @type {MouseEvent} */ event, /** @type {Datum | undefined} */ item) => {
            showTooltip(item?.datum?.tip, event);
            this.plot.style.cursor = item?.datum?.tip && (this.onClick || item.datum.label) ? "pointer" : "";
        });
        view.addEventListener("click", (/** @type {MouseEvent} */ event, /** @type {Datum | undefined} */ item) => {
            const datum = item?.mark?.role === "mark" ? item.datum : undefined;
            showTooltip(datum?.tip, event);
            if (this.onClick) this.onClick(datum, event);
            else pick(datum?.label);
        });
    }
}

/**
 * @param {HTMLElement} element
 * @param {Definition} definition
 */
export async function addChart(element, definition) {
    const chart = new Chart(element, definition);
    charts.push(chart);
    await chart.redraw();
    return chart;
}

export function fitAllCharts() {
    for (const chart of charts) chart.fitWidth();
}
