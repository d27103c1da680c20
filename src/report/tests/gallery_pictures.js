/** Usage: node gallery_pictures.js [METHOD...]. Saves the first chart of the examples that the manual's first page shows, and with tsom the README's picture. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { ROOT, launch, openReport, runCommand, settle } from "./browser.js";

const MARGIN = 8;
const wanted = process.argv.slice(2);
const manual = readFileSync(path.join(ROOT, "docs/README.md"), "utf8");
const { methods } = JSON.parse(execFileSync(path.join(ROOT, "build/manyway"), ["methods", "--json"], { encoding: "utf8" }));
const browser = await launch();
for (const { name, example } of methods) {
    const picture = `images/${name}.png`;
    if (!manual.includes(picture) || (wanted.length && !wanted.includes(name))) continue;
    const { page } = await openReport(browser, path.join(runCommand(`${name} ${example}`), "report.html"), 600);
    await settle(page);
    const figure = page.locator("figure", { has: page.locator(".plot") }).first();
    const [box, plot] = [await figure.boundingBox(), await figure.locator(".plot").first().boundingBox()];
    const clip = { x: box.x - MARGIN, y: box.y - MARGIN, width: box.width + 2 * MARGIN, height: plot.y + plot.height - box.y + MARGIN };
    await page.screenshot({ path: path.join(ROOT, "docs", picture), clip, fullPage: true });
    await page.close();
}
if (!wanted.length || wanted.includes("tsom")) {
    const { example } = methods.find(({ name }) => name === "tsom");
    const { page } = await openReport(browser, path.join(runCommand(`tsom ${example}`), "report.html"), 1240);
    // A click on a spot of the member map colours the other maps.
    await page.locator(".plot").first().click({ position: { x: 48, y: 320 } });
    await page.mouse.move(0, 0);
    await page.waitForTimeout(1000);
    const height = await page.locator("figure").first().evaluate((figure) => figure.getBoundingClientRect().bottom + figure.ownerDocument.documentElement.scrollTop);
    await page.screenshot({ path: path.join(ROOT, "docs/images/report.png"), clip: { x: 0, y: 0, width: 1240, height: height + MARGIN }, fullPage: true });
}
await browser.close();
