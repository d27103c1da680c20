/** The market simulator gives the shares that `predict` gives. */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { figureTitled, runCommand, scratchPath, settle } from "../../../../report/tests/browser.js";
import { browserTest, closeBrowserLast } from "../../../../report/tests/harness.js";

const ATTRIBUTES = ["brand", "brewing", "frother", "price"];
const PRODUCTS = [["Alba", "beans", "no", "199"], ["Corvo", "capsules", "yes", "299"], ["Brio", "filter", "no", "199"]];

const fitted = runCommand("conjoint examples/coffee_machines.csv --id respondent --target rating --linear price --draws 20 --burn-in 20 --cv 0");
const products = scratchPath("products.csv");
writeFileSync(products, [ATTRIBUTES, ...PRODUCTS].map((row) => `${row.join()}\n`).join(""));
const [header, ...rows] = readFileSync(path.join(runCommand(`predict ${fitted} ${products} --no-report`), "predictions.csv"), "utf8")
    .trim().split("\n").map((line) => line.split(","));

browserTest("composed products get their shares under both rules", async (open) => {
    const page = await open(path.join(fitted, "report.html"));
    const simulator = figureTitled(page, "Market simulator");
    await simulator.getByRole("button", { name: "Add a product" }).click();
    await simulator.getByRole("button", { name: "Remove" }).first().click();
    for (const [j, product] of PRODUCTS.entries()) {
        for (const [a, level] of product.entries()) await simulator.getByLabel(ATTRIBUTES[a], { exact: true }).nth(j).selectOption(level);
    }
    for (const [rule, column] of [["First choice", "share"], ["Logit", "logit_share"]]) {
        await simulator.getByLabel("Rule", { exact: true }).selectOption(rule);
        await settle(page);
        const shown = await simulator.locator(".role-mark.mark-rect > *").evaluateAll((bars) => bars.map((bar) => bar.__data__.datum.value));
        assert.equal(shown.length, PRODUCTS.length);
        for (const [j, row] of rows.entries()) assert.ok(Math.abs(shown[j] - 100 * row[header.indexOf(column)]) < 0.01, `${rule}: ${shown}`);
    }
});

closeBrowserLast();
