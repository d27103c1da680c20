/** One mode's classes as a graph: which bundles each has, and which classes lie directly under it. */
import { groupBy, indices } from "#web/arrays.js";

/**
 * @import { Table } from "#web/table.js"
 *
 * @typedef {object} Node a class, or a bundle if it has no `members`
 * @property {number} number
 * @property {number[]} bundles
 * @property {number} size
 * @property {string} [members]
 * @property {number} support NaN if unknown
 * @property {number} x
 * @property {number} layer
 *
 * @typedef {{from: Node, to: Node, support: number}} Edge `from` is further from the bundles
 */

/**
 * @param {Node} inner
 * @param {Node} outer
 */
export function liesWithin(inner, outer) {
    return inner.bundles.every((bundle) => outer.bundles.includes(bundle));
}

/** @param {Table} table */
export function supportsOf(table) {
    return table.has("support") ? table.numbers("support") : Array(table.nRows).fill(NaN);
}

export class Hierarchy {
    /** @type {Map<number, {from: Node, to: Node, support: number}[]>} by the number of `from` */
    #relations;

    /**
     * @param {string} mode
     * @param {Table} allClasses
     * @param {Table} allImplications
     */
    constructor(mode, allClasses, allImplications) {
        const [classes, implications] = [allClasses, allImplications].map((table) => {
            const modes = table.texts("mode");
            return table.filter((row) => modes[row] === mode);
        });
        const [numbers, sizes, supports] = [classes.numbers("class"), classes.numbers("size"), supportsOf(classes)];
        const members = classes.texts("members");
        this.mode = mode;
        /** @type {Node[]} largest first */
        this.classes = classes.texts("bundles").map((text, row) => ({
            number: numbers[row],
            bundles: text.split("+").map(Number).filter(Boolean),
            size: sizes[row],
            members: members[row],
            support: supports[row],
            x: 0,
            layer: 0,
        })).sort((a, b) => b.size - a.size);

        const byNumber = new Map(this.classes.map((node) => [node.number, node]));
        const ends = ["if_class", "then_class"].map((name) => implications.numbers(name));
        const relations = supportsOf(implications).flatMap((support, row) => {
            const [a, b] = ends.map((column) => byNumber.get(column[row]));
            if (!a || !b) return [];
            return [liesWithin(a, b) ? { from: b, to: a, support } : { from: a, to: b, support }];
        });
        this.#relations = groupBy(relations, ({ from }) => from.number);
    }

    /**
     * The weakest step of the strongest chain of listed implications between two classes.
     * @param {Node} from
     * @param {Node} to
     * @param {Map<Node, number>} known
     * @returns {number}
     */
    #supportBetween(from, to, known = new Map([[to, 1]])) {
        if (!known.has(from)) {
            const steps = (this.#relations.get(from.number) ?? []).filter((step) => liesWithin(to, step.to));
            const chains = steps.map((step) => Math.min(step.support, this.#supportBetween(step.to, to, known)));
            known.set(from, chains.length ? Math.max(...chains) : NaN);
        }
        return Number(known.get(from));
    }

    /**
     * The Hasse diagram of the `limit` largest classes that have a bundle.
     * @param {number} limit
     * @param {number[]} linked bundles that need a node whether or not a drawn class has them
     */
    diagram(limit, linked) {
        const drawn = this.classes.filter(({ bundles }) => bundles.length > 0).slice(0, limit).sort((a, b) => a.bundles.length - b.bundles.length);
        const numbers = [...new Set([...linked, ...drawn.flatMap(({ bundles }) => bundles)])].sort((a, b) => a - b);
        /** @type {Node[]} */
        const bundles = numbers.map((number) => ({ number, bundles: [number], size: 0, support: NaN, x: 0, layer: 0 }));
        /** @type {Edge[]} */
        const edges = [];
        /** @type {Map<Node, number>} */
        const heights = new Map();
        for (const from of drawn) {
            const under = [...heights.keys()].filter((node) => liesWithin(node, from));
            const next = under.filter((node) => !under.some((other) => other !== node && liesWithin(node, other)));
            const direct = bundles.filter((node) => liesWithin(node, from) && !next.some((other) => liesWithin(node, other)));
            edges.push(...next.map((to) => ({ from, to, support: Number.isNaN(from.support) ? NaN : this.#supportBetween(from, to) })));
            edges.push(...direct.map((to) => ({ from, to, support: from.support })));
            heights.set(from, Math.max(0, ...next.map((node) => Number(heights.get(node)) + 1)));
        }
        const levels = indices(Math.max(-1, ...heights.values()) + 1).map((height) => drawn.filter((node) => heights.get(node) === height));
        return { drawn, bundles, levels, edges };
    }
}
