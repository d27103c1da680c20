/** The fitted maps, and what they say about the reader's selection. */
import { groupBy, indices, sum } from "#web/arrays.js";
import { Grid } from "./view_grid.js";

/**
 * @import { Table } from "#web/table.js"
 * @import { View } from "#web/view.js"
 * @import { Spot } from "./view_grid.js"
 *
 * @typedef {{spot: Spot, index?: number}} Choice a spot, or the row of a table that sits on it
 * @typedef {{map: "members" | "items" | "groups", choices: Choice[]}} Selection two choices only of groups
 * @typedef {{name: string, share: (spot: Spot) => number, answer: (spot: Spot) => number}} Mix
 */

/** Members, items or groups, on their map. */
export class Side {
    /**
     * @param {View} view
     * @param {string} noun
     */
    constructor(view, noun) {
        /** @type {Table} */
        this.table = view.table(`${noun}s`);
        this.info = view.tables.find(({ name }) => name === `${noun}-info`) ?? this.table.filter(() => false);
        this.grid = new Grid(view.part(`${noun}-umatrix`));
        this.labels = this.table.texts("label");
        const spots = this.grid.place(this.table);
        this.placed = spots.flatMap((spot, index) => (spot ? [{ spot, index, label: this.labels[index] }] : []));
        this.residents = groupBy(this.placed, ({ spot }) => spot);
        /** The columns of `info` that say more than the label. */
        this.details = this.info.nRows ? this.info.names.filter((name) => name !== "label") : [];
    }

    /**
     * @param {number} index
     * @returns {import("#web/tooltip.js").Tip}
     */
    tip(index) {
        return ["label", ...this.details].map((name) => [name, name === "label" ? this.labels[index] : this.info.column(name)[index]]);
    }
}

export class Model {
    /** @param {View} view */
    constructor(view) {
        this.view = view;
        this.members = new Side(view, "member");
        this.items = new Side(view, "item");
        this.groups = view.tables.some(({ name }) => name === "groups") ? new Side(view, "group") : undefined;
        this.map = view.part("map");
        this.counts = view.part("member-counts");
    }

    /**
     * In standard deviations from the item's mean.
     * @param {Spot} member
     * @param {Spot} item
     */
    answer(member, item) {
        return this.map.at(member.row, member.column, item.row, item.column);
    }

    /**
     * The share of a spot of the member map in the mix at a spot of the group map.
     * @param {Spot} group
     * @param {Spot} member
     */
    share(group, member) {
        return this.view.part("group-map").at(group.row, group.column, member.row, member.column);
    }

    /**
     * A group's own mix of members, or else the one that the group map has at the spot.
     * @param {Choice} choice
     * @returns {Mix}
     */
    mix({ spot, index }) {
        const [shares, answers] = ["group-distributions", "group-answers"].map((name) => this.view.part(name));
        const table = this.groups?.table;
        if (index !== undefined && table?.nRows === table?.totalRows && shares.steps[0] === 1 && answers.steps[0] === 1) {
            return {
                name: this.groups?.labels[index] ?? "",
                share: ({ row, column }) => shares.at(index, row, column),
                answer: ({ row, column }) => answers.at(index, row, column),
            };
        }
        const { spots } = this.members.grid;
        const weights = spots.map((member) => this.share(spot, member));
        const means = new Map(this.items.grid.spots.map((item) =>
            [item, sum(indices(spots.length).map((node) => weights[node] * this.answer(spots[node], item))) / sum(weights)]));
        return {
            name: index === undefined ? "a group at the marked spot" : `groups like ${this.groups?.labels[index]}`,
            share: (member) => this.share(spot, member),
            answer: (item) => means.get(item) ?? NaN,
        };
    }

    /**
     * The groups of a member. They are the first detail, separated by bars.
     * @param {number} index
     */
    groupsOf(index) {
        const { info, details } = this.members;
        return details.length ? String(info.column(details[0])[index] ?? "").split("|").map((name) => name.trim()) : [];
    }

    /**
     * An item's wording, or else its label.
     * @param {number} index
     */
    wording(index) {
        const column = this.view.settings["item-text"];
        return String((column && this.items.info.column(column)[index]) || this.items.labels[index]);
    }
}
