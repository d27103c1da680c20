/** Tests that share one browser. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, openReport } from "./browser.js";

let skip = false;
const browser = await launch().catch((error) => {
    if (process.env.CI === "true") throw error;
    skip = "there is no working Chromium";
});
const context = await browser?.newContext();

/** `body` gets a function that opens a report. Any console error or request fails the test. */
export function browserTest(name, body) {
    test(name, { skip }, async () => {
        const opened = [];
        try {
            await body(async (file, width) => {
                opened.push(await openReport(context, file, width));
                assert.deepEqual(opened.at(-1).problems, []);
                return opened.at(-1).page;
            });
            assert.deepEqual(opened.flatMap(({ problems }) => problems), []);
        } finally {
            for (const { page } of opened) await page.close();
        }
    });
}

/** Node 18 runs a top-level after() only once nothing is left open, so a last test closes it. */
export function closeBrowserLast() {
    test("the browser closes", { skip }, async () => {
        await browser.close();
        assert.ok(!browser.isConnected());
    });
}
