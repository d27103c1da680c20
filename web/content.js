/** Reads the result that src/report/content.c wrote into the page. */
import { Part } from "#web/part.js";
import { Table } from "#web/table.js";

/**
 * @typedef {[string, import("#web/format.js").Value][]} Pairs
 * @typedef {{type: keyof ARRAYS, base64: string}} Encoded
 * @typedef {{size: number, x: [number, number], y: [number, number], counts: number[]}} Density
 *
 * @typedef {object} StoredView
 * @property {string} kind
 * @property {string | null} title
 * @property {string | null} caption
 * @property {string[]} tables
 * @property {string[]} parts
 * @property {[string, string | null][]} settings
 * @property {(Density | null)[]} densities
 *
 * @typedef {object} Content
 * @property {{name: string, title: string, question: string | null, citations: string[], outputs: [string, string | null][]}} method
 * @property {string} version
 * @property {boolean} isPrediction
 * @property {string | null} command
 * @property {Pairs} options
 * @property {Pairs} input
 * @property {Pairs} statistics
 * @property {string[]} warnings
 * @property {string[]} findings
 * @property {string[]} procedure
 * @property {{name: string, count: number, columns: string[]}[]} roles
 * @property {Table[]} tables
 * @property {Part[]} parts
 * @property {StoredView[]} views
 */

const ARRAYS = { uint8: Uint8Array, float32: Float32Array, float64: Float64Array };

/** @param {Encoded} encoded */
function decodeNumbers({ type, base64 }) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return Array.from(new ARRAYS[type](bytes.buffer));
}

/**
 * Vega groups data in plain objects, where a label such as "constructor" is taken. An invisible
 * word joiner sets it apart.
 * @param {string} text
 */
function unreserved(text) {
    return text in Object.prototype ? `${text}\u2060` : text;
}

/** @param {{name: string, totalRows: number, totalColumns: number, columns: {name: string, levels?: string[], values: Encoded}[]}} stored */
function decodeTable({ name, totalRows, totalColumns, columns }) {
    const table = new Table(name, columns.map((column) => {
        const levels = column.levels?.map(unreserved);
        const cells = decodeNumbers(column.values).map((value) => (Number.isNaN(value) ? null : (levels?.[value] ?? value)));
        return [unreserved(column.name), cells];
    }));
    return Object.assign(table, { totalRows, totalColumns });
}

/** @param {{name: string, fullShape: number[], steps: number[], values?: Encoded, labels?: string[]}} stored */
function decodePart(stored) {
    const values = stored.values ? decodeNumbers(stored.values) : [];
    return new Part({ ...stored, values, labels: stored.labels?.map(unreserved) ?? [] });
}

/** @returns {Content} */
export function readContent() {
    const stored = JSON.parse(document.getElementById("content")?.textContent ?? "");
    for (const view of stored.views) {
        for (const density of view.densities) if (density) density.counts = decodeNumbers(density.counts);
        for (const setting of view.settings) setting[1] &&= unreserved(setting[1]);
    }
    return { ...stored, tables: stored.tables.map(decodeTable), parts: stored.parts.map(decodePart) };
}
