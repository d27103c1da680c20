/** @param {number} count */
export function indices(count) {
    return Array.from({ length: count }, (_, index) => index);
}

/**
 * In order of first appearance.
 * @template T
 * @param {Iterable<T>} values
 */
export function distinct(values) {
    return [...new Set(values)];
}

/**
 * The least and the greatest of the finite values, or [0, 1] if there are none.
 * @param {Iterable<number>} values
 * @returns {[number, number]}
 */
export function extent(values) {
    let [least, most] = [Infinity, -Infinity];
    for (const value of values) {
        if (!Number.isFinite(value)) continue;
        least = Math.min(least, value);
        most = Math.max(most, value);
    }
    return least <= most ? [least, most] : [0, 1];
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
    return Math.min(most, Math.max(least, value));
}

/** @param {number[]} values */
export function sum(values) {
    return values.reduce((total, value) => total + value, 0);
}

/** @param {number[]} values */
export function mean(values) {
    return sum(values) / values.length;
}

/**
 * @template T, Key
 * @param {T[]} items
 * @param {(item: T) => Key} keyOf
 */
export function groupBy(items, keyOf) {
    /** @type {Map<Key, T[]>} */
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.get(key)?.push(item)) groups.set(key, [item]);
    }
    return groups;
}

/**
 * At most `limit` of the items, evenly spaced.
 * @template T
 * @param {T[]} items
 * @param {number} limit
 */
export function thinned(items, limit) {
    return items.length <= limit ? items : indices(limit).map((i) => items[Math.floor((i * items.length) / limit)]);
}

const collator = new Intl.Collator("en", { numeric: true });

/**
 * Numbers by size, text as people sort it (q2 before q10), and empty cells last.
 * @param {number | string | null} a
 * @param {number | string | null} b
 */
export function compareCells(a, b) {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b));
}
