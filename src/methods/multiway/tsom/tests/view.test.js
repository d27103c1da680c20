/** The linked maps, on a survey whose answers are known: optimists say yes to `up` items and no to `down` items. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { clickOn, marksOf, runCommand, scratchPath, settle } from "../../../../report/tests/browser.js";
import { browserTest, closeBrowserLast } from "../../../../report/tests/harness.js";

const ITEMS = ["up1", "up2", "up3", "down1", "down2", "down3"];
const GLOOMY = "</script> a.b[0]";
const OPTIMISTS_IN_TEN = { sunny: 9, mixed: 5, [GLOOMY]: 1 };

function csv(rows) {
    const file = scratchPath("data.csv");
    writeFileSync(file, rows.map((row) => `${row.join()}\n`).join(""));
    return file;
}

const members = Object.entries(OPTIMISTS_IN_TEN).flatMap(([team, optimists], t) => Array.from({ length: 30 }, (_, i) => {
    const isOptimist = i % 10 < optimists;
    const answers = ITEMS.map((item, j) => (item.startsWith("up") === isOptimist ? 4 : 2) + Math.sin((i + 30 * t + 1) * (j + 2) ** 2) / 2);
    return [`${isOptimist ? "optimist" : "pessimist"}-${t}-${i}`, team, ...answers];
}));
const survey = csv([["id", "team", ...ITEMS], ...members]);
const info = csv([["item", "scale", "text"], ...ITEMS.map((item) => [item, item.slice(0, -1), `How I feel about ${item}`])]);
const report = path.join(runCommand(`tsom ${survey} --group team --item-info ${info} --validate --member-map 6x5 --item-map 5x4 --group-map 4x3`), "report.html");

const mapOf = (page, title) => page.locator(".panel", { has: page.getByRole("heading", { name: title, exact: true }) });
const dataOf = (marks) => marks.evaluateAll((elements) => elements.map(({ __data__: { datum } }) => ({ ...datum, tip: Object.fromEntries(datum.tip()) })));

/** The index of the cell on which a member, item or group whose label starts so sits. */
async function cellOf(map, start) {
    const cells = await dataOf(marksOf(map, "cells"));
    const dot = (await dataOf(marksOf(map, "dots"))).find(({ label, tip }) => (tip["Such as"] ?? label).startsWith(start));
    return cells.findIndex(({ spot }) => spot.row === dot.spot.row && spot.column === dot.spot.column);
}

async function shadeAt(map, cell) {
    return (await dataOf(marksOf(map, "cells")))[cell].shade;
}

async function dotOf(map, label) {
    const dots = marksOf(map, "dots");
    return dots.nth((await dataOf(dots)).findIndex((dot) => dot.label === label));
}

browserTest("a click on any of the three maps shades the others", async (open) => {
    const page = await open(report);
    const [memberMap, itemMap, groupMap] = ["Members", "Items", "Groups"].map((title) => mapOf(page, title));
    const [optimist, pessimist] = [await cellOf(memberMap, "optimist"), await cellOf(memberMap, "pessimist")];
    const [up, down] = [await cellOf(itemMap, "up1"), await cellOf(itemMap, "down1")];
    const umatrix = await shadeAt(itemMap, up);

    await clickOn(marksOf(memberMap, "cells").nth(optimist));
    assert.ok((await shadeAt(itemMap, up)) > 0.3 && (await shadeAt(itemMap, down)) < -0.3, "how such people answer");

    await clickOn(await dotOf(itemMap, "down2"));
    assert.ok((await shadeAt(memberMap, pessimist)) > 0.3 && (await shadeAt(memberMap, optimist)) < -0.3, "who agrees");
    assert.match(await page.locator(".tooltip").textContent(), /scaledown.*How I feel about down2/);

    await clickOn(await dotOf(groupMap, "sunny"));
    assert.equal(await marksOf(memberMap, "dots").count(), 30, "who is in the group");
    assert.ok((await shadeAt(itemMap, up)) > 0.5, "its mean answers");

    await clickOn(await dotOf(groupMap, GLOOMY));
    assert.ok((await shadeAt(memberMap, optimist)) > 0 && (await shadeAt(memberMap, pessimist)) < 0, "who is more common in which");
    assert.ok((await shadeAt(itemMap, down)) < -1, "how their answers differ");
    assert.equal(await page.getByRole("status").textContent(), `Orange: more in sunny. Blue: more in ${GLOOMY}.`);

    await page.getByRole("button", { name: "Clear" }).click();
    await settle(page);
    assert.equal(await shadeAt(itemMap, up), umatrix);
});

browserTest("scales colour the items, and groups that may differ by chance are hollow", async (open) => {
    const page = await open(report, 380);
    const fills = await marksOf(mapOf(page, "Items"), "dots").evaluateAll((dots) => dots.map((dot) => `${dot.__data__.datum.color} ${dot.getAttribute("fill")}`));
    assert.deepEqual([...new Set(fills)].sort(), ["down #0072b2", "up #e69f00"]);
    const groups = await dataOf(marksOf(mapOf(page, "Groups"), "dots"));
    assert.deepEqual(groups.filter(({ hollow }) => hollow).map(({ label }) => label), ["mixed"]);

    await page.getByLabel("Group", { exact: true }).selectOption("mixed");
    await settle(page);
    assert.equal(await marksOf(mapOf(page, "Members"), "dots").count(), 30);
});

closeBrowserLast();
