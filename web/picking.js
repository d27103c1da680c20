/** The one label that the reader has picked out, in every chart and table. */

/** @type {string | undefined} */
let picked;

/** @type {((earlier: string | undefined) => unknown)[]} */
const listeners = [];

export function pickedLabel() {
    return picked;
}

/**
 * Picking the picked label lets it go.
 * @param {string | undefined} label
 */
export function pick(label) {
    const earlier = picked;
    picked = label === picked ? undefined : label;
    if (picked !== earlier) for (const listener of listeners) listener(earlier);
}

/** @param {(earlier: string | undefined) => unknown} listener */
export function onPick(listener) {
    listeners.push(listener);
}
