import { indices } from "#web/arrays.js";

/** @typedef {number | string | null} Cell */

export class Table {
    /**
     * @param {string} name
     * @param {[string, Cell[]][]} columns
     */
    constructor(name, columns) {
        this.name = name;
        this.columns = new Map(columns);
        this.names = [...this.columns.keys()];
        this.nRows = columns[0]?.[1].length ?? 0;
        /** Before the table was cut down to fit the page. */
        this.totalRows = this.nRows;
        this.totalColumns = columns.length;
        /** @type {Table} The table of which this is one facet: scales come from it. */
        this.whole = this;
    }

    /** @param {string} name */
    has(name) {
        return this.columns.has(name);
    }

    /** @param {string} name */
    column(name) {
        const cells = this.columns.get(name);
        if (!cells) throw new Error(`the table ${this.name} has no column ${name}`);
        return cells;
    }

    /** @param {string} name */
    numbers(name) {
        return this.column(name).map((cell) => (cell === null || cell === "" ? NaN : Number(cell)));
    }

    /** @param {string} name */
    texts(name) {
        return this.column(name).map((cell) => String(cell ?? ""));
    }

    /** @param {string} name */
    isNumeric(name) {
        return this.column(name).every((cell) => typeof cell !== "string");
    }

    /** @param {(row: number) => boolean} keep */
    filter(keep) {
        const rows = indices(this.nRows).filter(keep);
        return new Table(this.name, [...this.columns].map(([name, cells]) => [name, rows.map((row) => cells[row])]));
    }

    /**
     * Adds the columns that this table lacks.
     * @param {Table} other with the same rows
     */
    join(other) {
        if (other.nRows !== this.nRows) throw new Error(`the tables ${this.name} and ${other.name} differ in length`);
        const added = [...other.columns].filter(([name]) => !this.has(name));
        return Object.assign(new Table(this.name, [...this.columns, ...added]), { totalRows: this.totalRows });
    }
}

/**
 * @param {string} name
 * @param {[string, Cell[]][]} columns
 */
export function makeTable(name, columns) {
    return new Table(name, columns);
}
