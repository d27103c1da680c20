/** Greedy placement of labels, so that none covers another or, where it can be helped, a point. */
import { shorten } from "#web/format.js";
import { INK, SOFT_INK, textWidth } from "#web/theme.js";

/**
 * @typedef {{x: number, y: number, text?: string, radius?: number, strong?: boolean, needed?: boolean, datum?: object}} Anchor in pixels
 * @typedef {{x: number, y: number, halfWidth: number, halfHeight: number}} Box
 * @typedef {{width: number, height: number, fontSize: number}} Area
 */

const DIRECTIONS = [[1, 0], [-1, 0], [0, -1], [0, 1], [0.8, -0.8], [-0.8, -0.8], [0.8, 0.8], [-0.8, 0.8]];
const DISTANCES = [2, 12, 24];
const USUAL_RADIUS = 4;
const LONGEST = 28;
const MOST_TRIED = 400;

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
    return Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;
}

/**
 * The places for a label, nearest first, each with the end of its leader line.
 * @param {Anchor} anchor
 * @param {string} text
 * @param {Area} area
 */
function candidates({ x, y, radius = USUAL_RADIUS, strong }, text, { width, height, fontSize }) {
    const halfWidth = (textWidth(text, fontSize) * (strong ? 1.1 : 1)) / 2 + 1.5;
    const halfHeight = fontSize * 0.58;
    return DISTANCES.flatMap((distance) => DIRECTIONS.map(([across, down]) => {
        const [endX, endY] = [x + across * (radius + distance), y + down * (radius + distance)];
        const centre = { x: endX + Math.sign(across) * halfWidth, y: endY + Math.sign(down) * halfHeight };
        const leader = { x: (x + endX) / 2, y: (y + endY) / 2, halfWidth: Math.abs(x - endX) / 2, halfHeight: Math.abs(y - endY) / 2 };
        return { ...centre, halfWidth, halfHeight, endX, endY, leader, far: distance > DISTANCES[0] };
    })).filter((box) => box.x >= halfWidth && box.x <= width - halfWidth && box.y >= halfHeight && box.y <= height - halfHeight);
}

/**
 * Labels the anchors that have text, as far as there is room; the first come first. A `strong` one is
 * bold; it, or a `needed` one, may cover points if it must.
 * @param {Anchor[]} anchors
 * @param {Area} area
 */
function placeLabels(anchors, area) {
    const points = anchors.map(({ x, y, radius = USUAL_RADIUS }) => ({ x, y, halfWidth: 0.8 * radius, halfHeight: 0.8 * radius }));
    /** @type {(ReturnType<typeof candidates>[number] & {text: string, anchor: Anchor})[]} */
    const placed = [];
    /** @type {Box[]} The labels, and their leader lines. */
    const taken = [];
    for (const anchor of anchors.filter(({ text }) => text).slice(0, MOST_TRIED)) {
        const text = shorten(anchor.text ?? "", LONGEST);
        const free = candidates(anchor, text, area).filter((box) => !taken.some((other) => overlap(box, other) || (box.far && overlap(box.leader, other))));
        const covered = free.map((place) => points.filter((point) => overlap(place, point)).length);
        const box = free[covered.indexOf(anchor.strong || anchor.needed ? Math.min(...covered) : 0)];
        if (!box) continue;
        placed.push({ ...box, text, anchor });
        taken.push(box, ...(box.far ? [box.leader] : []));
    }
    return placed;
}

/**
 * Vega-Lite layers that draw what placeLabels() places. A label carries its anchor's `datum`.
 * @param {Anchor[]} anchors
 * @param {Area} area
 * @returns {import("#web/render.js").Spec[]}
 */
export function labelLayers(anchors, area) {
    const values = placeLabels(anchors, area).map(({ anchor, ...box }) => ({ ...anchor.datum, box, anchor }));
    const at = (/** @type {string} */ path) => ({ expr: `datum.${path}` });
    const text = {
        type: "text",
        x: at("box.x"),
        y: at("box.y"),
        text: at("box.text"),
        fontSize: area.fontSize,
        fontWeight: { expr: "datum.anchor.strong ? 'bold' : 'normal'" },
    };
    const leader = { x: { value: at("anchor.x") }, y: { value: at("anchor.y") }, x2: { value: at("box.endX") }, y2: { value: at("box.endY") } };
    return [
        { data: { values: values.filter(({ box }) => box.far) }, mark: { type: "rule", color: SOFT_INK, strokeWidth: 0.6 }, encoding: leader },
        { data: { values }, mark: { ...text, color: "white", stroke: "white", strokeWidth: 3, strokeJoin: "round", opacity: 0.85 } },
        { name: "labels", data: { values }, mark: { ...text, color: INK } },
    ];
}
