/** Usage: npm run screenshot -- RESULT_FOLDER PICTURE.png [WIDTH] */
import { statSync } from "node:fs";
import path from "node:path";
import { launch, openReport, settle } from "./browser.js";

const [result, picture, width = "1280"] = process.argv.slice(2);
const from = (file) => path.resolve(process.env.INIT_CWD ?? ".", file);
const report = statSync(from(result)).isDirectory() ? path.join(from(result), "report.html") : from(result);

const browser = await launch();
const { page, problems } = await openReport(browser, report, Number(width));
await settle(page);
await page.screenshot({ path: from(picture), fullPage: true });
await browser.close();
for (const problem of problems) console.error(problem);
process.exitCode = problems.length ? 1 : 0;
