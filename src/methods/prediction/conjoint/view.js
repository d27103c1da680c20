/** The market simulator: shares of the products that the reader composes. */
import { distinct, indices } from "#web/arrays.js";
import { addButton, addNote, addPanel, addSelect } from "#web/controls.js";
import { add } from "#web/dom.js";
import { formatCount } from "#web/format.js";
import { drawView, registerView } from "#web/registry.js";
import { makeTable } from "#web/table.js";

/**
 * @typedef {import("#web/table.js").Table} Table
 * @typedef {{name: string, mean: number, worths: number[]}} Level with each respondent's part-worth
 * @typedef {{name: string, levels: Level[]}} Attribute
 */

const MOST_PRODUCTS = 8;

/**
 * A linear attribute has one column of slopes, where the others have a column for each level.
 * @param {Table} levels
 * @param {Table} partworths
 * @returns {Attribute[]}
 */
function readAttributes(levels, partworths) {
    return distinct(levels.texts("attribute")).map((name) => {
        const own = levels.filter((row) => levels.column("attribute")[row] === name);
        const [labels, means] = [own.texts("label"), own.numbers("partworth")];
        return {
            name,
            levels: own.texts("level").map((level, l) => ({
                name: level,
                mean: means[l],
                worths: partworths.has(labels[l])
                    ? partworths.numbers(labels[l])
                    : partworths.numbers(name).map((slope) => slope * Number(level)),
            })),
        };
    });
}

/**
 * A product to start from, which mixes better and worse levels.
 * @param {Attribute[]} attributes
 * @param {number} rank
 */
function rankedProduct(attributes, rank) {
    return attributes.map(({ levels }, a) => [...levels].sort((x, y) => y.mean - x.mean)[(rank + a) % levels.length]);
}

/**
 * Under an infinite sharpness, each respondent's best products share that respondent.
 * @param {Level[][]} products
 * @param {number[]} respondents
 * @param {number} sharpness
 */
function simulate(products, respondents, sharpness) {
    const shares = products.map(() => 0);
    for (const i of respondents) {
        const utilities = products.map((levels) => levels.reduce((sum, level) => sum + level.worths[i], 0));
        const best = Math.max(...utilities);
        const weights = utilities.map((utility) => (utility === best ? 1 : Math.exp(sharpness * (utility - best))));
        const total = weights.reduce((sum, weight) => sum + weight);
        for (const [j, weight] of weights.entries()) shares[j] += weight / total / respondents.length;
    }
    return shares;
}

/**
 * @param {HTMLElement} element
 * @param {Attribute[]} attributes
 * @param {Level[]} product
 * @param {() => unknown} onChange
 */
function addProductControls(element, attributes, product, onChange) {
    for (const [a, { name, levels }] of attributes.entries()) {
        addSelect(element, name, { choices: levels.map((level) => level.name), value: product[a].name }, (_, l) => {
            product[a] = levels[l];
            onChange();
        });
    }
}

registerView("market", async (view, element) => {
    const partworths = view.table("partworths");
    const attributes = readAttributes(view.table("levels"), partworths);
    const clusters = view.table("clusters").numbers("cluster");
    const classes = distinct(clusters).sort((a, b) => a - b);
    const products = indices(3).map((rank) => rankedProduct(attributes, rank));
    const rules = [Infinity, Math.PI / (Math.sqrt(6) * Number(view.settings["error-sd"]))];
    const everyone = indices(partworths.nRows);
    let [respondents, sharpness] = [everyone, rules[0]];

    addSelect(element, "Rule", { choices: ["First choice", "Logit"] }, (_, rule) => {
        sharpness = rules[rule];
        showShares();
    });
    if (classes.length > 1) {
        addSelect(element, "Market", { choices: ["Everyone", ...classes.map((c) => `Class ${c}`)] }, (_, index) => {
            respondents = everyone.filter((i) => index === 0 || clusters[i] === classes[index - 1]);
            showShares();
        });
    }
    const adding = addButton(element, "Add a product", () => {
        products.push(rankedProduct(attributes, products.length));
        showProducts();
    });
    const [composer, outcome] = [addPanel(element), addPanel(element)];

    function showShares() {
        const shares = simulate(products, respondents, sharpness).map((share) => 100 * share);
        const labels = shares.map((_, j) => `Product ${j + 1}`);
        outcome.replaceChildren();
        addNote(outcome, `Shares among ${formatCount(respondents.length)} respondents`);
        const tables = [makeTable("shares", [["label", labels], ["share", shares]])];
        return drawView(add(outcome, "div"), { kind: "bars", tables, settings: { "x-title": "Share of choices, %" } });
    }

    function showProducts() {
        adding.disabled = products.length === MOST_PRODUCTS;
        composer.replaceChildren();
        for (const [j, product] of products.entries()) {
            add(composer, "h4", {}, `Product ${j + 1}`);
            addProductControls(composer, attributes, product, showShares);
            if (products.length <= 2) continue;
            addButton(composer, "Remove", () => {
                products.splice(j, 1);
                showProducts();
            });
        }
        return showShares();
    }

    await showProducts();
}, { wide: true });
