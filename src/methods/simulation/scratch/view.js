/** The grain and its groove, as shaded solids that the reader can turn. */
import { extent, indices } from "#web/arrays.js";
import { addChart } from "#web/chart.js";
import { addPanel, addSlider } from "#web/controls.js";
import { formatNumber } from "#web/format.js";
import { registerView } from "#web/registry.js";
import { INK, toGrey } from "#web/theme.js";

/**
 * @import { Table } from "#web/table.js"
 * @import { Look } from "#web/theme.js"
 * @typedef {number[]} Point
 * @typedef {{part: string, corners: Point[]}} Piece
 * @typedef {{turn: number, tilt: number}} Camera in degrees
 */

/** @type {Record<string, number[]>} */
const COLOURS = { "new grain": [86, 180, 233], "worn grain": [86, 180, 233], workpiece: [214, 206, 192], aggregate: [190, 140, 70] };
const FACES = [[1, 2, 3, 0], [0, 2, 3, 1], [0, 1, 3, 2], [0, 1, 2, 3]];
const LIGHT = [-0.37, 0.74, 0.56];
const MOST_HEIGHT = 300;

/** @type {(a: Point, b: Point) => Point} */
const minus = (a, b) => a.map((value, k) => value - b[k]);
/** @type {(a: Point, b: Point) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Point, b: Point) => Point} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/**
 * @param {Table} table
 * @returns {Piece[]}
 */
function readPieces(table) {
    const columns = indices(4).map((corner) => ["x", "y", "z"].map((axis) => table.numbers(`${axis}${corner + 1}`)));
    return table.texts("part").map((part, row) => ({ part, corners: columns.map((corner) => corner.map((axis) => axis[row])) }));
}

/**
 * The faces that no two pieces share, each with the corner behind it.
 * @param {Piece[]} pieces
 */
function outerFaces(pieces) {
    /** @type {Map<string, Piece>} */
    const faces = new Map();
    for (const { part, corners } of pieces) {
        for (const face of FACES.map((order) => order.map((corner) => corners[corner]))) {
            const key = face.slice(0, 3).map(String).sort().join();
            if (!faces.delete(key)) faces.set(key, { part, corners: face });
        }
    }
    return [...faces.values()];
}

/**
 * To the right, upwards and towards the reader.
 * @param {Point} point
 * @param {Camera} camera
 */
function project([x, y, z], camera) {
    const [turn, tilt] = [camera.turn, camera.tilt].map((degrees) => (degrees * Math.PI) / 180);
    const away = x * Math.sin(turn) + y * Math.cos(turn);
    return [x * Math.cos(turn) - y * Math.sin(turn), z * Math.cos(tilt) + away * Math.sin(tilt), z * Math.sin(tilt) - away * Math.cos(tilt)];
}

/**
 * The faces that are turned to the reader, the farthest first.
 * @param {Piece[]} faces
 * @param {Camera} camera
 */
function shade(faces, camera) {
    return faces.flatMap(({ part, corners }) => {
        const [a, b, c, behind] = corners.map((corner) => project(corner, camera));
        const normal = cross(minus(b, a), minus(c, a));
        const outwards = -Math.sign(dot(normal, minus(behind, a))) / Math.hypot(...normal);
        if (!(outwards * normal[2] > 0)) return [];
        const brightness = 0.68 + 0.36 * outwards * dot(normal, LIGHT);
        return [{ part, triangle: [a, b, c], nearness: a[2] + b[2] + c[2], fill: `rgb(${COLOURS[part].map((level) => Math.round(level * brightness))})` }];
    }).sort((a, b) => a.nearness - b.nearness);
}

/**
 * @param {Piece[]} faces
 * @param {Piece[]} frame the faces that fix the scale
 * @param {Camera} camera
 * @param {Look} look
 */
function solidSpec(faces, frame, camera, look) {
    const points = frame.flatMap(({ corners }) => corners.map((corner) => project(corner, camera)));
    const [[left, right], [bottom, top]] = [0, 1].map((axis) => extent(points.map((point) => point[axis])));
    const scale = Math.min(look.width / (right - left), MOST_HEIGHT / (top - bottom));
    const values = shade(faces, camera).map(({ part, triangle, fill }) => ({
        path: `M${triangle.map(([x, y]) => `${((x - left) * scale).toFixed(1)},${((top - y) * scale).toFixed(1)}`).join("L")}Z`,
        fill: look.grey ? toGrey(fill) : fill,
        tip: [["part", part]],
    }));
    const bar = 10 ** Math.floor(Math.log10((right - left) / 2));
    const y = (top - bottom) * scale + look.fontSize;
    const ink = { value: INK };
    return {
        padding: 5,
        data: [{ name: "faces", values }],
        marks: [
            { type: "path", from: { data: "faces" }, encode: { enter: { path: { field: "path" }, fill: { field: "fill" }, stroke: { field: "fill" }, strokeWidth: { value: 0.4 }, strokeJoin: { value: "round" } } } },
            { type: "rule", encode: { enter: { x: { value: 0 }, x2: { value: bar * scale }, y: { value: y }, stroke: ink, strokeWidth: { value: 2 } } } },
            { type: "text", encode: { enter: { x: { value: bar * scale + 6 }, y: { value: y }, baseline: { value: "middle" }, text: { value: `${formatNumber(bar)} mm` }, fill: ink, fontSize: { value: look.fontSize } } } },
        ],
    };
}

registerView("groove", async (view, element) => {
    const pieces = readPieces(view.tables[0]);
    /** @type {(...parts: string[]) => Piece[]} */
    const facesOf = (...parts) => outerFaces(pieces.filter(({ part }) => parts.includes(part)));
    const [fresh, worn, stone] = [facesOf("new grain"), facesOf("worn grain"), facesOf("workpiece", "aggregate")];
    const camera = { turn: 70, tilt: 25 };
    /** @type {(title: string, faces: Piece[], frame: Piece[], below: boolean) => ReturnType<typeof addChart>} */
    const draw = (title, faces, frame, below) => addChart(addPanel(element, title), {
        spec: (look) => solidSpec(faces, frame, { turn: camera.turn, tilt: below ? -camera.tilt : camera.tilt }, look),
    });
    const charts = [
        await draw("In the groove", [...stone, ...worn], [...stone, ...fresh], false),
        await draw("New, from below", fresh, fresh, true),
        await draw("Worn, from below", worn, fresh, true),
    ];
    /** @type {(title: string, angle: keyof Camera, min: number, max: number) => unknown} */
    const addAngle = (title, angle, min, max) => addSlider(element, title, { min, max, step: 5, value: camera[angle] }, (value) => {
        camera[angle] = value;
        for (const chart of charts) chart.redraw();
    });
    addAngle("Turn", "turn", -180, 180);
    addAngle("Tilt", "tilt", 0, 90);
}, { wide: true });
