/** Usage: node gallery_pictures.js FOLDER [METHOD...]. Saves the first chart of each method's example. */
import { execFileSync } from "node:child_process";
import path from "node:path";
import { ROOT, launch, openReport, runCommand, settle } from "./browser.js";

const [folder, ...wanted] = process.argv.slice(2);
const { methods } = JSON.parse(execFileSync(path.join(ROOT, "build/manyway"), ["methods", "--json"], { encoding: "utf8" }));
const browser = await launch();
for (const { name, example } of methods.filter((method) => !wanted.length || wanted.includes(method.name))) {
    const { page } = await openReport(browser, path.join(runCommand(`${name} ${example}`), "report.html"), 600);
    await settle(page);
    const box = await page.locator("figure", { has: page.locator(".plot") }).first().boundingBox();
    const clip = { x: box.x - 8, y: box.y - 8, width: box.width + 16, height: Math.min(box.height + 16, 640) };
    await page.addStyleTag({ content: "figure details { visibility: hidden }" });
    await page.screenshot({ path: path.join(folder, `${name}.png`), clip, fullPage: true });
    await page.close();
}
await browser.close();
