/** The common check: every registered method's reports draw, with no error and no request. */
import assert from "node:assert/strict";
import path from "node:path";
import { assertAllDrawn, assertFitsWidth, checkLines, runCommand } from "./browser.js";
import { browserTest, closeBrowserLast } from "./harness.js";

for (const line of checkLines()) {
    browserTest(line, async (open) => {
        // A phone's width is the harder case.
        const page = await open(path.join(runCommand(line), "report.html"), 380);
        await assertAllDrawn(page);
        await assertFitsWidth(page);
        assert.ok(await page.locator("header li").count(), "it states a finding");
        assert.ok(await page.locator("figure").count(), "it has a chart");
    });
}

closeBrowserLast();
