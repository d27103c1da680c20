/** Usage: node time_report.js REPORT. Prints the seconds that it takes to open, and its slowest click. */
import { launch, openReport, settle } from "./browser.js";

const browser = await launch();
const { page, problems } = await openReport(browser, process.argv[2]);
const opening = await page.evaluate(() => performance.now() / 1000);
let click = 0;
for (const target of [...await page.locator(".plot").all(), page.locator("tbody tr").first()]) {
    if (!(await target.isVisible())) continue;
    const marks = target.locator(".role-mark > *");
    await target.scrollIntoViewIfNeeded();
    const box = await ((await marks.count()) ? marks.last() : target).boundingBox();
    if (!box) continue;
    await settle(page);
    const started = performance.now();
    await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
    await settle(page);
    click = Math.max(click, (performance.now() - started) / 1000);
}
await browser.close();
for (const problem of problems) console.error(problem);
console.log(JSON.stringify({ opening, click }));
process.exitCode = problems.length ? 1 : 0;
