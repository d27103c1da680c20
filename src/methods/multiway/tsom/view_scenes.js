/** What each of the three maps shows, given the reader's selection. */
import { extent, groupBy, sum } from "#web/arrays.js";
import { colorEncoding } from "#web/colors.js";
import { formatCount } from "#web/format.js";

/**
 * @import { Dot, Scene, Shading, Spot } from "./view_grid.js"
 * @import { Choice, Mix, Model, Selection, Side } from "./view_model.js"
 *
 * @typedef {object} State
 * @property {Selection} [selection]
 * @property {Mix[]} mixes of the selected groups
 * @property {string} [memberColor] a column of member-info
 * @property {string} [itemColor] a column of item-info
 */

const SIGNIFICANCE = 0.05;
const MOST_NAMED = 6;
const MOST_IN_ITEM_LEGEND = 9;
const COMPARED_COLORS = ["#7a2d06", "#0b3d73"];

/**
 * @param {State} state
 * @param {Selection["map"]} map
 */
function choicesOn({ selection }, map) {
    return selection?.map === map ? selection.choices : [];
}

/**
 * @param {Choice[]} choices
 */
function bareSpots(choices) {
    return choices.filter(({ index }) => index === undefined).map(({ spot }) => spot);
}

/**
 * @param {Side} side
 * @param {Spot} spot
 */
function namesAt({ residents }, spot) {
    const labels = (residents.get(spot) ?? []).map(({ label }) => label);
    return labels.slice(0, MOST_NAMED).join(", ") + (labels.length > MOST_NAMED ? ", …" : "");
}

/**
 * @param {Side} side
 * @param {string} column
 * @param {Dot[]} dots
 * @returns {Pick<Scene, "dots" | "colors">}
 */
function coloredBy({ info }, column, dots) {
    const cells = info.column(column);
    return {
        dots: dots.map((dot) => ({ ...dot, color: cells[dot.index ?? 0] })),
        colors: (look) => colorEncoding(cells, look, { title: column }),
    };
}

/**
 * @param {Model} model
 * @param {State} state
 * @returns {Shading}
 */
function memberShading(model, state) {
    const [item] = choicesOn(state, "items");
    const [first, second] = state.mixes;
    if (item) return { title: "Their answer (SDs from the mean)", type: "diverging", at: (spot) => model.answer(spot, item.spot) };
    if (second) return { title: `Share in ${first.name} − in ${second.name} (% points)`, type: "diverging", at: (spot) => 100 * (first.share(spot) - second.share(spot)) };
    if (first) return { title: `Share of ${first.name} (%)`, type: "sequential", at: (spot) => 100 * first.share(spot) };
    return model.members.grid.borders;
}

/**
 * The selected groups' members; or all members, by colour; or else a bubble for each spot's count.
 * @param {Model} model
 * @param {State} state
 * @returns {Omit<Scene, "shading">}
 */
function memberDots(model, state) {
    const { members, counts } = model;
    const each = members.placed.map((member) => ({ ...member, size: members.placed.length > 1000 ? 0.24 : 0.36, tip: () => members.tip(member.index) }));
    const names = choicesOn(state, "groups").flatMap(({ index }) => (index === undefined ? [] : (model.groups?.labels[index] ?? [])));
    if (names.length && names.length === state.mixes.length) {
        const dots = names.flatMap((color) => each.filter(({ index }) => model.groupsOf(index).includes(color)).map((dot) => ({ ...dot, size: 0.36, color })));
        if (names.length === 1) return { dots };
        return { dots, colors: (look) => ({ ...colorEncoding(names, look, { inOrder: true }), scale: { domain: names, range: COMPARED_COLORS } }) };
    }
    if (state.memberColor) return coloredBy(members, state.memberColor, each);
    const [, most] = extent(counts.values);
    const bubbles = members.grid.spots.map((spot) => ({ spot, size: 0.46 * Math.sqrt(counts.at(spot.row, spot.column) / Math.max(4, most)) }));
    return { dots: bubbles.filter(({ size }) => size > 0), faint: true };
}

/**
 * @param {Model} model
 * @param {State} state
 * @returns {Scene}
 */
export function memberScene(model, state) {
    return {
        shading: memberShading(model, state),
        ...memberDots(model, state),
        marked: choicesOn(state, "members").map(({ spot }) => spot),
        describe: (spot) => [["Members here", formatCount(model.counts.at(spot.row, spot.column))], ["Such as", namesAt(model.members, spot)]],
    };
}

/**
 * @param {Model} model
 * @param {State} state
 * @returns {Shading}
 */
export function itemShading(model, state) {
    const [member] = choicesOn(state, "members");
    const [first, second] = state.mixes;
    if (member) return { title: "Their answers (SDs from the mean)", type: "diverging", at: (spot) => model.answer(member.spot, spot) };
    if (second) return { title: `${first.name} − ${second.name} (SDs)`, type: "diverging", at: (spot) => first.answer(spot) - second.answer(spot) };
    if (first) return { title: `Mean answers of ${first.name} (SDs)`, type: "diverging", at: first.answer };
    return model.items.grid.borders;
}

/**
 * Writes each colour's name once, by its most central dot.
 * @param {Dot[]} dots
 */
function namedByColor(dots) {
    return [...groupBy(dots, ({ color }) => color)].flatMap(([color, kin]) => {
        const distances = kin.map((a) => sum(kin.map((b) => Math.hypot(a.spot.row - b.spot.row, a.spot.column - b.spot.column) ** 0.5)));
        const central = distances.indexOf(extent(distances)[0]);
        return kin.map((dot, k) => ({ ...dot, text: k === central && color !== null && !dot.ringed ? String(color) : undefined }));
    });
}

/**
 * @param {Model} model
 * @param {State} state
 * @returns {Scene}
 */
export function itemScene(model, state) {
    const { items } = model;
    const shading = itemShading(model, state);
    const choices = choicesOn(state, "items");
    /** @type {Dot[]} */
    const dots = items.placed.map((item) => ({
        ...item,
        size: 0.5,
        text: item.label,
        ringed: choices.some(({ index }) => index === item.index),
        tip: () => [...items.tip(item.index), [shading.title, shading.at(item.spot)]],
    }));
    const scene = { shading, dots, marked: bareSpots(choices) };
    if (!state.itemColor) return scene;
    const colored = coloredBy(items, state.itemColor, dots);
    const isCrowded = !items.info.isNumeric(state.itemColor) && new Set(items.info.column(state.itemColor)).size > MOST_IN_ITEM_LEGEND;
    return { ...scene, ...colored, ...(isCrowded && { dots: namedByColor(colored.dots), textNamesColors: true }) };
}

/**
 * @param {Model} model
 * @param {State} state
 * @param {Side} groups
 * @returns {Scene}
 */
export function groupScene(model, state, groups) {
    const [member] = choicesOn(state, "members");
    const choices = choicesOn(state, "groups");
    const pValues = groups.info.has("p_adjusted") ? groups.info.numbers("p_adjusted") : undefined;
    return {
        shading: member ? { title: "Share of such members (%)", type: "sequential", at: (spot) => 100 * model.share(spot, member.spot) } : groups.grid.borders,
        marked: bareSpots(choices),
        dots: groups.placed.map((group) => ({
            ...group,
            size: groups.placed.length > 100 ? 0.38 : 0.55,
            text: group.label,
            hollow: pValues && !(pValues[group.index] <= SIGNIFICANCE),
            ringed: choices.some(({ index }) => index === group.index),
            tip: () => groups.tip(group.index),
        })),
    };
}
