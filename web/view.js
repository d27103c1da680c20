import { indices } from "#web/arrays.js";

/**
 * @import { Density } from "#web/content.js"
 * @import { Part } from "#web/part.js"
 * @import { Table } from "#web/table.js"
 *
 * @typedef {object} Request
 * @property {string} kind
 * @property {Table[]} [tables]
 * @property {Part[]} [parts]
 * @property {Record<string, string | undefined>} [settings]
 * @property {(Density | null)[]} [densities] one for each table
 */

const MOST_IN_TOOLTIP = 12;

/**
 * @template {{name: string}} T
 * @param {T[]} items
 * @param {string} name
 */
export function named(items, name) {
    const found = items.find((item) => item.name === name);
    if (!found) throw new Error(`the view has no table or part ${name}`);
    return found;
}

/** What a kind of view is given to draw. */
export class View {
    /** @param {Request} request */
    constructor({ kind, tables = [], parts = [], settings = {}, densities = [] }) {
        this.kind = kind;
        this.tables = tables;
        this.parts = parts;
        this.settings = settings;
        this.densities = densities;
    }

    /** @param {string} name */
    table(name) {
        return named(this.tables, name);
    }

    /** @param {string} name */
    part(name) {
        return named(this.parts, name);
    }

    /**
     * A copy with other settings.
     * @param {Record<string, string | undefined>} settings
     */
    with(settings) {
        return new View({ ...this, settings: { ...this.settings, ...settings } });
    }

    /** @param {string} setting */
    flag(setting) {
        return this.settings[setting] === "true";
    }

    /** @param {string} setting */
    list(setting) {
        const text = this.settings[setting];
        return text ? text.split(/(?<!\\),/).map((item) => item.replaceAll("\\,", ",")) : [];
    }

    /**
     * The columns that a setting lists.
     * @param {string} setting
     */
    columns(setting, table = this.tables[0]) {
        const whole = this.settings[setting];
        if (whole && table.has(whole)) return [whole];
        return this.list(setting).flatMap((item) =>
            item.endsWith("*") && !table.has(item) ? table.names.filter((name) => name.startsWith(item.slice(0, -1))) : [item]);
    }

    /**
     * The columns that a setting lists, or else the numeric ones that no other setting has taken.
     * @param {string} setting
     */
    valueColumns(setting, table = this.tables[0]) {
        if (this.settings[setting]) return this.columns(setting, table);
        const roles = ["label", "x", "low", "high", "color", "size", "series", "facet"];
        const taken = new Set(["label", ...roles.flatMap((role) => this.columns(role, table))]);
        return table.names.filter((name) => !taken.has(name) && table.isNumeric(name));
    }

    /** The rows' labels, if they have any. */
    labels(table = this.tables[0]) {
        const name = this.settings.label;
        if (name && (table.has(name) || table === this.tables[0])) return table.texts(name);
        return table.has("label") ? table.texts("label") : undefined;
    }

    /**
     * A datum for each row, with its `row`, `label` and `tip`.
     * @param {Table} table
     */
    rows(table) {
        const labels = this.labels(table);
        const listed = this.columns("tooltip", table).filter((name) => table.has(name));
        const shown = listed.length ? listed : table.names.slice(0, MOST_IN_TOOLTIP);
        return indices(table.nRows).map((row) => ({
            row,
            label: labels?.[row],
            tip: () => shown.map((name) => [name, table.column(name)[row]]),
        }));
    }
}
