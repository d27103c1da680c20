import { addPairs } from "#web/dom.js";
import { formatValue } from "#web/format.js";

/** @typedef {[string, import("#web/format.js").Value][]} Tip */

const GAP = 14;

/** @type {HTMLElement | undefined} */
let shown;

export function hideTooltip() {
    shown?.remove();
}

/**
 * @param {Tip | (() => Tip) | undefined} tip
 * @param {MouseEvent} pointer
 */
export function showTooltip(tip, { clientX, clientY }) {
    hideTooltip();
    if (!tip) return;
    const filled = (typeof tip === "function" ? tip() : tip).filter(([, value]) => value !== null && value !== "");
    shown = addPairs(document.body, "pairs tooltip", filled.map(([name, value]) => [name, formatValue(value)]));
    const { offsetWidth, offsetHeight } = shown;
    const fitsBelow = clientY + GAP + offsetHeight < innerHeight;
    shown.style.left = `${Math.max(0, Math.min(clientX + GAP, document.documentElement.clientWidth - offsetWidth - 4))}px`;
    shown.style.top = `${Math.max(0, fitsBelow ? clientY + GAP : clientY - GAP - offsetHeight)}px`;
}

addEventListener("scroll", hideTooltip, { passive: true });
