/** @typedef {number | string | boolean | null} Value */

/**
 * Whole numbers in full, and others to `digits` significant digits.
 * @param {number} number
 */
export function formatNumber(number, digits = 4) {
    const size = Math.abs(number);
    if (!Number.isFinite(number)) return "";
    if (size === 0) return "0";
    if (size >= 1e12 || size < 1e-4) return Number(number.toPrecision(digits)).toExponential().replaceAll("-", "−");
    const wholeDigits = Math.floor(Math.log10(size)) + 1;
    const text = String(Number(number.toPrecision(Math.max(digits, wholeDigits)))).replace("-", "−");
    // Years look wrong with a separator.
    return size < 1e4 ? text : text.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** @param {Value | undefined} value */
export function formatValue(value) {
    if (typeof value === "number") return formatNumber(value);
    if (typeof value === "boolean") return value ? "yes" : "no";
    return value ?? "";
}

/** @param {number} count */
export function formatCount(count) {
    return count.toLocaleString("en");
}

/**
 * @param {string} text
 * @param {number} length
 */
export function shorten(text, length) {
    const letters = [...text];
    return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

/** @param {string} text */
export function capitalised(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}
