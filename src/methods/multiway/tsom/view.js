/** The member, item and group maps, linked: a click on one shades the others. */
import { addChart } from "#web/chart.js";
import { addButton, addNote, addPanel, addSelect } from "#web/controls.js";
import { add } from "#web/dom.js";
import { formatCount, formatNumber, shorten } from "#web/format.js";
import { onPick, pickedLabel } from "#web/picking.js";
import { registerView } from "#web/registry.js";
import { gridSpec } from "./view_grid.js";
import { Model } from "./view_model.js";
import { groupScene, itemScene, itemShading, memberScene } from "./view_scenes.js";

/**
 * @import { Scene } from "./view_grid.js"
 * @import { Choice, Selection, Side } from "./view_model.js"
 * @import { State } from "./view_scenes.js"
 */

const NONE = "—";
const N_EXTREMES = 4;

/**
 * A second group is compared with the first; anything else replaces the selection. Clicking what
 * is selected lets it go.
 * @param {Selection | undefined} selection
 * @param {Selection["map"]} map
 * @param {Choice} choice
 */
function afterClick(selection, map, choice) {
    const earlier = selection?.map === map ? selection.choices : [];
    const others = earlier.filter(({ spot, index }) => spot !== choice.spot || index !== choice.index);
    if (others.length < earlier.length) return others;
    return map === "groups" && earlier.length === 1 ? [...earlier, choice] : [choice];
}

/**
 * @param {Model} model
 * @param {State} state
 */
function describe(model, { selection, mixes: [first, second] }) {
    if (!selection) {
        const groups = model.groups ? " Click a group, or two to compare, to see who is in it and how it answers." : "";
        return `Click a spot on the member map to see how such people answer, or an item to see who agrees.${groups}`;
    }
    if (second) return `Orange: more in ${first.name}. Blue: more in ${second.name}.`;
    if (first) return `The member map shows who is in ${first.name}, and the item map its mean answers. Click another group to compare.`;
    const [{ spot, index }] = selection.choices;
    if (selection.map === "members") {
        return `The item map shows how people at the marked spot (${formatCount(model.counts.at(spot.row, spot.column))} here) answer: orange above the mean, blue below.`;
    }
    const item = index === undefined ? "items at the marked spot" : `“${model.wording(index)}”`;
    return `The member map shows who agrees with ${item}: orange above the mean, blue below.`;
}

/**
 * Lists the items on which the selected people stand out most.
 * @param {HTMLElement} element
 * @param {Model} model
 * @param {State} state
 */
function listExtremes(element, model, state) {
    element.replaceChildren();
    const { type, at } = itemShading(model, state);
    if (type === "borders") return;
    const [first, second] = state.mixes;
    const titles = second ? [`Higher in ${first.name}`, `Higher in ${second.name}`] : ["Most above the mean", "Most below the mean"];
    [1, -1].forEach((sign, k) => {
        const list = add(addPanel(element, titles[k]), "ul", { className: "note" });
        const ranked = model.items.placed.filter(({ spot }) => sign * at(spot) > 0).sort((a, b) => sign * (at(b.spot) - at(a.spot)));
        for (const { spot, index } of ranked.slice(0, N_EXTREMES)) add(list, "li", {}, `${model.wording(index)} (${formatNumber(sign * at(spot), 2)} SD)`);
    });
}

/**
 * Menus that select as clicks do, for the keyboard and for finding a name.
 * @param {HTMLElement} element
 * @param {Model} model
 * @param {(map: Selection["map"], choices: Choice[]) => void} select
 * @returns {(selection: Selection | undefined) => void} makes them show a selection
 */
function addMenus(element, model, select) {
    const { items, groups } = model;
    /** @type {(side: Side, menus: HTMLSelectElement[]) => Choice[]} */
    const chosen = (side, menus) => menus.flatMap(({ selectedIndex }) => side.placed[selectedIndex - 1] ?? []);
    const wordings = items.placed.map(({ index }) => shorten(model.wording(index), 70));
    const itemMenu = addSelect(element, "Item", { choices: [NONE, ...wordings] }, () => select("items", chosen(items, [itemMenu])));
    /** @type {HTMLSelectElement[]} */
    const groupMenus = groups ? ["Group", "Compare with"].map((title) =>
        addSelect(element, title, { choices: [NONE, ...groups.placed.map(({ label }) => label)] }, () => select("groups", chosen(groups, groupMenus)))) : [];
    addButton(element, "Clear", () => select("members", []));

    return (selection) => {
        /** @type {(map: string, side: Side | undefined, k: number) => number} */
        const place = (map, side, k) => (side && selection?.map === map ? side.placed.findIndex(({ index }) => index === selection.choices[k]?.index) + 1 : 0);
        itemMenu.selectedIndex = place("items", items, 0);
        groupMenus.forEach((menu, k) => (menu.selectedIndex = place("groups", groups, k)));
    };
}

/**
 * @param {HTMLElement} panel
 * @param {string[]} columns
 * @param {string | undefined} value
 * @param {(column: string | undefined) => void} onChange
 */
function addColorMenu(panel, columns, value, onChange) {
    if (columns.length) addSelect(panel, "Colour by", { choices: [NONE, ...columns], value }, (_, index) => onChange(columns[index - 1]));
}

registerView("tsom", async (view, element) => {
    const model = new Model(view);
    const { members, items, groups } = model;
    /** @type {State} */
    const state = { mixes: [], itemColor: view.settings["item-color"] || undefined };
    /** @type {{map: Selection["map"], title: string, side: Side, scene: () => Scene}[]} */
    const maps = [
        { map: "members", title: "Members", side: members, scene: () => memberScene(model, state) },
        { map: "items", title: "Items", side: items, scene: () => itemScene(model, state) },
    ];
    if (groups) maps.push({ map: "groups", title: "Groups", side: groups, scene: () => groupScene(model, state, groups) });

    /** @type {import("#web/chart.js").Chart[]} */
    const charts = [];
    /** @param {Partial<State>} change */
    const update = (change) => {
        Object.assign(state, change);
        status.textContent = describe(model, state);
        showInMenus(state.selection);
        listExtremes(extremes, model, state);
        for (const chart of charts) chart.redraw();
    };
    /** @type {(map: Selection["map"], choices: Choice[]) => void} */
    const select = (map, choices) => update({
        selection: choices.length ? { map, choices } : undefined,
        mixes: map === "groups" ? choices.map((choice) => model.mix(choice)) : [],
    });

    const showInMenus = addMenus(element, model, select);
    const status = add(element, "p", { className: "status", role: "status" }, describe(model, state));
    const panels = maps.map(({ title }) => addPanel(element, title));
    const extremes = add(element, "div");
    for (const [k, { map, side, scene }] of maps.entries()) {
        charts.push(await addChart(panels[k], {
            spec: (look) => gridSpec(side.grid, scene(), look),
            onClick: (datum) => {
                if (!datum?.spot) return;
                // A click beside the only item or group on a spot means that one.
                const residents = side.residents.get(datum.spot) ?? [];
                const index = map === "members" ? undefined : (datum.index ?? (residents.length === 1 ? residents[0].index : undefined));
                select(map, afterClick(state.selection, map, { spot: datum.spot, index }));
            },
        }));
    }
    addColorMenu(panels[0], members.details, undefined, (memberColor) => update({ memberColor }));
    addColorMenu(panels[1], items.details.filter((name) => name !== view.settings["item-text"]), state.itemColor, (itemColor) => update({ itemColor }));
    if (groups?.info.has("p_adjusted")) addNote(panels[2], "Filled: its mix differs from the rest (adjusted p ≤ 0.05). Hollow: it may differ by chance alone.");
    if (members.table.nRows < members.table.totalRows) {
        addNote(panels[0], `Bubbles and shading count all members; single dots are a sample of ${formatCount(members.table.nRows)}.`);
    }
    if (view.parts.some(({ steps }) => steps.some((step) => step > 1))) {
        addNote(element, "To keep the page small, the shading after a click is coarser than the fitted maps, and so approximate.");
    }

    onPick(() => {
        for (const { map, side } of [...maps].reverse()) {
            const picked = side.placed.find(({ label }) => label === pickedLabel());
            if (picked) return select(map, [picked]);
        }
        return undefined;
    });
}, { wide: true, notesSampling: true });
