/** Orders the nodes within the layers of a diagram so that few edges cross. */
import { mean } from "#web/arrays.js";

/**
 * @typedef {{x: number, layer: number}} Placed `x` runs from 0 to 1
 * @typedef {{from: Placed, to: Placed}} Span
 */

const SWEEPS = 8;
const NODE_REACH = 0.045;
const CROSSINGS_PER_COLLISION = 3;
const MOST_SWAP_PASSES = 4;

/** @param {Placed[]} layer */
function spread(layer) {
    layer.forEach((node, place) => (node.x = (place + 0.5) / layer.length));
}

/**
 * @param {Span} span
 * @param {Placed} node
 */
function side({ from, to }, node) {
    return Math.sign((to.x - from.x) * (node.layer - from.layer) - (to.layer - from.layer) * (node.x - from.x));
}

/**
 * @param {Span[]} some
 * @param {Span[]} all
 */
function countCrossings(some, all) {
    let count = 0;
    for (const a of some) for (const b of all) if (side(a, b.from) * side(a, b.to) < 0 && side(b, a.from) * side(b, a.to) < 0) count++;
    return count;
}

/**
 * An edge that runs behind a node seems to end there.
 * @param {Span[]} spans
 * @param {Placed[]} nodes
 */
function countCollisions(spans, nodes) {
    let count = 0;
    for (const { from, to } of spans) {
        for (const { x, layer } of nodes) {
            const along = (layer - from.layer) / (to.layer - from.layer);
            if (along > 0 && along < 1 && Math.abs(from.x + along * (to.x - from.x) - x) < NODE_REACH) count++;
        }
    }
    return count;
}

/**
 * Moves each node towards its neighbours (Sugiyama, Tagawa and Toda 1981), and keeps the best sweep.
 * @param {Placed[][]} layers
 * @param {Span[]} spans
 * @param {(node: Placed) => Span[]} spansOf
 */
function sweep(layers, spans, spansOf) {
    let best = { crossings: Infinity, layers };
    for (let round = 0; round < SWEEPS; round++) {
        for (const layer of round % 2 ? [...layers].reverse() : layers) {
            const pull = new Map(layer.map((node) => [node, mean([node.x, ...spansOf(node).map(({ from, to }) => (from === node ? to : from).x)])]));
            spread(layer.sort((a, b) => Number(pull.get(a)) - Number(pull.get(b))));
        }
        const crossings = countCrossings(spans, spans);
        if (crossings < best.crossings) best = { crossings, layers: layers.map((layer) => [...layer]) };
    }
    return best.layers;
}

/**
 * @param {Placed[]} layer
 * @param {Placed[]} nodes of all layers
 * @param {Span[]} spans
 * @param {(node: Placed) => Span[]} spansOf
 */
function swapPairs(layer, nodes, spans, spansOf) {
    let gained = false;
    for (const [place, a] of layer.entries()) {
        for (const b of layer.slice(0, place)) {
            const own = [...spansOf(a), ...spansOf(b)];
            const cost = () => countCrossings(own, spans) + CROSSINGS_PER_COLLISION * (countCollisions(own, nodes) + countCollisions(spans, [a, b]));
            const before = cost();
            [a.x, b.x] = [b.x, a.x];
            if (cost() < before) gained = true;
            else [a.x, b.x] = [b.x, a.x];
        }
    }
    return gained;
}

/**
 * Sets each node's `x` and `layer`.
 * @param {Placed[][]} given
 * @param {Span[]} spans
 */
export function arrangeLayers(given, spans) {
    given.forEach((layer, index) => layer.forEach((node) => (node.layer = index)));
    given.forEach(spread);
    const touching = new Map(given.flat().map((node) => [node, spans.filter(({ from, to }) => from === node || to === node)]));
    const spansOf = (/** @type {Placed} */ node) => touching.get(node) ?? [];
    const layers = sweep(given.map((layer) => [...layer]), spans, spansOf);
    layers.forEach(spread);
    for (let pass = 0; pass < MOST_SWAP_PASSES; pass++) {
        if (!layers.map((layer) => swapPairs(layer, layers.flat(), spans, spansOf)).includes(true)) break;
    }
}
