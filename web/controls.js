/** What a view puts around its charts. */
import { add, addProse } from "#web/dom.js";
import { formatNumber } from "#web/format.js";

/**
 * The row that neighbours of one class share.
 * @param {HTMLElement} element
 * @param {string} className
 */
function rowIn(element, className) {
    const last = element.lastElementChild;
    return last?.classList.contains(className) ? last : add(element, "div", { className });
}

/**
 * Panels that follow each other stand side by side, as far as there is room.
 * @param {HTMLElement} element
 * @param {string} [title]
 */
export function addPanel(element, title) {
    const panel = add(rowIn(element, "panels"), "div", { className: "panel" });
    if (title) add(panel, "h4", {}, title);
    return panel;
}

/**
 * A note that follows a chart goes between it and its menu for export.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function addNote(element, text) {
    const last = element.lastElementChild;
    const note = Object.assign(addProse(element, "p", text), { className: "note" });
    if (last?.matches(".export")) last.before(note);
    return note;
}

/**
 * @param {HTMLElement} element
 * @param {string} title
 */
export function addControl(element, title) {
    return add(rowIn(element, "controls"), "label", {}, title);
}

/**
 * @param {HTMLElement} element
 * @param {string} title
 * @param {{choices: string[], value?: string}} options
 * @param {(choice: string, index: number) => unknown} onChange
 */
export function addSelect(element, title, { choices, value = choices[0] }, onChange) {
    const select = add(addControl(element, title), "select", { ariaLabel: title });
    for (const choice of choices) add(select, "option", {}, choice);
    select.selectedIndex = choices.indexOf(value);
    select.addEventListener("change", () => onChange(choices[select.selectedIndex], select.selectedIndex));
    return select;
}

/**
 * @param {HTMLElement} element
 * @param {string} title
 * @param {{min: number, max: number, step: number, value: number}} range
 * @param {(value: number) => unknown} onChange
 */
export function addSlider(element, title, { min, max, step, value }, onChange) {
    const control = addControl(element, title);
    const slider = add(control, "input", { type: "range", min: `${min}`, max: `${max}`, step: `${step}`, value: `${value}` });
    const shown = add(control, "output", {}, formatNumber(value));
    slider.addEventListener("input", () => {
        shown.value = formatNumber(slider.valueAsNumber);
        onChange(slider.valueAsNumber);
    });
    return slider;
}

/**
 * @param {HTMLElement} element
 * @param {string} title
 * @param {() => unknown} onClick
 */
export function addButton(element, title, onClick) {
    return add(rowIn(element, "controls"), "button", { type: "button", onclick: onClick }, title);
}
